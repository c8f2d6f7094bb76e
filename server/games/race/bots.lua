-- Bots hold a stick and two buttons, as people do. Each has its own pace, line and lapses.
local tiles = require "tiles"

local bots = {}

local NAMES = {
  "Bolt", "Cog", "Dynamo", "Fuse", "Gasket", "Gizmo", "Nut", "Piston",
  "Pixel", "Ratchet", "Rivet", "Servo", "Spark", "Sprocket", "Tin", "Widget",
}
local DIVE = 0
local SPEED = 6.5 -- m/s at full stick
local GROUND, HAZARDS = { mask = { 0, 1 } }, { mask = { 2 } }

state.minds = {}

function bots.add()
  local taken = {}
  for _, player in ipairs(room.players()) do taken[player.name] = true end
  local name
  repeat name = NAMES[math.random(#NAMES)] until not taken[name]
  state.minds[room.add_bot { name = name }] = {
    skill = math.random(),
    lane = 2 * math.random() - 1,
    side = math.random(2) * 2 - 3,
    dreams_until = 0,
  }
end

function bots.forget(player)
  state.minds[player] = nil
end

local function level(v)
  return vec(v.x, 0, v.z)
end

local function has_ground(point, depth)
  return room.cast_shape(0.15, point + vec(0, 0.5, 0), vec(0, -0.5 - depth, 0), GROUND) ~= nil
end

local function next_on_route(here, mind)
  for _, point in ipairs(state.course.route) do
    local at, extras = point.position, point.extras
    if at.z < here.z - 1 then
      return vec(at.x * (extras.mirrored and mind.side or 1) + mind.lane * extras.width, at.y, at.z)
    end
  end
end

-- Stays on a tile for as long as it dares, and then takes a close one that has many sound neighbours.
local function next_tile(here, mind)
  local tile = mind.tile
  if tile and tile.exists and tile.position.y < here.y then
    local left = (state.fuses[tile] or math.huge) - room.time
    local is_there = level(tile.position - here):length() < 1.5
    if left == math.huge or (is_there and left > 0.9 - 0.4 * mind.skill) then return tile.position end
  end
  local best = -math.huge
  mind.tile = nil
  for _, each in ipairs(tiles.sound_near(here - vec(0, 0.9, 0), 4.2)) do
    local at = each.position
    local worth = #tiles.sound_near(at, 1.5) * 0.5 - (at - here):length() + math.random()
    if at.y < here.y and worth > best then best, mind.tile = worth, each end
  end
  return mind.tile and mind.tile.position or vec(0, 0, 0)
end

local function somewhere(here, mind)
  if not mind.goal or level(mind.goal - here):length() < 1 then
    mind.goal = quat({ 0, 1, 0 }, 2 * math.pi * math.random()) * vec(0, 0, 9 * math.random())
  end
  return mind.goal
end

-- Jumps a beam, waits for a hammer, and goes round anything else. Gives the velocity to go at.
local function avoid(here, wanted)
  local jumps = false
  for _, hazard in ipairs(room.overlap(5, here, HAZARDS)) do
    local gap, motion = hazard.position - here, hazard.velocity
    if hazard.type == "kinematic" then
      local from_axis = hazard.rotation:inverse() * -gap
      local closing = hazard.rotation:inverse() * (wanted - hazard.angular_velocity:cross(-gap))
      local time = -(from_axis.z - (from_axis.z > 0 and 0.6 or -0.6)) / closing.z
      jumps = jumps or (time > 0 and time < 0.25 and level(gap):length() < 7.5)
    elseif math.abs(motion.z) < 0.1 and hazard.type == "dynamic" then
      local arrives = (-gap.z - 1) / SPEED
      if gap.z < -1.8 and math.abs(gap.x + motion.x * (arrives + 0.15)) < 3.2 then wanted = vec(0, 0, 0) end
    else
      local closing = level(wanted - motion)
      local miss = level(gap) - closing:unit() * gap:dot(closing:unit())
      local clearance = hazard.type == "static" and 1.2 or 1.9
      if gap:dot(closing) > 0 and gap:length() < 0.5 * closing:length() and miss:length() < clearance then
        wanted = (wanted:unit() - miss:unit() * 0.8):unit() * wanted:length()
      end
    end
  end
  return wanted, jumps
end

function bots.steer(bot)
  local body, mind = bot.body, state.minds[bot]
  local here, velocity = body.position, body.velocity
  local goal, pace
  if state.phase == "lobby" then
    goal, pace = somewhere(here, mind), 0.6
  elseif state.phase == "running" and state.course.finish then
    goal, pace = next_on_route(here, mind), 0.67 + 0.28 * mind.skill
  elseif state.phase == "running" then
    goal = next_tile(here, mind)
    pace = math.min(level(goal - here):length() / 2, 0.7)
  end
  if not goal then return bot:hold {} end

  local way = level(goal - here):unit()
  local wanted, jumps = way * pace * SPEED, false
  if math.random() < 0.04 * (1 - mind.skill) then mind.dreams_until = room.time + 1 end
  if room.time > mind.dreams_until then wanted, jumps = avoid(here, wanted) end
  local floor = room.cast_ray(here, { 0, -1.5, 0 }, GROUND)
  -- On a see-saw, the middle is uphill.
  if floor and floor.body.type == "dynamic" then wanted = wanted - level(floor.normal) * 10 * mind.skill end
  if not has_ground(here + way * 0.6, 2.5) or room.cast_ray(here - vec(0, 0.45, 0), way * 1.6, GROUND) then
    wanted, jumps = way * SPEED * (state.course.finish and 1 or math.min(level(goal - here):length() / 3, 1)), true
  end
  -- Leaning against any drift keeps a bot on its line on ice and on belts.
  local stick = (wanted - (level(velocity) - way * velocity:dot(way)) * 0.6) / SPEED
  bot:hold { x = math.max(-1, math.min(stick.x, 1)), z = math.max(-1, math.min(stick.z, 1)) }
  if jumps and body.grounded then bot:press("jump") end
  local falls_short = velocity.y < -3 and not has_ground(here + level(velocity) * 0.2, 3)
  if falls_short and has_ground(here + way * 4, 2.5) then bot:press(DIVE) end
end

return bots
