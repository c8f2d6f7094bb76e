-- Fires once, as button 0 is pressed, and fails while button 1 is held.
return function(body, input, state)
  assert(not input:held(1), "jammed")
  state.shots = state.shots or 0
  if not input:pressed(0) then return end
  state.shots = state.shots + 1
  body:spawn("pellet", { position = body.position + vec(0, 2, 0), lifetime = 1 })
  body:effect("shot", { n = state.shots })
end
