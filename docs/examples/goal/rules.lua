local ball, goal = room.body("ball"), room.body("goal")

state = { score = 0, playing = true }

function on_start()
  room.set("score", state.score)
end

function on_fall(body)
  if body == ball then
    ball:teleport(vec(0, 0.6, 0))
  end
end

function on_sensor(sensor, visitor, entered)
  if sensor == goal and visitor == ball and entered and state.playing then
    state.playing = false
    state.score = state.score + 1
    room.set("score", state.score)
    room.set("banner", "Goal!")
    room.emit("goal", { score = state.score })
    room.after(2, "kick_off")
  end
end

function kick_off()
  state.playing = true
  room.set("banner", nil)
  ball:teleport(vec(0, 0.6, 0))
  for _, player in ipairs(room.players()) do
    player:respawn()
  end
end
