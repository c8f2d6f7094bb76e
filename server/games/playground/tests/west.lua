-- The west yard: water, a belt, wind, gravity, rolling resistance and a concave body.
local WATER_LEVEL = -0.3

test("the raft and the boat float at their draughts, and sleep", function()
  local raft, boat = room.body("Raft"), room.body("Boat")
  game.run_until(function() return raft.asleep and boat.asleep end, 20)
  expect.near(raft.position.y, WATER_LEVEL + 0.2 - (700 + 25) / (1000 * 3 * 3))
  expect.near(boat.position.y, WATER_LEVEL + 0.3 - 900 / (1000 * 1.8 * 4))
end)

test("the belt carries a player", function()
  local ann = game.join("Ann")
  ann:respawn({ -25, 1, -8 })
  game.run(1)
  expect.near(ann.body.velocity, room.body("Belt").surface_velocity)
end)

test("the fan lifts a player who jumps into it", function()
  local ann = game.join("Ann")
  ann:respawn({ -26, 1.5, -16 })
  game.run_until(function() return ann.body.position.y > 4 end, 2)
end)

test("the satellite keeps its orbit, the marble its dish, and the ball its slope", function()
  local ball = room.body("SandBall")
  local start = ball.position
  game.run(5)
  game.restart()
  game.run(5)
  expect.near((room.body("Satellite").position - room.body("Planet").position):length(), 3.7, 0.1)
  expect.near(room.body("Marble").position, room.body("Dish").position + vec(0, 0.22, 0), 0.05)
  expect.near(ball.position, start, 0.15)
  assert(ball.asleep)
end)
