-- A player's cube can blow the small ones away, or pull them in.

local blow_button, pull_button = 0, 1 -- In the order of the scene's extras.
local small_cubes = { 1 } -- Their layer, so that players are left alone.

local function blow(cube)
  -- From below the ground, so that they rise as they scatter.
  local centre = cube.position - vec(0, 1.5, 0)
  room.blast { centre = centre, radius = 5, impulse = 90, mode = "acceleration", mask = small_cubes }
end

local function pull(cube)
  local reach, strength = 5, 12 -- m, N
  local centre, reaction = cube.position, vec()
  for _, small in ipairs(room.overlap(reach, centre, { mask = small_cubes })) do
    local offset = centre - small.position
    local force = offset:unit() * (strength * math.max(1 - offset:length() / reach, 0))
    small:add_force(force)
    reaction = reaction - force
  end
  -- Without this, the cubes that cling to one side would drive the player along.
  cube:add_force(reaction)
end

function on_tick()
  for _, player in ipairs(room.players()) do
    local cube = player.body
    if cube and player:held(blow_button) then
      blow(cube)
    elseif cube and player:held(pull_button) then
      pull(cube)
    end
  end
end
