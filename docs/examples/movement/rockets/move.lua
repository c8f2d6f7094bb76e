-- A rocket launcher. The rocket leaves at once; what it does on arrival is up to rules.lua.
local FIRE = 0
local SPEED, RELOAD = 25, 0.5 -- m/s and s

return function(body, input, state, dt)
  body:drive()
  state.rockets = math.min((state.rockets or 5) + dt, 5) -- one more each second
  state.reload = math.max((state.reload or 0) - dt, 0)
  if not input:held(FIRE) or state.reload > 0 or state.rockets < 1 then return end

  -- The muzzle is clear of the shooter, and must not be beyond a wall.
  local eyes = body.position + vec(0, 0.5, 0)
  local blocked = room.cast_shape(0.15, eyes, input.aim)
  local muzzle = eyes + input.aim * (blocked and blocked.fraction or 1)
  local stray = vec(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5) * 0.02
  body:spawn("rocket", {
    position = muzzle,
    velocity = (input.aim + stray) * SPEED,
    lifetime = 3,
    remove_on_contact = true,
  })
  body:add_impulse(input.aim * -60)
  body:effect("burst", { at = muzzle, radius = 0.3 })
  state.rockets, state.reload = state.rockets - 1, RELOAD
end
