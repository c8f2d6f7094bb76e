-- A soldier's health, death and return. Only its player is told their health.
local match = require "match"
local teams = require "teams"

local soldiers = {}

local FULL_HEALTH = 100
local DOWN, SHIELD = 3, 2 -- s for which one is out, and then cannot be hurt

state.back_at = {} -- when each who is down comes back, or last did

local function name_of(player)
  return player.name ~= "" and player.name or "Player " .. player.id
end

local function deploy(player)
  local places = room.markers(player.team .. ".spawn")
  local first = math.random(#places)
  local place
  for i = first, first + #places - 1 do
    place = places[i % #places + 1]
    if #room.overlap(0.5, place.position) == 0 then break end
  end
  local body = player:respawn(place.position, place.rotation)
  body:set("colour", teams.colours[player.team])
  body:set_state()
  player:set("health", FULL_HEALTH, "owner")
  player:set("view", nil)
  player:set("banner", nil)
  -- Through the gate.
  player:send("look", vec(-place.position.x, 0, 0) + place.rotation * vec(0, 0, -7))
  state.back_at[player] = room.time
end

local function die(victim, killer, weapon)
  local body = victim.body
  if body.vehicle then body:teleport(body.position + vec(0, 1.5, 0)) end
  body:stun(DOWN + 1)
  body:add_force({ 0, 4, 0 }, { mode = "velocity_change" })
  room.send("burst", { at = body.position, radius = 1.1, colour = teams.colours[victim.team] })
  state.back_at[victim] = room.time + DOWN
  victim:set("view", "third_person", "owner")
  victim:set("deaths", victim:get("deaths") + 1)

  local has_killer = killer and killer ~= victim
  if has_killer then killer:set("kills", killer:get("kills") + 1) end
  victim:set("banner", has_killer and name_of(killer) .. " got you" or "Oops", "owner")
  room.send("feed", (has_killer and name_of(killer) .. " " or "") .. "[" .. weapon .. "] " .. name_of(victim))
  room.emit("kill", { victim = victim.subject, killer = killer and killer.subject, weapon = weapon })
  match.score(teams.rival[victim.team])
end

function soldiers.enlist(player)
  player:set("kills", 0)
  player:set("deaths", 0)
  deploy(player)
end

function soldiers.forget(player)
  state.back_at[player] = nil
end

function soldiers.is_alive(player)
  return player:get("health") > 0
end

-- The attacker is nil if they have left. No one can hurt their own side, but for themselves.
function soldiers.hurt(victim, damage, attacker, weapon)
  local is_friendly = attacker and attacker ~= victim and attacker.team == victim.team
  if is_friendly or not match.is_on() or room.time < state.back_at[victim] + SHIELD then return false end
  victim:set("health", math.max(victim:get("health") - math.ceil(damage), 0))
  if attacker and attacker ~= victim then attacker:send("hit") end
  if not soldiers.is_alive(victim) then die(victim, attacker, weapon) end
  return true
end

function soldiers.heal(player, amount)
  local health = player:get("health")
  if health == FULL_HEALTH then return false end
  player:set("health", math.min(health + amount, FULL_HEALTH))
  return true
end

function soldiers.bring_back()
  for _, player in ipairs(room.players()) do
    local is_due = not soldiers.is_alive(player) and room.time >= state.back_at[player]
    if is_due or not player.body then deploy(player) end
  end
end

return soldiers
