-- Does what a test's messages ask for.

local BALL = { type = "sphere", radius = 0.5 }
local orders = {}

function orders.echo(player, data) player:send("echo", data) end
function orders.kick(player) player:kick("as asked") end
function orders.give(player) room.body("ball"):set_owner(player) end
function orders.pay(player) player:set("coins", 3, "owner") end
function orders.remove() room.body("tent"):remove() end
function orders.reshape() room.body("ball"):change({ shape = BALL }) end
function orders.weigh_down() room.body("ball"):change({ mass = 9 }) end
function orders.shove(player) player.body:add_impulse({ 0, 0, 10 }) end
function orders.arm(player) player.body:set_controller({ type = "script", file = "gun.lua" }) end
function orders.chatter(player) state.listener = player end

function orders.input(player)
  player:send("input", { player.input.x, player.input.y, player.input.z, player.input.pitch, player.input.yaw, player.input.roll })
end

function orders.aim(player) player:send("aim", string.format("%.4f %.4f", player.input.aim_yaw, player.input.aim_pitch)) end

-- A character and a car stand on a slab that has a gravity of its own.
function orders.park()
  local slab = { type = "box", half_extents = { 9, 1, 9 } }
  room.spawn({ type = "static", shape = slab }, { position = { -60, -1, 0 } })
  room.spawn({ type = "static", shape = slab, sensor = true, gravity = { acceleration = { 0, -10, 0 } } }, { position = { -60, 0.5, 0 } })
  room.spawn({ shape = BALL }, { name = "walker", position = { -55, 0.5, 0 } }):set_controller({ type = "character" })
  room.spawn({ shape = { type = "box", half_extents = { 0.9, 0.3, 2 } } }, { name = "car", position = { -60, 0.65, 0 } })
    :set_controller({ type = "car" })
end
function orders.stun() room.body("walker"):stun(60) end
function orders.clear()
  for _, body in ipairs(room.bodies()) do
    if body.position.x < -50 and not body.owner then body:remove() end
  end
end

-- A body of 1 kg flies through a sensor at 10 m/s and bounces off a wall, and a joint is torn apart.
function orders.show()
  room.spawn({ type = "static", shape = BALL, material = "brick" }, { name = "wall", position = { 30, 0, 3 } })
  room.spawn({ type = "static", sensor = true, shape = BALL }, { name = "gate", position = { 30, 0, 1.5 } })
  local shot = room.spawn({ shape = BALL, restitution = 1, contact_events = true }, { name = "shot", position = { 30, 0, 0 } })
  shot:set_velocity({ 0, 0, 10 })
  local a = room.spawn({ shape = BALL }, { position = { 40, 0, 0 } })
  local b = room.spawn({ shape = BALL }, { position = { 40, 0, 2 } })
  room.add_joint({ type = "fixed", a = a, b = b, anchor = { 40, 0, 1 }, break_force = 10 })
  room.after(0.1, "tear", b)
  room.body("ball"):teleport({ 2, -20, 3 })
  room.body("ball"):set("worth", 7)
end

function tear(body) body:add_impulse({ 0, 0, 10 }) end

function on_start() room.set("score", { red = 1 }) end

function on_message(player, name, data) orders[name](player, data) end

function on_effect(_, name, data)
  if name == "digest" then room.send(name, data) end
end

function on_tick()
  if state.listener and state.listener.exists then state.listener:send("tick", room.tick) end
end
