-- A point for flying through the ring, and one for every fifth hit on another ship.

local FIRE = 0
local FIELD = 75 -- m, the radius of the asteroid field
local RANGE, RELOAD, PUNCH = 200, 0.2, 2500 -- m, s, N s
local BEAM_RADIUS = 0.6 -- m; a thin ray would be too hard to aim
local HITS_TO_WRECK = 5

local function any_direction()
  return vec(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5):unit()
end

-- Three unequal axes make it tumble.
local function add_asteroid(name, position)
  local size, points = 1.5 + 5 * math.random() ^ 2, {}
  for i = 1, 30 do
    local p = any_direction() * size
    points[i] = { p.x * 1.4, p.y, p.z * 0.75 }
  end
  room.spawn({
    shape = { type = "hull", points = points },
    mass = 150 * size ^ 3,
    linear_damping = 0.1,
    extras = { colour = ({ "#9a8f86", "#7d7670", "#a8927a" })[math.random(3)] },
  }, { name = name, position = position, angular_velocity = any_direction() * (2 / size) })
end

local function add_ring(position)
  local parts, link = {}, { type = "capsule", radius = 0.4, half_height = 1.4 }
  for i = 1, 16 do
    local turn = quat({ 0, 0, 1 }, i * math.pi / 8)
    parts[i] = { shape = link, position = turn * vec(7, 0, 0), rotation = turn }
  end
  local shape = { type = "compound", children = parts }
  room.spawn({ type = "kinematic", shape = shape, extras = { colour = "#ffc933" } }, { name = "ring", position = position })
  shape = { type = "sphere", radius = 4.5 }
  room.spawn({ type = "kinematic", sensor = true, shape = shape }, { name = "prize", position = position })
end

-- Of players who share a name, all but the first have their id added.
local function show_score()
  local score = {}
  for _, player in ipairs(room.players()) do
    local row = player.name ~= "" and player.name or "Player " .. player.id
    while score[row] do row = row .. " (" .. player.id .. ")" end
    score[row] = state.pilots[player] and state.pilots[player].points
  end
  room.set("score", score)
end

local function award(player)
  state.pilots[player].points = state.pilots[player].points + 1
  show_score()
end

-- The shot is judged on the pilot's own screen, so no one has to aim ahead by their ping.
local function fire(player)
  local ship = player.body
  local muzzle, attitude = player:saw(ship)
  local ahead = attitude * vec(0, 0, -1)
  local hit = room.cast_shape(BEAM_RADIUS, muzzle, ahead * RANGE, { ignore = ship, seen_by = player })
  room.send("beam", { from = ship.id, to = hit and hit.point_now or ship.position + ahead * RANGE })
  if not hit or hit.body.type ~= "dynamic" then return end

  hit.body:add_impulse(ahead * PUNCH, { point = hit.point_now })
  local victim = state.pilots[hit.body.owner or false]
  if not victim then return end
  victim.hits = (victim.hits + 1) % HITS_TO_WRECK
  if victim.hits == 0 then
    hit.body.owner:respawn()
    award(player)
  end
end

function on_start()
  state.pilots = {}
  add_ring({ 0, 0, 50 })
  for i = 1, 70 do
    local position = any_direction() * FIELD * math.random() ^ (1 / 3)
    -- The way from the start to the first ring stays clear.
    if position.z > 30 and math.abs(position.x) < 20 then position = position - vec(0, 0, 100) end
    add_asteroid("asteroid" .. i, position)
  end
  room.set("status", "Fly through the ring")
end

function on_join(player)
  if player.spectator then return end
  state.pilots[player] = { points = 0, hits = 0, loaded_at = 0 }
  show_score()
end

function on_leave(player)
  state.pilots[player] = nil
  show_score()
end

function on_tick()
  for player, pilot in pairs(state.pilots) do
    local ship = player.body
    if ship and player.connected and player:held(FIRE) and room.time >= pilot.loaded_at then
      pilot.loaded_at = room.time + RELOAD
      fire(player)
    end
    if ship and ship.position:length() > 4 * FIELD then player:respawn() end
  end
end

-- The next ring faces the ship. It lies towards the middle of the field, and away from here.
function on_sensor(prize, visitor, entered)
  if not (entered and visitor.owner) then return end
  award(visitor.owner)
  local inward = (any_direction() * 0.6 - prize.position:unit()):unit()
  local position = prize.position + inward * 60
  local turn = quat({ 0, 1, 0 }, math.atan(inward.x, inward.z)) * quat({ 1, 0, 0 }, -math.asin(inward.y))
  prize:teleport(position)
  room.body("ring"):teleport(position, turn)
end
