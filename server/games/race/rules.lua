-- Sixteen runners, three rounds, one crown. Bots take the seats that people leave free.
--
-- The room's params: `wait`, the seconds in the lobby; `size`, the number up to which bots are added;
-- and `rounds`, a list of the levels to play.
local bots = require "bots"
local course = require "course"
local hazards = require "hazards"
local match = require "match"
local screen = require "screen"
local spectators = require "spectators"
local tiles = require "tiles"

function on_start()
  match.open()
  room.every(0.05, "steer_bots")
end

function on_join(player)
  match.join(player)
end

function on_leave(player, closing)
  if not closing then match.leave(player) end
end

function on_tick()
  match.replace_lost_bodies()
  if state.phase == "running" then
    course.update()
    hazards.update()
    tiles.update()
  end
  match.update()
  spectators.update()
  screen.update()
end

function on_contact(a, b, contact)
  if not (contact.began and a.exists and b.exists) then return end
  hazards.touch(a, b, contact.point, contact.normal)
  hazards.touch(b, a, contact.point, -contact.normal)
end

function on_sensor(sensor, visitor, entered)
  if entered and visitor.exists then hazards.melt(visitor) end
end

function on_fall(body)
  if body.owner then match.fall(body.owner) end
end

function steer_bots()
  for _, player in ipairs(room.players()) do
    if player.bot and player.body then bots.steer(player) end
  end
end
