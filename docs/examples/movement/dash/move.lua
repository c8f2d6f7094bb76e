-- A character with a second jump in the air, and a dash.
local DASH = 0 -- the scene's first button
local DASH_TIME, RECHARGE = 0.15, 1 -- s

return function(body, input, state, dt)
  state.since_dash = math.min((state.since_dash or RECHARGE) + dt, RECHARGE)
  if input:pressed(DASH) and state.since_dash == RECHARGE then
    local stick = vec(input.x, 0, input.z)
    state.way = stick:length() > 0.1 and stick:unit() or body.rotation * vec(0, 0, -1)
    state.since_dash = 0
    body:effect("burst", { at = body.position, radius = 0.8 })
  end
  if state.since_dash < DASH_TIME then
    return body:set_velocity(state.way * body.params.dash_speed)
  end

  local was_grounded = body.grounded
  body:drive()
  if body.grounded then
    state.air_jumps = body.params.air_jumps
  elseif input:pressed("jump") and not was_grounded and (state.air_jumps or 0) > 0 then
    state.air_jumps = state.air_jumps - 1
    local velocity = body.velocity
    body:set_velocity(vec(velocity.x, 6, velocity.z))
  end
end
