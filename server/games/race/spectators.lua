-- Whoever has no body watches one who has, and a button goes on to the next.
local spectators = {}

local NEXT = 0
local BUTTONS = { { label = "Watch next", key = "Space", pad = 0 } }

local function after(watched)
  local bodies = {}
  for _, player in ipairs(room.players()) do bodies[#bodies + 1] = player.body end
  for i, body in ipairs(bodies) do
    if body == watched then return bodies[i % #bodies + 1] end
  end
  return bodies[1]
end

function spectators.update()
  for _, player in ipairs(room.players()) do
    local watches = not player.body
    player:set("buttons", watches and BUTTONS or nil, "owner")
    if watches and (not player.spectating or player:pressed(NEXT)) then
      player:spectate(after(player.spectating))
    end
  end
end

return spectators
