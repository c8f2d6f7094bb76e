-- Each team's car and boat: getting in and out, the passenger's gun, ramming, and bringing one home.
local combat = require "combat"
local teams = require "teams"

local vehicles = {}

local FIRE, USE = 0, 2
local REACH = 4 -- m
local GUN_TICKS = 8 -- from one shot to the next
local ABANDONED, WRECKED = 20, 2 -- s for which a vehicle may be either
local HARMLESS = 5 -- m/s

-- The viewer's buttons for a driver, in place of the scene's.
local GET_OUT = { label = "Get out", key = "KeyE", pad = 3 }
local BUTTONS = {
  car = { false, false, GET_OUT },
  boat = { { label = "Rocket", key = "Space", pad = 0 }, false, GET_OUT },
}

state.vehicles = {}

function vehicles.place()
  for team, colour in pairs(teams.colours) do
    for _, home in ipairs(room.markers(team .. ".vehicle")) do
      local body = room.spawn(home.extras.prefab, {
        position = home.position, rotation = home.rotation, properties = { colour = colour },
      })
      table.insert(state.vehicles, { body = body, home = home, used_at = 0, sound_at = 0 })
    end
  end
end

-- The nearest that has a free seat, and no enemy aboard.
function vehicles.open_to(player, reach)
  local nearest
  for _, vehicle in ipairs(state.vehicles) do
    local body = vehicle.body
    local distance = (body.position - player.body.position):length()
    local riders = distance < reach and body.riders
    if riders and #riders < body.seats and (#riders == 0 or riders[1].owner.team == player.team) then
      nearest, reach = body, distance
    end
  end
  return nearest
end

function vehicles.use(player)
  local vehicle = not player.vehicle and vehicles.open_to(player, REACH)
  player:set("status", vehicle and "You can get into the " .. vehicle.name or nil, "owner")
  player:set("buttons", player.seat == 1 and BUTTONS[player.vehicle.name] or nil, "owner")

  if player:pressed(USE) and player.vehicle then
    player:exit()
  elseif player:pressed(USE) and vehicle and not player:drive(vehicle) then
    player:ride(vehicle)
  elseif player.seat == 2 and player:held(FIRE) and room.tick % GUN_TICKS == 0 then
    local to = combat.shoot(player, player.body.position + vec(0, 0.7, 0))
    room.send("beam", { from = player.body, to = to })
  end
end

function vehicles.ram(car, body)
  local speed = car.velocity:length()
  if not car.owner or speed < HARMLESS then return end
  local is_hurt = combat.damage(body, 12 * speed, car.owner, "car")
  if is_hurt and not body.stunned and not body.vehicle then body:stun(1) end
end

function vehicles.recover()
  for _, vehicle in ipairs(state.vehicles) do
    local body, home = vehicle.body, vehicle.home
    local water = body.name == "car" and body:immersion()
    local is_sunk = water and water.submerged > 0.2
    if not is_sunk and (body.rotation * vec(0, 1, 0)).y > 0.3 then vehicle.sound_at = room.time end
    if #body.riders > 0 or (body.position - home.position):length() < 2 then vehicle.used_at = room.time end

    if room.time > vehicle.sound_at + WRECKED or room.time > vehicle.used_at + ABANDONED then
      for i, rider in ipairs(body.riders) do rider:teleport(body.position + vec(i - 1.5, 1.5, 0)) end
      room.send("burst", { at = body.position, radius = 2, colour = "white" })
      body:teleport(home.position, home.rotation)
      vehicle.sound_at = room.time
    end
  end
end

return vehicles
