local function marker_names()
  local names = {}
  for i, marker in ipairs(room.markers()) do
    names[i] = marker.name
  end
  return names
end

test("a level brings its bodies, joints and markers, and takes them away", function()
  local crate = room.spawn({ shape = { type = "sphere", radius = 0.5 } }, { position = { 5, 1, 5 } })
  for _ = 1, 30 do
    local bodies, joints = room.load_level("east")
    expect.equal(bodies, { room.body("track"), room.body("beam") })
    expect.equal(joints, { room.joint("pivot") })
    expect.equal(marker_names(), { "spawn1", "spawn2", "spawner", "finish" })
    expect.equal(room.markers("finish")[1].extras, { radius = 3 })
    game.step()
    room.load_level("west")
    assert(not bodies[1].exists and not joints[1].exists)
    expect.equal({ room.level, marker_names() }, { "west", { "Spawn_all" } })
  end
  room.load_level()
  expect.equal({ room.level, marker_names() }, { nil, {} })
  expect.equal(room.bodies(), { room.body("lobby"), crate })
end)

test("players stand on its spawn points, apart, and so do those who come later", function()
  local ann, bo = game.join("Ann"), room.add_bot {}
  ann.body:set_velocity(vec(9, 9, 9))
  room.load_level("east")
  expect.equal(room.spawn_points(), { vec(98, 0.9, 5), vec(102, 0.9, 5) })
  expect.near(bo.body.rotation * vec(0, 0, -1), vec(0, 0, 1))
  game.run(1)
  expect.near(ann.body.position, vec(98, 0.9, 5), 0.05)
  expect.near(bo.body.position, vec(102, 0.9, 5), 0.05)
  room.load_level("west")
  local cy = game.join("Cy")
  game.run(1)
  for _, player in ipairs { ann, bo, cy } do
    expect.near(player.body.position, vec(-100, 0.9, 0), 1.5)
    expect.near(player.body.velocity, vec(0, 0, 0))
  end
end)

test("a level that is refused leaves the old one", function()
  room.load_level("east")
  expect.error(function() room.load_level("wets") end, 'did you mean "west"')
  expect.error(function() room.load_level("crowded") end, "quotas.bodies")
  assert(room.level == "east" and room.body("beam").exists)
end)

test("a level is still the level after a restart and a reload", function()
  local ann = game.join("Ann")
  room.load_level("east")
  game.restart()
  game.reload()
  expect.equal({ room.level, #room.markers() }, { "east", 4 })
  ann:respawn()
  expect.near(ann.body.position, vec(98, 0.9, 5))
  room.load_level("west")
  expect.equal(#room.bodies(), 3)
end)

test("its markers outlast its bodies", function()
  room.load_level("west")[1]:remove()
  expect.equal(marker_names(), { "Spawn_all" })
end)

test("paths are those of the present level", function()
  local function has_way(x)
    return room.find_path(vec(x, 1, -8), vec(x, 1, 8)) ~= nil
  end
  for _, level in ipairs { "east", "west", "east" } do
    room.load_level(level)
    expect.equal({ has_way(100), has_way(-100) }, { level == "east", level == "west" })
    game.restart()
  end
end)
