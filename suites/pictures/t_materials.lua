-- Every material, placed and never ticked, so that only the renderer can change these pictures.
local portraits = require "portraits"

flat_world(192, 144, 112)

for n, powder in ipairs { SAND, COAL, ORE, METAL } do
  local middle = n * 30 - 12
  for row = 0, 12 do rect(middle - row, 99 + row, middle + row, 99 + row, powder) end
end
for n, solid in ipairs { STONE, BASALT, CLAY, WOOD, ICE } do
  rect(n * 36 - 26, 14, n * 36 + 1, 33, solid)
end
for n, liquid in ipairs { WATER, OIL, MAGMA } do
  rect(n * 62 - 56, 118, n * 62 - 3, 121, AIR)
  rect(n * 62 - 56, 122, n * 62 - 3, 139, liquid)
end
rect(128, 96, 151, 111, FIRE)
rect(160, 96, 183, 111, STEAM)

-- A sampler for the close-ups: each material in a patch of 6x7 cells, and grains on their own.
local all = {
  FIRE, STEAM, OIL, WATER, MAGMA,
  COAL, SAND, ORE, METAL, ICE,
  WOOD, CLAY, BASALT, STONE,
}
for n, material in ipairs(all) do
  local x, y = 81 + (n - 1) % 5 * 6, 55 + (n - 1) // 5 * 7
  rect(x, y, x + 5, y + 6, material)
end
put(107, 71, SAND)
put(109, 74, WATER)

portraits("materials", { x = 96, y = 65 })
