-- A player's cube can blow the small ones away, or pull them in.

local blow, pull = 0, 1 -- The buttons, in the order of the scene's extras.
local small_cubes = { 1 } -- Their layer, so that players are left alone.

function on_tick()
  for _, player in ipairs(room.players()) do
    local cube = player.body
    if cube and player:held(blow) then
      -- From below the ground, so that they rise as they scatter.
      local centre = cube.position - vec(0, 1.5, 0)
      room.blast { centre = centre, radius = 5, impulse = 90, mode = "acceleration", mask = small_cubes }
    elseif cube and player:held(pull) then
      local centre = cube.position
      room.blast { centre = centre, radius = 6, impulse = -70, mode = "acceleration", mask = small_cubes }
    end
  end
end
