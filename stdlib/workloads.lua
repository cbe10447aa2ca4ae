--- The scenes that `runtime perf` times when it is given none. They are in a module so that the
--- binary has them in any folder; the files of the same names in `scenes/` call it.
local rigs = require("rigs")

local workloads = {}

--- A flat world of `vars.width` by `vars.height` cells, or else 2048 by 1024.
---@return integer width, integer height
local function large_world()
  local width, height = vars.width or 2048, vars.height or 1024
  flat_world(width, height, height - 4)
  return width, height
end

--- The top half of the world is half sand, about to fall.
function workloads.avalanche()
  local width, height = large_world()
  scatter(0, 0, width - 1, height // 2 - 1, SAND, 0.5)
end

--- The avalanche, once every grain is at rest.
function workloads.settled()
  workloads.avalanche()
  while world.awake_chunks > 0 do ticks(50) end
end

--- The left third of the world is water, and the dam has just gone.
function workloads.dam()
  local width, height = large_world()
  rect(0, 0, width // 3 - 1, height - 5, WATER)
end

--- A sea on top of magma, each a quarter of the world.
function workloads.heat()
  local width, height = large_world()
  rect(0, height * 3 // 4, width - 1, height - 5, MAGMA)
  rect(0, height // 2, width - 1, height * 3 // 4 - 1, WATER)
end

--- A factory that never stops. On the left, a filter takes the sand out of a hopper's mix and a
--- screw returns it, while the ore rides on to a furnace. On the right, a pump feeds a cascade.
function workloads.factory()
  flat_world(384, 216, 200)

  -- The hopper, and the belt that sorts its mix.
  rigs.funnel(38, 100, 52)
  for row = 0, 43 do
    rect(38 - row // 2, 100 - row, 39 + row // 2, 100 - row, SAND)
    scatter(38 - row // 2, 100 - row, 39 + row // 2, 100 - row, ORE, 0.4)
  end
  rigs.line(BELT, 6, 28, 19, 28)
  place_block(FILTER, 20, 28, { dir = RIGHT, material = SAND, free = true })
  rigs.line(BELT, 21, 28, 34, 28)

  -- The sand's way back.
  rigs.line(BELT, 24, 46, 2, 46)
  rigs.line(SCREW, 1, 45, 1, 9)
  rigs.line(SCREW, 1, 8, 8, 8)

  -- The smelter.
  rigs.line(FURNACE, 28, 40, 42, 40)
  rigs.line(WALL, 27, 40, 27, 37)
  rigs.line(WALL, 43, 40, 43, 37)

  -- The cascade.
  rigs.tank(212, 168, 359, 198)
  rect(212, 176, 359, 198, WATER)
  place_block(PUMP, 55, 48, { free = true })
  rigs.line(PIPE, 55, 47, 55, 19)
  rigs.line(PIPE, 55, 18, 62, 18)
  for step = 0, 2 do
    rigs.tank(244 + step * 26, 92 + step * 24, 275 + step * 26, 99 + step * 24)
    rect(243 + step * 26, 86 + step * 24, 243 + step * 26, 91 + step * 24, STONE)
  end

  for _, bx in ipairs({ 12, 30, 48, 90 }) do place_block(LAMP, bx, 33, { free = true }) end
end

return workloads
