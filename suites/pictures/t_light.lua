-- Light comes from the sky, lamps, fire and magma, and rock stops it.
local portraits = require "portraits"

--- Two caves under a strip of sky, with a wall of rock between them.
before_each(function()
  flat_world(192, 144, 24)
  rect(16, 60, 119, 119, AIR)
  rect(124, 60, 175, 119, AIR)
end)

--- The colour of the cell at a place, as a table of `r`, `g` and `b`.
local function colour(x, y, light)
  local options = { freeze = true, viewport = "1x1", zoom = 1, camera = { x = x, y = y } }
  options.light = light
  return shot(options):pixel(0, 0)
end

--- Checks that what `kindle` places lights the left cave and leaves the right one dark.
local function check_lights_one_cave(kindle)
  local near, beyond = colour(112, 100), colour(128, 100)
  kindle()
  check("it lights its own cave", colour(112, 100).r > near.r + 15)
  check_eq("the cave beyond the rock stays dark", colour(128, 100), beyond)
end

test("a lamp", function()
  check_lights_one_cave(function() place_block(LAMP, 26, 27, { free = true }) end)
  rect(84, 96, 91, 119, STONE)
  rect(108, 116, 119, 119, SAND)
  portraits("lamp", { x = 106, y = 112 })
end)

test("a fire", function()
  check_lights_one_cave(function()
    for row = 0, 9 do rect(104 - row // 2, 107 + row, 105 + row // 2, 107 + row, FIRE) end
  end)
  rect(96, 117, 113, 119, WOOD)
  portraits("fire", { x = 106, y = 112 })
end)

test("magma", function()
  check_lights_one_cave(function() rect(40, 110, 119, 119, MAGMA) end)
  rect(96, 104, 103, 119, BASALT)
  set_temp(96, 110, 103, 119, 600)
  portraits("magma", { x = 108, y = 110 })
end)

test("daylight down a shaft", function()
  check_lights_one_cave(function() rect(92, 24, 107, 59, AIR) end)
  rect(16, 108, 119, 119, WATER)
  portraits("daylight", { x = 108, y = 104 })
end)

test("a sealed room on the surface is dark", function()
  local outdoors = colour(50, 14)
  rect(36, 4, 63, 23, STONE)
  rect(37, 5, 62, 22, AIR)
  check("one cell of stone shuts out the sky", colour(50, 14).b < outdoors.b / 3)
end)

test("with light off", function()
  local unlit = colour(112, 100, false)
  check("caves are plain to see", unlit.r > colour(112, 100).r)
  place_block(LAMP, 26, 27, { free = true })
  check_eq("a lamp changes nothing", colour(112, 100, false), unlit)
end)
