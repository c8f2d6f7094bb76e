-- Where runners start, how far they have got, and where they come back. A course runs along -z.
local course = {}

local ABREAST, ELBOW_ROOM = 8, 1.5 -- runners, and m between them

-- Reads the markers of the level that has just been loaded.
function course.survey()
  local finish = room.markers("finish")[1]
  state.course = {
    start = room.markers("start")[1],
    checkpoints = room.markers("checkpoint"),
    route = room.markers("route"),
    finish = finish and finish.position,
    reached = {}, -- each runner's checkpoint, by its number
  }
end

-- In rows, or facing inwards from a ring if the marker has a radius.
function course.starting_place(index, count)
  local start = state.course.start
  if not start.extras.radius then
    local row, file = (index - 1) // ABREAST, (index - 1) % ABREAST
    local aside = file - (math.min(count, ABREAST) - 1 - row) / 2
    return start.position + vec(aside, 0, row) * ELBOW_ROOM, quat()
  end
  local turn = quat({ 0, 1, 0 }, 2 * math.pi * (index - 0.5) / count)
  return start.position + turn * vec(0, 0, start.extras.radius), turn
end

function course.way_back(player)
  local checkpoint = state.course.checkpoints[state.course.reached[player] or 1]
  if not checkpoint then return course.starting_place(math.random(16), 16) end
  return checkpoint.position + vec(8 * math.random() - 4, 0.5, 2 * math.random() - 1), quat()
end

function course.has_finished(player)
  local here, line = player.body.position, state.course.finish
  return here.z < line.z and here.y > line.y
end

-- The leader first.
function course.ranked(players)
  local ranked, depth = {}, {}
  for i, player in ipairs(players) do ranked[i], depth[player] = player, player.body.position.z end
  table.sort(ranked, function(a, b) return depth[a] < depth[b] end)
  return ranked
end

function course.update()
  local reached = state.course.reached
  for _, player in ipairs(state.field) do
    for number, checkpoint in ipairs(state.course.checkpoints) do
      local gap = player.body.position - checkpoint.position
      if math.abs(gap.z) < 2.5 and math.abs(gap.x) < 7.5 and gap.y > -0.5 then
        reached[player] = math.max(number, reached[player] or 1)
      end
    end
  end
end

return course
