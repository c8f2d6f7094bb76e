-- How a soldier moves and fires. Their own client runs this too, so a shot answers at once, and no
-- one else is sent its `state`. What a shot does is up to combat.lua.
local FIRE, ROCKET, RELOAD = 0, 1, 3 -- the scene's buttons
local MAGAZINE, RANGE = 24, 120
local SHOT_TIME, ROCKET_TIME, RELOAD_TIME = 0.125, 0.8, 1.4 -- s
local ROCKET_SPEED = 28 -- m/s
local SOLID = { mask = { 0, 1, 2, 3 } }

local function fire_rifle(body, eyes, aim)
  local hit = room.cast_ray(eyes, aim * RANGE, SOLID)
  body:effect("beam", { eyes = eyes, to = hit and hit.point or eyes + aim * RANGE })
end

local function fire_rocket(body, eyes, input)
  -- It starts clear of the shooter, but not beyond a wall.
  local blocked = room.cast_shape(0.15, eyes, input.aim, SOLID)
  body:spawn("rocket", {
    position = eyes + input.aim * (blocked and blocked.fraction or 1),
    rotation = quat({ 0, 1, 0 }, input.aim_yaw) * quat({ 1, 0, 0 }, input.aim_pitch),
    velocity = input.aim * ROCKET_SPEED,
    lifetime = 4,
    remove_on_contact = true,
  })
end

return function(body, input, state, dt)
  body:drive()
  state.bullets, state.rockets = state.bullets or MAGAZINE, state.rockets or 2
  state.busy = math.max((state.busy or 0) - dt, 0)
  if state.busy > 0 or body.stunned then return end
  if state.reloading then state.bullets, state.reloading = MAGAZINE, false end

  local eyes = body.position + vec(0, body.crouching and 0 or 0.7, 0)
  if state.bullets == 0 or (input:pressed(RELOAD) and state.bullets < MAGAZINE) then
    state.bullets, state.reloading, state.busy = 0, true, RELOAD_TIME
    body:effect("clip", { name = "reload", seconds = RELOAD_TIME })
  elseif input:held(ROCKET) and state.rockets > 0 then
    state.rockets, state.busy = state.rockets - 1, ROCKET_TIME
    fire_rocket(body, eyes, input)
  elseif input:held(FIRE) then
    state.bullets, state.busy = state.bullets - 1, SHOT_TIME
    fire_rifle(body, eyes, input.aim)
  end
end
