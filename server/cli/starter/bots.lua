local bots = {}

-- Of a player's speed, so that a person can win.
local pace = 0.7

---Holds the bot's stick towards the next corner of its way. Call it a few times a second.
---@param bot Player
---@param goal Vec
function bots.walk_to(bot, goal)
  local here = bot.body.position
  for _, corner in ipairs(room.find_path(here, goal) or {}) do
    local way = vec(corner.x - here.x, 0, corner.z - here.z)
    if way:length() > 0.3 then
      way = way:unit() * pace
      return bot:hold { x = way.x, z = way.z }
    end
  end
  bot:hold {}
end

return bots
