local helpers = {}

-- The options for a match of people alone, which begins at once.
function helpers.without_bots(...)
  return { params = { size = 0, wait = 0, rounds = { ... } } }
end

function helpers.wait_for(phase, seconds)
  game.run_until(function() return game.state.phase == phase end, seconds)
end

-- Seats that many people, and gives them once the first round is running.
function helpers.start(count)
  local players = {}
  for i = 1, count do players[i] = game.join("P" .. i) end
  game.run_until(function() return room.get("banner") == "Go!" end)
  return table.unpack(players)
end

function helpers.put(player, x, y, z)
  player.body:teleport({ x, y + 0.9, z })
  game.step(10)
end

function helpers.cross_the_line(player)
  player.body:teleport(room.markers("finish")[1].position + vec(0, 1, -1))
  game.step(2)
end

return helpers
