-- Gives every kind of command, and keeps every kind of value.
state.round, state.seen, state.fresh = 0, 0, true

local controllers = { "car", "character", "ship", "direct" }

function on_start()
  local shared = { "twice" }
  state.fresh = nil
  state.kinds = {
    third = 1 / 3, large = math.maxinteger, text = "Grüße", bytes = "\xff\0", yes = true,
    place = vec(1, 2, 3), turn = quat(vec(0, 1, 0), 1), one = shared, other = shared,
    [room.body("gem")] = room.joint("axle"),
  }
  state.flails = {}
  room.body("gem"):set("colour", "gold")
  room.every(0.25, "next_round", { step = 1 })
  room.after(1000, "print", "never")
end

function on_join(player)
  if not player.body then return end
  state.newest = player
  player.body:set_controller({ type = controllers[player.id % #controllers + 1] })
end

function next_round(data)
  state.round = state.round + data.step
  room.set("round", state.round)
  room.send("round", state.round)
  local grip, parts, joints = room.spawn("flail", { position = vec(math.random() * 4, 2, 2) })
  if state.newest and state.newest.exists and state.round % 4 == 0 then grip:set_owner(state.newest) end
  grip:set("round", state.round)
  grip:add_impulse(vec(0, 1, math.random()), { point = grip.position + vec(0, 0.1, 0) })
  joints[1]:set_limits(0, 0.9)
  table.insert(state.flails, { parts = parts, chain = joints[1] })
  if #state.flails > 3 then
    local old = table.remove(state.flails, 1)
    old.chain:remove()
    old.parts[1]:remove()
    old.parts[2]:teleport(vec(20, -5, 0))
    old.parts[2]:set_velocity(vec(0, -2, 0), vec(1, 0, 0))
  end
  room.body("crate_5"):change({ mass = 1 + state.round % 3 })
  if state.round == 8 then room.set_gravity(vec(0, -9, 0)) end
  if state.round % 5 == 0 then room.blast({ centre = vec(0.3, 0, 1), radius = 2, impulse = 1 }) end
  if state.round == 7 then room.body("link_6"):add_impulse(vec(0, -20, 0)) end
end

function on_tick()
  room.body("lift"):move_to(vec(8, 1 + math.sin(room.tick / 20), -8))
end

function on_sensor(_, visitor, entered)
  state.seen = state.seen + 1
  if entered and visitor.exists then visitor:add_torque(vec(0, 0.1, 0)) end
end

function on_contact()
  state.seen = state.seen + 1
end

function on_joint_break(joint)
  state.broken = joint
end

function on_message()
  local kinds = state.kinds
  print(kinds.third == 1 / 3, kinds.large == math.maxinteger, kinds.text, kinds.bytes == "\xff\0",
    kinds.place == vec(1, 2, 3), kinds.turn == quat(vec(0, 1, 0), 1), kinds.one == kinds.other,
    kinds[room.body("gem")] == room.joint("axle"), state.newest.name, state.fresh)
end
