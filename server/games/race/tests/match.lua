local helpers = require "tests.helpers"

local two_rounds = helpers.without_bots("spin_cycle", "last_tile")

test("bots fill the lobby, make way for people, and then the room is locked", function()
  game.join("Ann")
  game.run_until(function() return #room.players() == 16 end, 15)
  assert(game.join("Bob").body and #room.players() == 16)
  helpers.wait_for("ready", 2)
  assert(not game.join("Cy"), "a latecomer was seated")
end)

test("the slowest is eliminated, and watches the rest", two_rounds, function()
  local ann, bob, cy, di = helpers.start(4)
  helpers.cross_the_line(cy)
  expect.equal({ cy:get("banner"), cy:get("place") }, { "Qualified!", "1st" })
  helpers.cross_the_line(ann)
  helpers.cross_the_line(di)
  expect.equal(bob:get("banner"), "Eliminated")
  expect.equal(di.spectating, bob.body)
  helpers.wait_for("running")
  expect.equal(room.level, "last_tile")
  local watched = bob.spectating
  assert(watched and not bob.body)
  bob:press(0)
  game.step(2)
  assert(bob.spectating and bob.spectating ~= watched)
end)

test("when time runs out, those who have got furthest go on", two_rounds, function()
  local players = { helpers.start(4) }
  for i, player in ipairs(players) do helpers.put(player, 0, 0, 2 * i) end
  game.run(91)
  expect.equal(game.events("eliminated")[1].data.subject, "P4")
  expect.equal(#game.events("eliminated"), 1)
end)

test("tiles vanish, and the last one up wins", helpers.without_bots("last_tile"), function()
  local ann, bob = helpers.start(2)
  local tiles = #room.bodies("tile")
  game.run(1.4)
  assert(#room.bodies("tile") < tiles)
  helpers.put(ann, 0, 0, 0)
  game.restart()
  game.run(30)
  expect.equal(game.result.winner.subject, ann.subject)
  expect.equal(game.result.standings[2], { subject = bob.subject, name = "P2", bot = false, round = 1, place = 2 })
end)

test("a match that everyone leaves ends with no winner", two_rounds, function()
  local ann, bob = helpers.start(2)
  game.leave(ann)
  game.leave(bob)
  game.run(20)
  assert(game.closed and not game.result.winner)
  expect.equal(#game.result.standings, 2)
end)

test("sixteen people can play, and bots that they do not need stay away", function()
  helpers.start(16)
  for _, player in ipairs(room.players()) do
    assert(not player.bot)
    player:hold { z = -1 }
  end
  game.run(1.2)
  -- Straight ahead there is ground for each of them.
  for _, player in ipairs(room.players()) do assert(player.body.position.z < -3 and player.body.grounded) end
end)

test("bots finish each course in time, and one of them wins", { params = { wait = 0 } }, function()
  game.join("Idle")
  for _, places in ipairs { "12/12", "8/8" } do
    game.run_until(function() return room.get("banner") == "Go!" end)
    game.run(10)
    game.restart()
    game.run_until(function() return room.get("score").Qualified == places end, 75)
  end
  game.run(150)
  local standings = game.result.standings
  assert(game.result.winner.bot and #standings == 16)
  expect.equal({ standings[8].round, standings[9].round, standings[13].round }, { 3, 2, 1 })
  expect.equal(standings[16].subject, "Idle")
end)
