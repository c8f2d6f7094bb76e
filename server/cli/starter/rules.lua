-- Be the first to reach the coin.
local bots = require "bots"

local coin = room.body("coin")

-- What the match must remember through a reload or a restart.
state = { coins = {}, place = 1 }

local function show_score()
  local score = {}
  for _, player in ipairs(room.players()) do
    local label = player.name ~= "" and player.name or "Player " .. player.id
    score[label] = state.coins[player]
  end
  room.set("score", score)
end

local function move_coin()
  local places = room.markers("coin")
  -- Any place but the one that it is in.
  state.place = (state.place + math.random(#places - 1) - 1) % #places + 1
  coin:teleport(places[state.place].position)
end

function on_start()
  room.set("status", "Be the first to reach the coin")
  room.every(0.1, "steer_bots")
end

function on_join(player)
  state.coins[player] = 0
  -- No one plays alone.
  if #room.players() == 1 and not player.spectator and room.params.bots ~= false then
    room.add_bot { name = "Bo" }
  end
  show_score()
end

function on_leave(player)
  state.coins[player] = nil
  show_score()
end

function on_sensor(sensor, visitor, entered)
  local player = entered and sensor == coin and visitor.owner
  if player then
    state.coins[player] = state.coins[player] + 1
    room.emit("coin", { player = player.subject })
    show_score()
    move_coin()
  end
end

function steer_bots()
  for _, player in ipairs(room.players()) do
    if player.bot then
      bots.walk_to(player, coin.position)
    end
  end
end
