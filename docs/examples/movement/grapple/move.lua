-- A grappling hook: hold the button to hang from what you aim at, and be reeled in.
local HOOK = 0
local RANGE, SHORTEST = 40, 2 -- m
local REEL = 6 -- m/s

return function(body, input, state, dt)
  if input:pressed(HOOK) then
    local hit = room.cast_ray(body.position + vec(0, 0.6, 0), input.aim * RANGE)
    if hit then
      -- The anchor is kept in the frame of what was hit, which may move.
      state.held, state.length = hit.body, (hit.point - body.position):length()
      state.anchor = hit.body.rotation:inverse() * (hit.point - hit.body.position)
      body:effect("beam", { from = body, to = hit.point })
    end
  end
  if state.held and not (input:held(HOOK) and state.held.exists) then
    state.held, state.anchor, state.length = nil, nil, nil
  end
  if not state.held then return body:drive() end

  input:set("jump", body.grounded) -- Feet hold to the ground against any steady pull.
  body:drive { air_acceleration = 4 }
  state.length = math.max(state.length - REEL * dt, SHORTEST)
  local anchor = state.held.position + state.held.rotation * state.anchor
  local rope = anchor - body.position
  -- A damped spring that only pulls, and no harder than 30 m/s².
  local closing = (body.velocity - state.held.velocity):dot(rope:unit())
  local pull = math.min(60 * (rope:length() - state.length) - 8 * closing, 30)
  if rope:length() < state.length or pull < 0 then return end
  body:add_force(rope:unit() * pull * body.mass)
  state.held:add_force(rope:unit() * -pull * body.mass, { point = anchor })
end
