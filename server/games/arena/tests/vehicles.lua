local helpers = require "tests.helpers"

local FIRE, USE, without_bots = helpers.FIRE, helpers.USE, helpers.without_bots

local function board(player, name)
  local vehicle = helpers.nearest(name, vec(0, 0, 30))
  player.body:teleport(vehicle.position + vec(2, 1, 2))
  player:press(USE)
  game.step(2)
  expect.equal(player.vehicle, vehicle)
  return vehicle
end

test("the car runs an enemy over, and crosses the bridge", without_bots, function()
  local ann, bob = helpers.duel()
  local car = board(ann, "car")
  ann:hold { z = -1 }
  game.run_until(function() return car.position.z < -15 end, 8)
  expect.equal(bob:get("health"), 0)
  ann:press(USE)
  game.step(2)
  assert(not ann.vehicle)
end)

test("a friend rides along and shoots, and an enemy cannot get in", without_bots, function()
  local ann, bob = helpers.duel()
  local car, friend = board(ann, "car"), game.join("Cy")
  bob.body:teleport(car.position + vec(3, 0.2, 0))
  bob:press(USE)
  game.step(2)
  board(friend, "car")
  friend:hold { aim = bob.body.position - friend.body.position - vec(0, 0.7, 0), buttons = { FIRE } }
  game.run(0.3)
  assert(not bob.vehicle and bob:get("health") < 100)
end)

test("a car that sinks goes home, and its driver swims ashore", without_bots, function()
  local ann = helpers.duel()
  local car = board(ann, "car")
  local home = car.position
  car:teleport({ -10, 0, 0 })
  game.run(4)
  expect.near(car.position, home, 0.3)
  assert(ann.body.swimming)
  ann:hold { z = 1 }
  game.run_until(function() return ann.body.grounded and ann.body.position.y > 0.5 end, 6)
end)

test("the boat passes under the bridges, turns, and fires rockets", without_bots, function()
  local ann = helpers.duel()
  local boat = board(ann, "boat")
  ann:hold { z = -1 }
  game.run_until(function() return boat.position.x < -30 end, 8)
  ann:hold { z = -1, yaw = -1, buttons = { FIRE } }
  game.run(1)
  assert(boat.velocity.z < -3 and (boat.rotation * vec(0, 1, 0)).y > 0.9 and boat:immersion())
  assert(room.body("rocket"))
end)
