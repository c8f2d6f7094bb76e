-- The boat: a screw, a rudder, and a rocket launcher on its bow. The sea holds it up and slows it.
local FIRE = 0
local THRUST, TURN = 13, 1.3 -- m/s² and rad/s
local ROCKET_TIME, ROCKET_SPEED = 1.2, 32 -- s and m/s
local LAUNCH = quat({ 1, 0, 0 }, 0.02)

return function(body, input, state, dt)
  local ahead = body.rotation * vec(0, 0, -1)
  ahead = vec(ahead.x, 0, ahead.z):unit()
  state.busy = math.max((state.busy or 0) - dt, 0)
  if state.busy == 0 and input:held(FIRE) then
    state.busy = ROCKET_TIME
    local rotation = quat({ 0, 1, 0 }, math.atan(-ahead.x, -ahead.z)) * LAUNCH
    body:spawn("rocket", {
      position = body.position + ahead * 2.8 + vec(0, 1.1, 0),
      rotation = rotation,
      velocity = rotation * vec(0, 0, -ROCKET_SPEED),
      lifetime = 4,
      remove_on_contact = true,
    })
  end

  if not body:immersion() or (input.z == 0 and input.yaw == 0) then return end
  body:add_force(ahead * -input.z * THRUST, { mode = "acceleration" })
  body:add_torque(vec(0, 6 * (TURN * input.yaw - body.angular_velocity.y), 0), { mode = "acceleration" })
end
