-- What shots and explosions do to soldiers, crates and barrels.
local soldiers = require "soldiers"

local combat = {}

local RANGE = 120 -- m
local BODY_SHOT, HEAD_SHOT, BLAST = 15, 28, 115
local BLAST_RADIUS, BLAST_SPEED = 4.5, 11 -- m and m/s
local SPLINTERS, SPLINTER_TIME = 6, 3

local function splinter(position)
  room.send("burst", { at = position, radius = 0.9, colour = "#c98f4e" })
  for _ = 1, SPLINTERS do
    local way = vec(math.random() - 0.5, 0.6 * math.random(), math.random() - 0.5)
    local piece = room.spawn("splinter", {
      position = position + way * 0.8, velocity = way * 10, angular_velocity = way:cross({ 0, 25, 0 }),
    })
    room.after(SPLINTER_TIME, "sweep_up", piece)
  end
end

function sweep_up(piece)
  if piece.exists then piece:remove() end
end

function combat.damage(body, amount, attacker, weapon)
  if body.owner and body == body.owner.body then
    return soldiers.hurt(body.owner, body.owner == attacker and amount / 2 or amount, attacker, weapon)
  end
  if not body.extras.strength then return end
  body.extras.strength = body.extras.strength - amount
  if body.extras.strength > 0 then return end
  local position, name = body.position, body.name
  body:remove()
  if name == "barrel" then combat.explode(position, attacker, "barrel") else splinter(position) end
end

function combat.explode(centre, attacker, weapon)
  room.send("burst", { at = centre, radius = 0.7 * BLAST_RADIUS })
  for _, body in ipairs(room.overlap(BLAST_RADIUS, centre, { mask = { 1, 2 } })) do
    -- A barrel that has gone off may have taken it already.
    local gap = body.exists and body.position - centre
    if gap and gap:length() < BLAST_RADIUS and not room.cast_ray(centre, gap, { mask = { 0 } }) then
      combat.damage(body, BLAST * (1 - gap:length() / BLAST_RADIUS), attacker, weapon)
    end
  end
  -- From a little below, so that it lifts them off their feet.
  room.blast {
    centre = centre - vec(0, 0.8, 0), radius = BLAST_RADIUS, impulse = BLAST_SPEED, falloff = true,
    mode = "velocity_change", mask = { 1, 2, 4 },
  }
end

function combat.rocket_hit(rocket)
  local centre, shooter = rocket.position, rocket.extras.shooter
  rocket:remove()
  combat.explode(centre, shooter and shooter.exists and shooter or nil, "rocket")
end

-- Judges a shot as the shooter saw it. Gives the point at which it ends.
function combat.shoot(shooter, eyes)
  local aim = shooter.input.aim
  local hit = room.cast_ray(eyes, aim * RANGE, {
    ignore = { shooter.body, shooter.vehicle }, mask = { 0, 1, 2, 3 }, seen_by = shooter,
  })
  if not hit then return eyes + aim * RANGE end
  local body = hit.body
  if body.type == "dynamic" and not body.controller then body:add_impulse(aim * 50, { point = hit.point_now }) end
  local is_head = body.controller and hit.point_now.y > body.position.y + 0.45
  combat.damage(body, is_head and HEAD_SHOT or BODY_SHOT, shooter, is_head and "head shot" or "rifle")
  return hit.point
end

return combat
