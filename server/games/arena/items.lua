-- Crates, barrels and things to pick up. Each comes back to its marker a while after it has gone.
local soldiers = require "soldiers"

local items = {}

local RESTOCK = 20 -- s
local HEALING, ROCKETS, MOST_ROCKETS = 50, 3, 6

state.items = {}

function items.place()
  for i, marker in ipairs(room.markers("item")) do
    local prefab, position = marker.extras.prefab, marker.position
    state.items[i] = { prefab = prefab, position = position, body = room.spawn(prefab, { position = position }) }
  end
end

function items.restock()
  for _, item in ipairs(state.items) do
    if not item.body.exists then
      item.due = item.due or room.time + RESTOCK
      if room.time >= item.due and #room.overlap(0.4, item.position, { mask = { 1, 2, 3 } }) == 0 then
        item.body, item.due = room.spawn(item.prefab, { position = item.position }), nil
      end
    end
  end
end

-- Each gives whether it was of use.
local uses = {}

function uses.health(player)
  return soldiers.heal(player, HEALING)
end

function uses.rockets(player)
  local rockets = player.body.state.rockets or 0
  player.body:set_state { rockets = math.min(rockets + ROCKETS, MOST_ROCKETS) }
  return rockets < MOST_ROCKETS
end

function items.pick_up(item, player)
  local use = uses[item.name]
  if not (use and soldiers.is_alive(player) and use(player)) then return end
  room.send("burst", { at = item.position, radius = 0.6, colour = "#7dffb0" })
  item:remove()
end

return items
