local helpers = {}

helpers.FIRE, helpers.ROCKET, helpers.USE, helpers.RELOAD = 0, 1, 2, 3
helpers.without_bots = { params = { size = 0 } }

function helpers.put(player, x, z)
  player.body:teleport({ x, 1, z })
end

-- Two enemies 8 m apart on Red's road, once they can be hurt.
function helpers.duel()
  local blue, red = game.join("Ann"), game.join("Bob")
  helpers.put(blue, 0, 28)
  helpers.put(red, 0, 20)
  game.run(2.1)
  return blue, red
end

-- Holds a button for a tick, with the eyes on a point.
function helpers.fire(player, button, point)
  player:hold { aim = point - player.body.position - vec(0, 0.7, 0) }
  player:press(button)
  game.run(0.15)
end

function helpers.nearest(name, point)
  local bodies = room.bodies(name)
  table.sort(bodies, function(a, b) return (a.position - point):length() < (b.position - point):length() end)
  return bodies[1]
end

return helpers
