-- Rockets burst where they hit.
function on_contact(a, b, contact)
  for _, rocket in ipairs { a, b } do
    if contact.began and rocket.exists and rocket.spawned_by then
      room.blast { centre = contact.point, radius = 3, impulse = 300 }
      room.send("burst", { at = contact.point, radius = 3 })
      rocket:remove()
    end
  end
end
