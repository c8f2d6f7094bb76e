-- The rounds, by the name of their level. A race lets the first `share` of its field go on. In a
-- round with no share, the last one left wins.
local rounds = {
  spin_cycle = { title = "Spin Cycle", goal = "Race to the finish", sky = "day", seconds = 90, share = 0.75 },
  thin_ice = { title = "Thin Ice", goal = "Race to the top", sky = "sunset", seconds = 90, share = 0.6 },
  last_tile = { title = "Last Tile", goal = "Tiles vanish behind you. Stay up!", sky = "night", seconds = 120 },
}

local playlist = {}
for i, level in ipairs(room.params.rounds or { "spin_cycle", "thin_ice", "last_tile" }) do
  playlist[i] = rounds[level] or error("there is no round " .. tostring(level))
  playlist[i].level = level
end
return playlist
