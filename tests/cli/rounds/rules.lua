-- Reports what it is told, so that the tests can do the rest themselves.
state = { presses = 0 }

function on_join(player)
  room.emit("joined", player.name)
end

function on_leave(player)
  room.emit("left", player.name)
end

function on_tick()
  for _, player in ipairs(room.players()) do
    state.presses = state.presses + (player:pressed(0) and 1 or 0)
  end
end

function on_message(player, name, data)
  player:send(name, { data = data, claims = player.claims, params = room.params })
end

function on_fall(body)
  local player, leader = body.owner, room.players()[1]
  if player and player ~= leader then
    body:remove()
    player:spectate(leader.body)
  end
end

function steer(player)
  player:hold { x = 1 }
end
