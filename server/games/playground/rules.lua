-- Runs the lift, and lets players carry and throw whatever the level marks as a `prop`. They
-- can also drive the car into a dummy, or fall down like one.
local gym = require "gym"

local GRAB, THROW, ENTER, FALL = 0, 1, 2, 3
local REACH = 1.9 -- m
local STRENGTH = 120 -- m/s^2
local DUMMY_HOME = vec(33, 0.98, -4)
local DUMMY_TICKS = 600 -- between two looks at whether it has fallen
local LIFT_PERIOD = 10 -- s

local function facing(body)
  return body.rotation * vec(0, 0, -1)
end

local function hands(body)
  return body.position + facing(body) * 0.95 + vec(0, 0.45, 0)
end

local function go_home(prop)
  prop:teleport(state.homes[prop])
end

local function let_go(player)
  local prop = state.carried[player]
  state.carried[player] = nil
  if prop then
    state.taken[prop] = nil
    if prop.exists then prop:change({ mask = { 0, 1 } }) end
  end
  return prop
end

local function grab(player)
  local at, nearest = hands(player.body), nil
  for _, body in ipairs(room.overlap(REACH, player.body.position)) do
    local nearer = not nearest or (body.position - at):length() < (nearest.position - at):length()
    if body.extras.prop and not state.taken[body] and nearer then nearest = body end
  end
  if nearest then
    state.carried[player], state.taken[nearest] = nearest, true
    nearest:change({ mask = { 0 } })
  end
end

-- A bounded force, so that a wall still stops the prop.
local function carry(player, prop, dt)
  local offset = hands(player.body) - prop.position
  if offset:length() > 1.5 * REACH then return let_go(player) end
  local pull = (player.body.velocity + offset * 15 - prop.velocity) / dt - room.gravity
  prop:add_force(pull:unit() * math.min(pull:length(), STRENGTH), { mode = "acceleration" })
  prop:add_torque(prop.angular_velocity * -10, { mode = "acceleration" })
end

local function get_in_or_out(player)
  if player.vehicle then return player:exit() end
  for _, body in ipairs(room.overlap(REACH, player.body.position)) do
    if body.name == "Car" and (body.rotation * vec(0, 1, 0)).y < 0.3 then
      return body:teleport(body.position + vec(0, 1, 0), quat())
    elseif body.name == "Car" or body.name == "Boat" then
      return player:drive(body) or player:ride(body)
    elseif body.name == "Bench" then
      return player:ride(body)
    end
  end
end

-- True while they are in no state to carry anything.
local function rides_or_lies(player)
  local body = player.body
  if body.ragdolled then
    if player:pressed(FALL) then body:get_up() end
  elseif player:pressed(FALL) then
    body:ragdoll()
  elseif player:pressed(ENTER) then
    get_in_or_out(player)
  end
  return body.ragdolled or player.vehicle ~= nil
end

local function raise_dummy()
  local dummy = room.body("Dummy")
  if dummy and (dummy.position - DUMMY_HOME):length() > 0.3 then
    dummy:teleport_assembly(DUMMY_HOME, quat({ 0, 1, 0 }, math.pi))
  end
end

function on_start()
  state.carried, state.taken, state.homes, state.score = {}, {}, {}, 0
  state.lift_bottom = room.body("Lift").position
  for _, body in ipairs(room.bodies()) do
    if body.extras.prop then
      state.homes[body] = body.position + vec(0, 2, 0)
      body:change({ linear_damping = 0.1, angular_damping = 1 })
    end
  end
  room.body("Dummy"):hold_pose({ left_elbow = 0.5, right_shoulder = vec(0, 0, 1.5), right_elbow = 1.2 })
  gym.start()
  room.set("status", "Throw things in the blue bin")
end

function on_tick(dt)
  -- The clipped cosine waits at each end.
  local lift = room.body("Lift")
  local phase = math.max(0, math.min(1, 0.5 - 0.75 * math.cos(2 * math.pi * room.time / LIFT_PERIOD)))
  lift:move_to(state.lift_bottom + vec(0, lift.extras.travel * phase * phase * (3 - 2 * phase), 0))

  if room.tick % DUMMY_TICKS == 0 then raise_dummy() end
  gym.update()

  for _, player in ipairs(room.players()) do
    local prop = state.carried[player]
    local on_foot = player.body and not rides_or_lies(player)
    if on_foot then gym.watch(player) end
    if not on_foot or player.body.stunned or prop and not prop.exists then
      let_go(player)
    elseif not prop then
      if player:pressed(GRAB) then grab(player) end
      if player:pressed(THROW) then gym.shoot(player) end
    elseif player:pressed(THROW) then
      let_go(player):set_velocity(player.body.velocity + facing(player.body) * 9 + vec(0, 6, 0))
    elseif player:pressed(GRAB) then
      let_go(player)
    else
      carry(player, prop, dt)
    end
  end
end

function on_sensor(sensor, visitor, entered)
  if entered and sensor.name == "Bin" and visitor.extras.prop then
    state.score = state.score + 1
    room.set("score", state.score)
    go_home(visitor)
  end
end

function on_fall(body)
  if body.extras.prop then go_home(body) end
  if body.parts[1].name == "Dummy" then raise_dummy() end
end

function on_contact(a, b, contact)
  if not (contact.began and a.exists and b.exists) then return end
  gym.touch(a, b, contact.normal)
  gym.touch(b, a, -contact.normal)
end

function on_leave(player)
  let_go(player)
  gym.forget(player)
end
