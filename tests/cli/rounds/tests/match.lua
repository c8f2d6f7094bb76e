local function last_told(player)
  local messages = game.messages(player, "fulcrum.spectate")
  return messages[#messages].data
end

test("the rules read params and claims, also after a restart", { params = { laps = 3 } }, function()
  local ann, bo = game.join { name = "Ann", claims = { rank = 7 } }, game.join("Bo")
  game.restart()
  game.send(ann, "echo", { 1 })
  local wanted = { data = { 1 }, claims = { rank = 7 }, params = { laps = 3 } }
  expect.equal(game.messages(ann), { { name = "echo", data = wanted } })
  expect.equal({ game.messages(bo), bo.claims }, { {}, {} })
end)

test("a locked room seats only those who had a seat, spectators and bots", function()
  local ann = game.join("Ann")
  room.lock()
  game.disconnect(ann)
  game.restart()
  expect.equal({ game.join("Bo") }, { nil, "the room is locked" })
  expect.equal(game.reconnect(ann), ann)
  assert(game.join { name = "Cy", spectator = true } and room.add_bot {})
  assert(not game.join("Cy"), "a spectator has turned player")
  room.unlock()
  assert(game.join("Bo"))
end)

test("a seat is kept for the grace period", function()
  local ann = game.join("Ann")
  ann:hold { x = 1 }
  game.step()
  game.disconnect(ann)
  expect.near(game.run_until(function() return not ann.exists end), 2, 0.05)
end)

test("the first close counts, and ends the match", function()
  room.close { winner = "Ann" }
  room.close { winner = "Bo" }
  room.unlock()
  game.run(1)
  expect.equal({ game.closed, game.result, room.tick }, { true, { winner = "Ann" }, 0 })
  expect.error(function() game.join("Cy") end, "closed")
end)

test("one who is out watches another, until they respawn", function()
  local ann, bo = game.join("Ann"), game.join("Bo")
  bo.body:teleport(vec(50, -9, 0))
  game.run_until(function() return bo.spectating end, 2)
  game.restart()
  room.load_level("east")
  game.run(1)
  expect.equal({ bo.body, bo.spectating, last_told(bo) }, { nil, ann.body, ann.body.id })
  expect.equal(game.messages(ann), {})
  bo:respawn()
  expect.equal({ bo.spectating, last_told(bo) }, {})
  expect.near(bo.body.position, vec(102, 0.9, 5))
end)

test("a watcher is told when the body has gone", function()
  local ann, bo = game.join("Ann"), game.join("Bo")
  local body = ann.body
  bo:spectate(body)
  game.leave(ann)
  expect.equal({ bo.spectating, last_told(bo) }, {})
  expect.error(function() bo:spectate(body) end)
end)
