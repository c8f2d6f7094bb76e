-- Button 0 fires once, button 1 fails, and button 2 tells the bits of this machine's arithmetic.
local function digest()
  local sum = 0
  for i = 1, 30 do
    local x = math.random() * i
    for _, value in ipairs {
      math.sin(x), math.tan(x), math.atan(x, 3), math.exp(x), math.log(x), math.log(x, 2),
      math.log(x, 10), x ^ 1.7, x % 0.3, tonumber(("%.9g"):format(x)), tonumber(("%a"):format(x)),
    } do
      sum = sum * 31 + math.floor(value % 1 * 2 ^ 62) + math.floor(value)
    end
  end
  return ("%x"):format(sum)
end

return function(body, input, state)
  assert(not input:held(1), "jammed")
  if input:pressed(2) then body:effect("digest", digest()) end
  state.shots = state.shots or 0
  if not input:pressed(0) then return end
  state.shots = state.shots + 1
  body:spawn("pellet", { position = body.position + vec(0, 2, 0), lifetime = 1 })
  body:effect("shot", { n = state.shots })
end
