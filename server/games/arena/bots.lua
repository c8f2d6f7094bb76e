-- Bots hold a stick, an aim and buttons, as people do, and are slow to react and apt to miss.
local soldiers = require "soldiers"
local teams = require "teams"
local vehicles = require "vehicles"

local bots = {}

local NAMES = { "Amp", "Axle", "Diode", "Flux", "Joule", "Ohm", "Quartz", "Relay", "Rotor", "Torque", "Volt", "Watt" }
local SIZE = math.min(room.params.size or 8, room.max_players)
local FIRE, ROCKET, USE = 0, 1, 2
local SIGHT = 45 -- m
local EYES = vec(0, 0.7, 0)

state.minds = {}

local function add()
  local taken = {}
  for _, player in ipairs(room.players()) do taken[player.name] = true end
  local name
  repeat name = NAMES[math.random(#NAMES)] until not taken[name]
  state.minds[room.add_bot { name = name }] = { skill = math.random(), strafe = 1, gives_up = 0, moved_at = 0 }
end

-- Adds or removes one bot, until each team has half of `size`, or as many as the other has people.
function bots.even_teams()
  if SIZE == 0 then return end
  local red, blue = { teams.members("Red") }, { teams.members("Blue") }
  local wanted = math.min(math.max(SIZE // 2, #red[1], #blue[1]), room.max_players // 2)
  for _, team in ipairs { red, blue } do
    local people, own = team[1], team[2]
    if #people + #own > wanted and #own > 0 then return own[#own]:kick() end
  end
  if #room.players() < 2 * wanted then add() end
end

function bots.forget(player)
  state.minds[player] = nil
end

local function level(v)
  return vec(v.x, 0, v.z)
end

-- The nearest in plain sight. One who is behind the bot is noticed only from close by.
local function spot(bot)
  local eyes, nearest, reach = bot.body.position + EYES, nil, SIGHT
  for _, other in ipairs(room.players()) do
    if other.team ~= bot.team and soldiers.is_alive(other) then
      local gap = other.body.position + vec(0, 0.1, 0) - eyes
      local is_noticed = gap:length() < 12 or gap:dot(bot.input.aim) > 0
      if gap:length() < reach and is_noticed and not room.cast_ray(eyes, gap, { mask = { 0 } }) then
        nearest, reach = other, gap:length()
      end
    end
  end
  return nearest
end

local function any(list)
  return list[math.random(#list)]
end

local function choose_goal(bot)
  local kits = bot:get("health") < 50 and room.bodies("health") or {}
  local here = bot.body.position
  table.sort(kits, function(a, b) return (a.position - here):length() < (b.position - here):length() end)
  if kits[1] then return kits[1].position end
  local vehicle = vehicles.open_to(bot, 14)
  if vehicle and vehicle.name == "car" and room.time > 20 and math.random() < 0.3 then
    return vehicle.position, vehicle
  end
  local prey = any(room.players())
  return prey.team ~= bot.team and prey.body.position or any(room.markers("post")).position
end

-- Gives the way to walk.
local function roam(bot, mind)
  local here = bot.body.position
  local has_come_back = mind.life ~= state.back_at[bot]
  if has_come_back or room.time > mind.gives_up or #mind.path == 0 then
    local goal, car = choose_goal(bot)
    -- No path starts in deep water, from which the nearest beach is straight ahead or behind.
    local beach = vec(math.max(-12, math.min(here.x, 12)), 0, here.z > 0 and 14 or -14)
    mind.path = room.find_path(here, goal, { partial = true }) or { beach }
    mind.car, mind.life, mind.gives_up = car, state.back_at[bot], room.time + 8
  end
  while mind.path[1] and level(mind.path[1] - here):length() < 0.7 do table.remove(mind.path, 1) end
  return mind.path[1] and level(mind.path[1] - here):unit() or vec(0, 0, 0)
end

local function fight(bot, mind, enemy, way)
  local here, target = bot.body.position, enemy.body.position
  local distance = (target - here):length()
  if math.random() < 0.12 then mind.strafe = -mind.strafe end
  local aside = level(target - here):unit():cross({ 0, mind.strafe, 0 })
  if room.cast_ray(here + aside * 1.5, { 0, -1.4, 0 }, { mask = { 0 } }) then
    way = distance < 16 and aside * 0.8 or (way + aside * 0.4):unit()
  end

  local buttons = {}
  if room.time > mind.fires_at and (room.time + bot.id) % 1.5 < 0.9 then
    local throws = distance > 9 and distance < 28 and math.random() < 0.06
    buttons[1] = throws and ROCKET or FIRE
    if throws then target = target + level(enemy.body.velocity) * (distance / 40) - vec(0, 0.7, 0) end
  end
  local wobble = vec(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5)
  local aim = target + wobble * (2.4 - mind.skill + 0.04 * distance) - here - EYES
  return { x = way.x, z = way.z, aim = aim, buttons = buttons }
end

-- Over the bridge and at the enemy, until the car is stuck.
local function drive(bot, mind, enemy)
  local car = bot.vehicle
  local here, onwards = car.position, bot.team == "Red" and -1 or 1
  local is_across = here.z * onwards > 16
  local target = is_across and enemy and enemy.body.position or vec(0, 0, here.z + 10 * onwards)
  local gap = car.rotation:inverse() * (target - here)
  bot:hold { z = -0.8, yaw = math.max(-1, math.min(2 * math.atan(-gap.x, -gap.z), 1)) }
  if room.time > mind.moved_at + 1.5 or here.z * onwards > 28 then bot:press(USE) end
end

function bots.think(bot)
  local mind, enemy = state.minds[bot], spot(bot)
  if enemy ~= mind.enemy then mind.enemy, mind.fires_at = enemy, room.time + 0.9 - 0.5 * mind.skill end
  if level((bot.vehicle or bot.body).velocity):length() > 1 then mind.moved_at = room.time end
  if bot.seat == 1 then return drive(bot, mind, enemy) end

  local way = roam(bot, mind)
  local ahead = way:length() > 0 and way or bot.input.aim
  bot:hold(enemy and fight(bot, mind, enemy, way) or { x = way.x, z = way.z, aim = ahead })
  if bot.vehicle then
    if not bot.vehicle.owner then bot:press(USE) end
  elseif mind.car and vehicles.open_to(bot, 3.5) == mind.car then
    mind.car, mind.moved_at = nil, room.time
    bot:press(USE)
  elseif room.time > mind.moved_at + 0.4 then
    bot:press("jump")
  end
end

return bots
