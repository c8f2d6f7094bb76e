-- Rockets burst where they hit, and everyone gets another one each second.
function on_start() room.every(1, "resupply") end

function resupply()
  for _, player in ipairs(room.players()) do
    local rockets = player.body and player.body.state.rockets
    if rockets and rockets < 5 then player.body:set_state { rockets = rockets + 1 } end
  end
end

function on_contact(a, b, contact)
  for _, rocket in ipairs { a, b } do
    if contact.began and rocket.exists and rocket.spawned_by then
      room.blast { centre = contact.point, radius = 3, impulse = 300 }
      room.send("burst", { at = contact.point, radius = 3 })
      rocket:remove()
    end
  end
end
