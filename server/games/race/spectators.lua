-- Whoever has no body watches one who has, and a button goes on to the next.
local spectators = {}

local NEXT = 0
local BUTTONS = { { label = "Watch next", key = "Space", pad = 0 } }

local function after(watched)
  for i, player in ipairs(state.field) do
    if player.body == watched then return state.field[i % #state.field + 1].body end
  end
  return state.field[1].body
end

function spectators.update()
  for _, player in ipairs(room.players()) do
    local watches = not player.body
    if watches ~= (player:get("buttons") ~= nil) then player:set("buttons", watches and BUTTONS or nil, "owner") end
    if watches and #state.field > 0 and (not player.spectating or player:pressed(NEXT)) then
      player:spectate(after(player.spectating))
    end
  end
end

return spectators
