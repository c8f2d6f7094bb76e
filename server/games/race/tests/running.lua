local helpers = require "tests.helpers"

local DIVE = 0
local first, second = helpers.without_bots("spin_cycle"), helpers.without_bots("thin_ice")

test("no one moves before the start", first, function()
  local ann = game.join("Ann")
  game.run(1)
  local start = ann.body.position
  ann:hold { z = -1, jump = true, buttons = { DIVE } }
  while room.get("banner") ~= "Go!" do
    expect.near(ann.body.position, start, 0.05)
    game.step(1)
  end
  game.run(0.5)
  assert(ann.body.position.z < start.z - 2)
end)

-- How far a runner flies, from a jump at full speed.
local function leap(player, dives)
  helpers.put(player, -9, 0, 6)
  player:hold { x = 1 }
  game.run(0.4)
  local start = player.body.position.x
  player:press("jump")
  game.run(0.55)
  if dives then player:press(DIVE) end
  game.run_until(function() return player.body.grounded end, 2)
  player:hold {}
  return player.body.position.x - start
end

test("a dive lengthens a jump", first, function()
  local ann = helpers.start(1)
  local plain = leap(ann, false)
  assert(leap(ann, true) > plain + 2)
end)

test("diving again and again is slower than running", first, function()
  local ann, bob = helpers.start(2)
  helpers.put(ann, -9.5, 0, 6)
  helpers.put(bob, -9.5, 0, 8)
  ann:hold { x = 1 }
  bob:hold { x = 1 }
  for _ = 1, 81 do
    ann:press(DIVE)
    game.step(2)
  end
  assert(ann.body.position.x > 0 and ann.body.position.x < bob.body.position.x)
end)

test("a beam stuns one who stands in its way, who then gets up", first, function()
  local ann = helpers.start(1)
  local beam = room.body("long_beam")
  ann.body:teleport(beam.position + beam.rotation * vec(0, 0.5, 2.5))
  game.run_until(function() return ann.body.stunned end, 3)
  game.run(0.3)
  helpers.put(ann, 0, 0, 4)
  game.run_until(function() return not ann.body.stunned and ann.body.grounded end, 3)
end)

test("the hammers still swing clear of the bridge when time runs out", first, function()
  helpers.start(1)
  game.run(85)
  game.run_until(function() return math.abs(room.body("hammer1").position.x) > 4 end, 3)
end)

test("a belt carries one who stands on it", first, function()
  local ann = helpers.start(1)
  helpers.put(ann, 4.8, 0, -60)
  game.run(0.5)
  expect.near(ann.body.velocity, { 0, 0, 2.5 }, 0.05)
end)

test("one who falls comes back at the last checkpoint that they reached", first, function()
  local ann = helpers.start(1)
  helpers.put(ann, 0, 0, -44)
  helpers.put(ann, 20, 0, -100)
  game.restart()
  game.run(2)
  expect.near(ann.body.position, { 0, 1, -43.5 }, 4.5)
end)

test("a see-saw tips off one who stays at its end", second, function()
  local ann, bob = helpers.start(2)
  helpers.put(ann, 5, 0, -5)
  helpers.put(bob, 5, 0, -8)
  game.run_until(function() return ann.body.position.y < -6 end, 5)
end)

test("a runner slides on ice", second, function()
  local ann = helpers.start(1)
  helpers.put(ann, -6, 0, -57)
  ann:hold { x = 1 }
  game.run(1.2)
  ann:hold {}
  local released = ann.body.position.x
  game.run(1.5)
  assert(ann.body.position.x > released + 2)
end)
