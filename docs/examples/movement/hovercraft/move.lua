-- A hovercraft, with no built-in controller under it: four cushions of air, a fan and a rudder.
local CUSHIONS = { vec(-0.9, 0, -1.4), vec(0.9, 0, -1.4), vec(-0.9, 0, 1.4), vec(0.9, 0, 1.4) }
local HEIGHT = 1 -- m, from which a cushion pushes

return function(body, input, state, dt)
  local position, rotation, mass = body.position, body.rotation, body.mass
  local velocity, spin = body.velocity, body.angular_velocity
  local up = rotation * vec(0, 1, 0)

  state.hovering = false
  for _, cushion in ipairs(CUSHIONS) do
    local arm = rotation * cushion
    local hit = room.cast_ray(position + arm, up * -HEIGHT)
    if hit then
      local rising = (velocity + spin:cross(arm)):dot(hit.normal)
      local lift = hit.normal * (math.max(8 * (HEIGHT - hit.distance) - rising, 0) * mass)
      body:add_force(lift, { point = position + arm })
      hit.body:add_force(-lift, { point = hit.point })
      state.hovering = true
    end
  end
  if not state.hovering then return end

  local side = rotation * vec(1, 0, 0)
  local fan = rotation * vec(0, 0, input.z * body.params.thrust)
  body:add_force((fan - velocity * 0.3 - side * velocity:dot(side)) * mass)
  body:add_torque(up * (4 * (1.5 * input.yaw - spin:dot(up))), { mode = "acceleration" })
end
