-- How a runner moves. Their own client runs this too, so a dive answers at once.
local DIVE = 0 -- the scene's first button
local SPEED, LIFT = 9, 4 -- m/s, forwards and upwards
local DIVE_TIME = 0.9 -- s without control: diving crosses gaps, but is slower than running
local SLIDE = 22 -- m/s², by which a slide on the belly slows

local function dive(body, input)
  local stick = vec(input.x, 0, input.z)
  local way = stick:length() > 0.1 and stick:unit() or body.rotation * vec(0, 0, -1)
  body:set_velocity(way * SPEED + vec(0, LIFT, 0))
  body:effect("clip", { name = "dive", seconds = DIVE_TIME })
end

return function(body, input, state, dt)
  state.diving = math.max((state.diving or 0) - dt, 0)
  state.has_dived = state.has_dived and (state.diving > 0 or not body.grounded)
  if input:pressed(DIVE) and not (state.has_dived or body.stunned or body.params.frozen) then
    dive(body, input)
    state.diving, state.has_dived = DIVE_TIME, true
  end

  if state.diving == 0 and not body.params.frozen then return body:drive() end
  input.x, input.z = 0, 0
  input:set("jump", false)
  body:drive { acceleration = SLIDE }
end
