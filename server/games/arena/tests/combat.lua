local helpers = require "tests.helpers"

local FIRE, ROCKET, RELOAD = helpers.FIRE, helpers.ROCKET, helpers.RELOAD
local duel, fire, put, without_bots = helpers.duel, helpers.fire, helpers.put, helpers.without_bots

test("a shot hurts, and one in the head hurts more", without_bots, function()
  local ann, bob = duel()
  fire(ann, FIRE, bob.body.position)
  expect.equal(bob:get("health"), 85)
  fire(ann, FIRE, bob.body.position + vec(0, 0.65, 0))
  expect.equal({ bob:get("health"), ann.body.state.bullets, #game.messages(ann, "hit") }, { 57, 22, 2 })
end)

test("a shot passes over one who crouches", without_bots, function()
  local ann, bob = duel()
  bob:hold { crouch = true }
  game.step(2)
  fire(ann, FIRE, bob.body.position + vec(0, 0.65, 0))
  expect.equal(bob:get("health"), 100)
end)

test("no one hurts a friend, or one who has just come", without_bots, function()
  local ann = duel()
  local friend, newcomer = game.join("Cy"), game.join("Di")
  put(newcomer, 0, 24)
  fire(ann, FIRE, newcomer.body.position)
  game.run(2)
  put(friend, 0, 26)
  fire(ann, FIRE, friend.body.position)
  expect.equal({ friend:get("health"), newcomer:get("health"), ann.body.state.bullets }, { 100, 100, 22 })
end)

test("a rifle cannot fire while it is reloaded", without_bots, function()
  local ann, bob = duel()
  fire(ann, FIRE, vec(0, 9, 0))
  fire(ann, RELOAD, vec(0, 9, 0))
  fire(ann, FIRE, bob.body.position)
  game.run(1.2)
  expect.equal({ bob:get("health"), ann.body.state.bullets }, { 100, 24 })
end)

test("a kill scores, and the victim comes back at their base, also after a restart", without_bots, function()
  local ann, bob = duel()
  ann:hold { aim = { 0, -0.08, -1 }, buttons = { FIRE } }
  game.run(1.5)
  expect.equal({ room.get("score"), ann:get("kills"), bob:get("deaths") }, { { Blue = 1, Red = 0 }, 1, 1 })
  game.restart()
  game.run_until(function() return bob:get("health") == 100 end, 4)
  assert(bob.body.position.z > 35 and not bob.body.stunned)
end)

test("a rocket's blast hurts and throws, and rockets run out", without_bots, function()
  local ann, bob = duel()
  fire(ann, ROCKET, bob.body.position + vec(1.5, -0.9, 0))
  game.run(0.5)
  assert(bob:get("health") < 60 and bob.body.position.x < -0.5)
  ann:hold { aim = { 0, 1, 0 }, buttons = { ROCKET } }
  game.run(2)
  expect.equal({ ann.body.state.rockets, #room.overlap(100, { 0, 120, 0 }, { mask = { 4 } }) > 0 }, { 0, true })
end)

test("a crate breaks into splinters, and is replaced", without_bots, function()
  local ann = duel()
  local crates, bodies = #room.bodies("crate"), #room.bodies()
  local crate = helpers.nearest("crate", vec(6.5, 2, 17))
  for _ = 1, 3 do fire(ann, FIRE, crate.position) end
  assert(not crate.exists and #room.bodies() > bodies)
  game.run(21)
  expect.equal({ #room.bodies("crate"), #room.bodies() }, { crates, bodies })
end)

test("a barrel explodes, and its shooter has the kill", without_bots, function()
  local ann, bob = duel()
  local barrel = helpers.nearest("barrel", vec(-6, 0, 18))
  put(bob, barrel.position.x, barrel.position.z - 0.8)
  bob:set("health", 50)
  for _ = 1, 2 do fire(ann, FIRE, barrel.position) end
  expect.equal(game.events("kill")[1].data, { victim = "Bob", killer = "Ann", weapon = "barrel" })
end)

test("what is picked up helps, and is left for others by one who has no need", without_bots, function()
  local ann, bob = duel()
  local kit, rockets = room.bodies("health")[1], room.bodies("rockets")[1]
  ann.body:teleport(kit.position + vec(0, 0.2, 0))
  bob:set("health", 20)
  game.step(2)
  assert(kit.exists)
  ann.body:teleport(rockets.position + vec(0, 0.2, 0))
  bob.body:teleport(kit.position + vec(0, 0.2, 0))
  game.step(2)
  expect.equal({ bob:get("health"), ann.body.state.rockets, kit.exists, rockets.exists }, { 70, 5, false, false })
end)
