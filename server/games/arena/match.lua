-- The score, the clock and the result.
local match = {}

local KILLS, SECONDS = room.params.kills or 30, room.params.seconds or 300
local APPLAUSE = 8 -- s from the end to the room's closing

state.score = { Red = 0, Blue = 0 }

function match.open()
  room.set("score", state.score)
  room.set("status", "First to " .. KILLS)
end

-- The clock starts when the first person comes.
function match.begin()
  if state.ends then return end
  state.ends = room.time + SECONDS
  room.set("countdown_to", state.ends)
end

function match.is_on()
  return state.ends ~= nil and not state.result
end

local function finish()
  local red, blue = state.score.Red, state.score.Blue
  local winner = red ~= blue and (red > blue and "Red" or "Blue") or nil
  local players = {}
  for i, player in ipairs(room.players()) do
    players[i] = {
      subject = player.subject, name = player.name, bot = player.bot, team = player.team,
      kills = player:get("kills"), deaths = player:get("deaths"),
    }
    player:set("banner", nil)
    if player.team == winner and player.body then player.body:set("animation", "cheer") end
  end
  table.sort(players, function(a, b) return a.kills > b.kills end)
  state.result, state.ends = { winner = winner, score = state.score, players = players }, room.time + APPLAUSE
  room.lock()
  room.set("countdown_to", nil)
  room.set("banner", winner and winner .. " wins!" or "A draw")
  if players[1] and players[1].name ~= "" then
    room.set("status", "Most kills: " .. players[1].name .. ", with " .. players[1].kills)
  end
end

function match.score(team)
  state.score[team] = state.score[team] + 1
  room.set("score", state.score)
  if state.score[team] >= KILLS then finish() end
end

function match.update()
  if not state.ends or room.time < state.ends then return end
  if state.result then room.close(state.result) else finish() end
end

return match
