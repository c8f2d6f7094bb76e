test("a bot moves as a person who holds the same", function()
  local ann, bo = game.join("Ann"), room.add_bot { name = "Bo" }
  assert(bo.bot and not ann.bot and bo.connected)
  expect.equal(game.events("joined")[2].data, "Bo")
  for _, player in ipairs { ann, bo } do
    player:hold { z = -1, run = true, jump = true }
  end
  game.run(0.5)
  assert(bo.body.position.z < -0.5 and bo.body.position.y > 1)
  expect.near(bo.body.position, ann.body.position + vec(2, 0, 0))
end)

test("no input makes a bot faster than its controller", function()
  local meek, greedy = room.add_bot {}, room.add_bot {}
  meek:hold { z = -1 }
  greedy:hold { z = -1000, force = vec(0, 0, -1e6) }
  game.run(1)
  expect.near(greedy.body.position.z, meek.body.position.z)
  expect.error(function() meek:hold { x = 0 / 0 } end, "finite")
end)

test("a press lasts one tick, and a hold outlasts a restart", function()
  local bo = room.add_bot {}
  bo:hold { x = 1, aim = vec(1, 0, 0) }
  for _ = 1, 3 do
    bo:press(0)
    game.step(2)
  end
  game.restart()
  game.run(1)
  expect.equal(game.state.presses, 3)
  assert(bo.bot and bo.body.velocity.x > 1)
  expect.near(bo.input.aim, vec(1, 0, 0))
end)

test("a bot keeps its seat for ever, but gives it to a person", function()
  local bots = { room.add_bot {}, room.add_bot {}, room.add_bot {} }
  expect.error(function() room.add_bot {} end, "max_players")
  game.restart()
  game.run(70)
  expect.equal(room.players(), bots)
  local ann = game.join("Ann")
  expect.equal(room.players(), { bots[1], bots[2], ann })
  bots[1]:kick()
  expect.equal(room.players(), { bots[2], ann })
end)

test("no one takes a bot's seat by its subject", function()
  local bo = room.add_bot {}
  local other = game.join { subject = bo.subject }
  assert(other ~= bo and bo.bot and not other.bot)
end)

test("the rules cannot hold a person's input", function()
  local ann = game.join("Ann")
  expect.error(function() game.call("steer", ann) end, "only a bot's input")
end)
