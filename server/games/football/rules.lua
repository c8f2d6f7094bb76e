-- Two teams of cars. The first to five goals wins.

local GOALS_TO_WIN = 5
local PAUSE = 3 -- s from a goal to the kick-off
local TEAMS = {
  Blue = { colour = "#2479ff", turn = quat(), rival = "Orange" },
  Orange = { colour = "#ff7a1a", turn = quat({ 0, 1, 0 }, math.pi), rival = "Blue" },
}
-- For Blue, who face -z.
local PLACES = { vec(0, 0.7, 26), vec(-10, 0.7, 22), vec(10, 0.7, 22), vec(-5, 0.7, 33), vec(5, 0.7, 33) }

local function line_up(player)
  local seat = state.seats[player]
  local turn = TEAMS[seat.team].turn
  if player.body then player.body:teleport(turn * PLACES[seat.place], turn) end
end

-- The teams' places are filled by turns, so that they stay even.
local function free_seat()
  local taken = {}
  for _, seat in pairs(state.seats) do taken[seat.team .. seat.place] = true end
  for place = 1, #PLACES do
    for team in pairs(TEAMS) do
      if not taken[team .. place] then return { team = team, place = place, upset = 0 } end
    end
  end
end

function kick_off()
  if math.max(state.score.Blue, state.score.Orange) >= GOALS_TO_WIN then
    state.score = { Blue = 0, Orange = 0 }
  end
  for player in pairs(state.seats) do line_up(player) end
  room.body("ball"):teleport({ 0, 1.2, 0 })
  state.in_play = true
  room.set("score", state.score)
  room.set("banner", nil)
end

function on_start()
  state.seats, state.scorers, state.score = {}, {}, { Blue = 0, Orange = 0 }
  for name, team in pairs(TEAMS) do
    local colour = TEAMS[team.rival].colour
    local _, parts = room.spawn("end", { rotation = team.turn, properties = { colour = colour } })
    state.scorers[parts[2]] = name
  end
  room.set("status", "First to " .. GOALS_TO_WIN)
  kick_off()
end

function on_join(player)
  if player.spectator then return end
  local seat = free_seat()
  state.seats[player] = seat
  player.body:set("team", seat.team)
  player.body:set("colour", TEAMS[seat.team].colour)
  line_up(player)
end

function on_leave(player)
  state.seats[player] = nil
end

function on_sensor(goal, visitor, entered)
  if not (entered and state.in_play and visitor.name == "ball") then return end
  local team = state.scorers[goal]
  state.in_play = false
  state.score[team] = state.score[team] + 1
  room.set("score", state.score)
  room.set("banner", team .. (state.score[team] >= GOALS_TO_WIN and " wins!" or " scores!"))
  room.emit("goal", { team = team, score = state.score })
  room.after(PAUSE, "kick_off")
end

-- A car that has lain on its side or roof for a second is set back on its wheels.
function on_tick(dt)
  for player, seat in pairs(state.seats) do
    local car = player.body
    seat.upset = car and (car.rotation * vec(0, 1, 0)).y < 0.5 and seat.upset + dt or 0
    if seat.upset > 1 then
      local tail = car.rotation * vec(0, 0, 1)
      car:teleport(car.position + vec(0, 1, 0), quat({ 0, 1, 0 }, math.atan(tail.x, tail.z)))
    end
  end
end

function on_fall(body)
  if body.owner then line_up(body.owner) else body:teleport({ 0, 5, 0 }) end
end
