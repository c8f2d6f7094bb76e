local alone = { params = { bots = false } }

test("walking into the coin scores, and moves it", alone, function()
  local ann, coin = game.join("Ann"), room.body("coin")
  local first_place = coin.position
  ann:respawn(first_place + vec(0, 0, 3))
  ann:hold { z = -1 }
  game.run(1)
  expect.equal(room.get("score"), { Ann = 1 })
  assert((coin.position - first_place):length() > 1, "the coin has not moved")
end)

test("the bot finds its way round the wall", function()
  game.join("Ann")
  game.run_until(function() return room.get("score").Bo == 1 end, 10)
  expect.equal(#game.events("coin"), 1)
end)

test("the score outlasts a restart of the server", alone, function()
  local ann = game.join("Ann")
  ann:respawn(room.body("coin").position)
  game.step()
  game.restart()
  expect.equal(game.state.coins[ann], 1)
end)
