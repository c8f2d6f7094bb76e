-- What knocks runners over: any body whose extras give a `knock` in m/s, and a `stun` in s.
local hazards = {}

local SNOWBALL_TICKS = 50

-- `away` points from the hazard to the other body.
function hazards.touch(hazard, body, point, away)
  local knock = hazard.extras.knock
  if not knock or not body.owner or body.stunned then return end
  body:stun(hazard.extras.stun)
  body:add_force(vec(away.x, 0.6, away.z) * knock, { mode = "velocity_change" })
  room.send("burst", { at = point, radius = 0.6, colour = "#ffe866" })
end

function hazards.melt(body)
  if body.name ~= "snowball" then return end
  room.send("burst", { at = body.position, radius = 2, colour = "white" })
  body:remove()
end

function hazards.clear()
  for _, ball in ipairs(room.bodies("snowball")) do ball:remove() end
end

function hazards.update()
  if room.tick % SNOWBALL_TICKS ~= 0 then return end
  for _, chute in ipairs(room.markers("chute")) do
    local aside = chute.extras.width * (2 * math.random() - 1)
    local velocity = vec(4 * math.random() - 2, 0, 5)
    room.spawn("snowball", { position = chute.position + vec(aside, 0, 0), velocity = velocity })
  end
end

return hazards
