-- Floors of hexagons, each of which vanishes soon after it is stood on.
local tiles = {}

local PITCH = 2.5 -- m between the middles of neighbours
local FUSE = 1.25 -- s
local TILES = { mask = { 1 } }

state.fuses = {} -- when each tile that has been stood on will go

function tiles.lay()
  for _, floor in ipairs(room.markers("floor")) do
    local rings = floor.extras.rings
    for q = -rings, rings do
      for r = math.max(-rings, -rings - q), math.min(rings, rings - q) do
        local offset = vec(math.sqrt(0.75) * q, 0, r + q / 2) * PITCH
        room.spawn("tile", { position = floor.position + offset, properties = { colour = floor.extras.colour } })
      end
    end
  end
end

function tiles.clear()
  for _, tile in ipairs(room.bodies("tile")) do tile:remove() end
  state.fuses = {}
end

-- Those within reach of a point that no one has stood on.
function tiles.sound_near(point, reach)
  local sound = {}
  for _, tile in ipairs(room.overlap(reach, point, TILES)) do
    if not state.fuses[tile] then sound[#sound + 1] = tile end
  end
  return sound
end

-- The highest first.
function tiles.ranked(players)
  local ranked = table.move(players, 1, #players, 1, {})
  table.sort(ranked, function(a, b) return a.body.position.y > b.body.position.y end)
  return ranked
end

function tiles.update()
  for _, player in ipairs(state.field) do
    local body = player.body
    for _, tile in ipairs(tiles.sound_near(body.position - vec(0, 0.6, 0), 0.38)) do
      state.fuses[tile] = room.time + FUSE
      tile:set("colour", "white")
    end
  end
  for tile, time in pairs(state.fuses) do
    if room.time >= time then
      state.fuses[tile] = nil
      tile:remove()
    end
  end
end

return tiles
