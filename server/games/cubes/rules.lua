-- A player's cube can blow the small ones away, or pull them in.

local blow_button, pull_button = 0, 1 -- In the order of the scene's extras.
local small_cubes = { 1 } -- Their layer, so that players are left alone.

local function blow(cube)
  -- From below the ground, so that they rise as they scatter.
  local centre = cube.position - vec(0, 1.5, 0)
  room.blast { centre = centre, radius = 5, impulse = 90, mode = "acceleration", mask = small_cubes }
end

local reach, strength = 5, 12 -- m, N
local small_size = 0.2 -- m; a blast acts at a body's nearest point
local most_weighed = 1500 -- Small cubes in a tick, which keeps a full room within the budget.

state.reactions, state.turn = {}, 0

-- What the small cubes pull back with, and how many they are.
local function weigh(cube)
  local centre, reaction = cube.position, vec()
  local near = room.overlap(reach, centre, { mask = small_cubes })
  for _, small in ipairs(near) do
    local offset = small.position - centre
    local fade = math.max(1 - (offset:length() - small_size) / reach, 0)
    reaction = reaction + offset:unit() * (strength * fade)
  end
  return reaction, #near
end

-- Without the reaction, the cubes that cling to one side would drive the player along. In a crowd
-- the players take turns to have theirs worked out anew.
local function pull(cubes)
  local old, weighed, first = state.reactions, 0, state.turn
  state.reactions = {}
  for i = first, first + #cubes - 1 do
    local cube = cubes[i % #cubes + 1]
    local reaction, count = old[cube] or vec(), 0
    if weighed < most_weighed then
      reaction, count = weigh(cube)
      weighed, state.turn = weighed + count + 5, (i + 1) % #cubes
    end
    room.blast { centre = cube.position, radius = reach, impulse = -strength, mode = "force", mask = small_cubes }
    cube:add_force(reaction)
    state.reactions[cube] = reaction
  end
end

function on_tick()
  local pulling = {}
  for _, player in ipairs(room.players()) do
    local cube = player.connected and player.body
    if cube and player:held(blow_button) then
      blow(cube)
    elseif cube and player:held(pull_button) then
      pulling[#pulling + 1] = cube
    end
  end
  pull(pulling)
end
