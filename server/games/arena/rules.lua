-- Red against Blue, with rifles, rockets, a car and a boat each. Bots keep the teams even.
--
-- The room's params: `size`, the number up to which bots are added; and `kills` and `seconds`, either
-- of which ends the match.
local bots = require "bots"
local combat = require "combat"
local items = require "items"
local match = require "match"
local soldiers = require "soldiers"
local teams = require "teams"
local vehicles = require "vehicles"

function on_start()
  teams.paint_bases()
  items.place()
  vehicles.place()
  match.open()
  room.every(0.5, "look_after")
end

function on_join(player)
  match.begin()
  if player.spectator then return end
  teams.assign(player)
  soldiers.enlist(player)
end

function on_leave(player, closing)
  if closing then return end
  soldiers.forget(player)
  bots.forget(player)
end

function on_tick()
  soldiers.bring_back()
  for _, player in ipairs(room.players()) do
    if soldiers.is_alive(player) then
      vehicles.use(player)
      -- Each thinks ten times a second, and not all in the same tick.
      if player.bot and (room.tick + player.id) % 6 == 0 then bots.think(player) end
    end
  end
end

function on_effect(body, name, data)
  if name == "beam" then combat.shoot(body.owner, data.eyes) end
end

function on_spawn(rocket, by)
  rocket.extras.shooter = by.owner
end

function on_contact(a, b, contact)
  if not contact.began then return end
  for _, pair in ipairs { { a, b }, { b, a } } do
    local body, other = pair[1], pair[2]
    if body.exists and body.name == "rocket" then
      combat.rocket_hit(body)
    elseif body.exists and other.exists and body.name == "car" then
      vehicles.ram(body, other)
    end
  end
end

function on_sensor(sensor, visitor, entered)
  if entered and sensor.exists and visitor.exists and visitor.owner then items.pick_up(sensor, visitor.owner) end
end

function look_after()
  if match.is_on() then bots.even_teams() end
  items.restock()
  vehicles.recover()
  match.update()
end
