local helpers = require "tests.helpers"

-- How many people, and then how many players, each team has.
local function sides()
  local counts = { Red = { 0, 0 }, Blue = { 0, 0 } }
  for _, player in ipairs(room.players()) do
    local count = counts[player.team]
    count[1], count[2] = count[1] + (player.bot and 0 or 1), count[2] + 1
  end
  return counts
end

test("bots keep the teams even as people come and go", function()
  local people = { game.join("P1") }
  game.run(4)
  expect.equal(sides(), { Red = { 0, 4 }, Blue = { 1, 4 } })
  for i = 2, 12 do people[i] = game.join("P" .. i) end
  game.run(1)
  expect.equal(sides(), { Red = { 6, 6 }, Blue = { 6, 6 } })
  for i = 2, 12, 2 do game.leave(people[i]) end
  game.run(4)
  expect.equal(sides(), { Red = { 0, 6 }, Blue = { 6, 6 } })
end)

test("the last kill ends the match, with a result", { params = { size = 0, kills = 1 } }, function()
  local ann = helpers.duel()
  ann:hold { aim = { 0, -0.08, -1 }, buttons = { helpers.FIRE } }
  game.run(1.5)
  expect.equal(room.get("banner"), "Blue wins!")
  game.run(10)
  expect.equal(game.result.winner, "Blue")
  expect.equal(game.result.players[1], { subject = "Ann", name = "Ann", bot = false, team = "Blue", kills = 1, deaths = 0 })
end)

test("the clock ends it too", { params = { size = 0, seconds = 5 } }, function()
  helpers.duel()
  game.run(15)
  assert(game.closed and not game.result.winner)
end)

test("a full room of bots fights a match to its end", { params = { size = 12, kills = 15 } }, function()
  game.join { name = "Eve", spectator = true }
  game.run(30)
  game.restart()
  game.run(150)
  local score = game.result.score
  assert(math.max(score.Red, score.Blue) == 15 and math.min(score.Red, score.Blue) > 2)
  expect.equal(#game.result.players, 12)
end)
