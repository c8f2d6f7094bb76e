-- The south yard: a beam that stuns, a pad that throws whoever stands on it, and a range in which
-- players face their aim and shoot at a moving target.
local gym = {}

local WALKER = { type = "character", jump_height = 1.25, max_push = 900 }
local SHOOTER = { type = "character", jump_height = 1.25, max_push = 900, facing = "aim" }
local STUN, KNOCK = 1.5, 4 -- s and m/s
local LAUNCH = 13 -- m/s
local SWING, SWING_PERIOD = 3, 4 -- m and s, of the target

local function is_over(body, name)
  local floor = room.body(name)
  local offset = body.position - floor.position
  return math.abs(offset.x) < floor.extras.half and math.abs(offset.z) < floor.extras.half
end

function gym.start()
  state.aiming, state.target_home = {}, room.body("Target").position
end

function gym.update()
  local aside = SWING * math.sin(2 * math.pi * room.time / SWING_PERIOD)
  room.body("Target"):move_to(state.target_home + vec(aside, 0, 0))
end

-- For a player who is on foot.
function gym.watch(player)
  local body = player.body
  if body.grounded and body.position.y < 1.2 and is_over(body, "Pad") then
    body:set_velocity(vec(body.velocity.x, LAUNCH, body.velocity.z))
  end
  local aims = is_over(body, "Range") or nil
  if aims ~= state.aiming[player] then
    state.aiming[player] = aims
    body:set_controller(aims and SHOOTER or WALKER)
  end
end

function gym.shoot(player)
  if not state.aiming[player] then return end
  local body, way = player.body, player.input.aim * 40
  local eyes = player:saw(body) + vec(0, body.crouching and 0 or 0.7, 0)
  local hit = room.cast_ray(eyes, way, { ignore = body, seen_by = player })
  room.send("beam", { from = body.id, to = hit and hit.point or eyes + way })
  if hit and hit.body.name == "Target" then
    player:set("hits", (player:get("hits") or 0) + 1)
    room.send("burst", { at = hit.point_now, radius = 0.5, colour = "#ffe866" })
  end
end

-- `away` points from `beam` to the other body.
function gym.touch(beam, body, away)
  if beam.name ~= "Sweeper" or body.controller ~= "character" or body.stunned then return end
  body:stun(STUN)
  body:add_force(vec(away.x, 0.6, away.z) * KNOCK, { mode = "velocity_change" })
end

function gym.forget(player)
  state.aiming[player] = nil
end

return gym
