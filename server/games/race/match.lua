-- The phases of a match: lobby; then ready, running and results for each round; then podium.
local bots = require "bots"
local course = require "course"
local hazards = require "hazards"
local rounds = require "rounds"
local screen = require "screen"
local tiles = require "tiles"

local match = {}

local WAIT, SIZE = room.params.wait or 15, math.min(room.params.size or 16, room.max_players)
local READY, RESULTS, PODIUM = 5, 4, 8 -- s
local COLOURS = {
  "#ff4f9a", "#2f8bff", "#ffc21f", "#2ecc71", "#ff6b2c", "#9b5cff", "#16d3d9", "#f03a3a",
  "#a6e22e", "#ff9ecb", "#4456e0", "#0f9d7a", "#d63ce0", "#c98a4b", "#8fd3ff", "#66738a",
}

state.round = 0
state.colours = {}
state.field = {} -- who is still in the round
state.through = {} -- who has qualified from it, the first first
state.out = {} -- a line of the result for each who is out, the best first

local function enter(phase, seconds)
  state.phase, state.ends = phase, seconds and room.time + seconds
  room.set("countdown_to", (phase == "lobby" or phase == "running") and state.ends or nil)
end

local function take(list, player)
  for i, each in ipairs(list) do
    if each == player then return table.remove(list, i) end
  end
end

local function record(player)
  local line = { subject = player.subject, name = player.name, bot = player.bot, round = state.round }
  table.insert(state.out, 1, line)
end

local function eliminate(player)
  take(state.field, player)
  record(player)
  screen.tell(player, "Eliminated")
  player:set("place", nil)
  room.emit("eliminated", { subject = player.subject, round = state.round })
end

local function qualify(player)
  table.insert(state.through, take(state.field, player))
  screen.tell(player, "Qualified!")
  player:set("place", screen.ordinal(#state.through), "owner")
end

local function dress(player, position, rotation)
  local body = player:respawn(position, rotation)
  body:set("colour", state.colours[player])
  body:set("animation", nil)
  body:set_state()
  return body
end

local function load_level(name, sky)
  for _, player in ipairs(room.players()) do
    if player.body then player.body:remove() end
    player:set("place", nil)
  end
  tiles.clear()
  hazards.clear()
  room.load_level(name)
  tiles.lay()
  course.survey()
  room.set("sky", sky)
end

local function line_up(players)
  for i, player in ipairs(players) do
    local position, rotation = course.starting_place(i, #players)
    dress(player, position, rotation)
    player:send("look", rotation * vec(0, 0, -1))
  end
end

local function freeze(frozen)
  for _, player in ipairs(state.field) do player.body:set_params { frozen = frozen } end
end

local function begin_round(field)
  state.round, state.field, state.through = state.round + 1, {}, {}
  for i, player in ipairs(field) do table.insert(state.field, math.random(i), player) end
  local round = rounds[state.round]
  state.places = state.round < #rounds and round.share and math.ceil(round.share * #field) or 1
  load_level(round.level, round.sky)
  line_up(state.field)
  freeze(true)
  room.set("status", round.goal)
  enter("ready", READY)
end

-- If time has run out, those who have got furthest take the places that are left.
local function end_round()
  freeze(true)
  local ranked = rounds[state.round].share and course.ranked(state.field) or tiles.ranked(state.field)
  local free = state.places - #state.through
  for i = 1, math.min(free, #ranked) do
    qualify(ranked[i])
    ranked[i].body:set("animation", "cheer")
  end
  for i = #ranked, free + 1, -1 do eliminate(ranked[i]) end
  screen.announce("Round over", RESULTS)
  enter("results", RESULTS)
end

local function crown(winner)
  load_level("lobby", "sunset")
  room.set("score", nil)
  room.set("status", nil)
  enter("podium", PODIUM)
  if not winner then return end

  record(winner)
  state.winner, state.field, state.through = state.out[1], {}, {}
  local others = room.players()
  take(others, winner)
  line_up(others)
  local top = room.markers("podium")[1].position
  local body = dress(winner, top, quat({ 0, 1, 0 }, math.pi))
  body:set_params { frozen = true }
  body:set("animation", "cheer")
  room.spawn("crown", { position = top + vec(0, 1.6, 0) })
  for _, player in ipairs(room.players()) do
    player:spectate(body)
    player:send("look", vec(0, 0, -1))
  end
  screen.announce(screen.name_of(winner) .. " wins!", PODIUM)
end

local function close()
  for place, line in ipairs(state.out) do line.place = place end
  room.close { winner = state.winner, standings = state.out }
end

local phases = {}

function phases.lobby(left)
  local count = #room.players()
  -- One at a time, and all by the time that the wait is over.
  if left and count < SIZE and left < 0.4 * (SIZE - count) + 1 then return bots.add() end
  screen.score("Runners", count)
  if left and left <= 0 then
    room.lock()
    begin_round(room.players())
  end
end

function phases.ready(left)
  if left > 3 then
    screen.announce(rounds[state.round].title, left)
  elseif left > 0 then
    screen.announce(tostring(math.ceil(left)), left)
  else
    screen.announce("Go!", 1)
    freeze(false)
    enter("running", rounds[state.round].seconds)
  end
  screen.score("Round", state.round .. " of " .. #rounds)
end

function phases.running(left)
  if not rounds[state.round].share then
    screen.score("Still up", #state.field)
    if left <= 0 or #state.field <= 1 then end_round() end
    return
  end
  for _, player in ipairs(course.ranked(state.field)) do
    if #state.through == state.places or not course.has_finished(player) then break end
    qualify(player)
    room.send("burst", { at = player.body.position, radius = 1.6, colour = state.colours[player] })
    room.send("feed", screen.ordinal(#state.through) .. ": " .. screen.name_of(player))
    player.body:remove()
  end
  if room.tick % 30 == 0 then screen.show_places(course.ranked(state.field), #state.through) end
  screen.score("Qualified", #state.through .. "/" .. state.places)
  if left <= 0 or #state.through == state.places or #state.field == 0 then end_round() end
end

function phases.results(left)
  if left > 0 then return end
  if state.round < #rounds and #state.through > 0 then return begin_round(state.through) end
  crown(state.through[1])
end

function phases.podium(left)
  local top = room.markers("podium")[1].position
  if room.tick % 20 == 0 then
    local at = top + vec(math.random(-4, 4), math.random(1, 3), -1)
    room.send("burst", { at = at, radius = 1.2, colour = COLOURS[math.random(#COLOURS)] })
  end
  if left <= 0 then close() end
end

function match.open()
  load_level("lobby", "day")
  room.set("status", "Practise: jump the beam, and dive to go further")
  enter("lobby")
end

function match.update()
  phases[state.phase](state.ends and state.ends - room.time)
end

function match.join(player)
  if state.phase ~= "lobby" then return end
  if not state.ends then enter("lobby", WAIT) end
  if player.spectator then return end

  local taken = {}
  for _, colour in pairs(state.colours) do taken[colour] = true end
  local seat = 1
  while taken[COLOURS[seat]] do seat = seat + 1 end
  state.colours[player] = COLOURS[seat]
  -- Each stands opposite the last, or nearly.
  dress(player, course.starting_place(seat * 7 % #COLOURS + 1, #COLOURS))
end

function match.leave(player)
  if take(state.field, player) or take(state.through, player) then record(player) end
  state.colours[player] = nil
  bots.forget(player)
end

function match.fall(player)
  local is_final = state.phase == "running" and not rounds[state.round].share
  -- Of those who fall in the same tick, the last is the winner.
  if is_final and #state.field > 1 then
    eliminate(player)
    room.send("feed", screen.name_of(player) .. " has fallen")
    return player.body:remove()
  end
  local position, rotation = course.way_back(player)
  player:respawn(position, rotation)
  player:send("look", rotation * vec(0, 0, -1))
end

-- A backend may remove any body.
function match.replace_lost_bodies()
  for _, player in ipairs(state.phase == "lobby" and room.players() or state.field) do
    if not player.body then dress(player, course.way_back(player)) end
  end
end

return match
