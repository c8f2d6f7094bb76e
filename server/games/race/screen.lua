-- What the viewer writes on the screen.
local screen = {}

local ENDINGS = { "st", "nd", "rd" }
local TELL = 2.5 -- s

state.banners = {} -- when each goes, by its player or else by "room"

function screen.name_of(player)
  return player.name ~= "" and player.name or "Player " .. player.id
end

function screen.ordinal(place)
  return place .. (ENDINGS[place] or "th")
end

function screen.show_places(runners, ahead)
  for i, player in ipairs(runners) do player:set("place", screen.ordinal(ahead + i), "owner") end
end

function screen.score(label, value)
  room.set("score", { [label] = value })
end

function screen.announce(text, seconds)
  room.set("banner", text)
  state.banners.room = room.time + seconds
end

function screen.tell(player, text)
  player:set("banner", text, "owner")
  state.banners[player] = room.time + TELL
end

function screen.update()
  for whose, time in pairs(state.banners) do
    if room.time >= time then
      state.banners[whose] = nil
      if whose == "room" then room.set("banner", nil) elseif whose.exists then whose:set("banner", nil) end
    end
  end
end

return screen
