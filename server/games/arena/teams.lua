-- Who is on which side. The scene names each base after its team.
local teams = {}

teams.colours = { Red = "#f0483e", Blue = "#2f8bff" }
teams.rival = { Red = "Blue", Blue = "Red" }

function teams.paint_bases()
  for team, colour in pairs(teams.colours) do
    for _, body in ipairs(room.bodies(team)) do body:set("colour", colour) end
  end
end

-- Gives the team's people, and its bots.
function teams.members(team)
  local people, bots = {}, {}
  for _, player in ipairs(room.players()) do
    if player.team == team then table.insert(player.bot and bots or people, player) end
  end
  return people, bots
end

-- A person goes where there are fewer people, since a bot will make way.
function teams.assign(player)
  local function weight(team)
    local people, bots = teams.members(team)
    return #people * (player.bot and 1 or 100) + #bots
  end
  player:set_team(weight("Red") < weight("Blue") and "Red" or "Blue")
end

return teams
