--- Ready-made apparatus for the sand world: `local rigs = require("rigs")`.
--- `rigs.rhai` has the same functions.
local rigs = {}

--- Builds a stone floor and two walls around a rectangle, which stays open at the top.
---@param x0 integer
---@param y0 integer
---@param x1 integer
---@param y1 integer
function rigs.tank(x0, y0, x1, y1)
  rect(x0 - 1, y0, x1 + 1, y1 + 1, STONE)
  rect(x0, y0, x1, y1, AIR)
end

--- Builds a stone funnel, `depth` rows deep, over a hole two cells wide at `x`, `y`.
---@param x integer
---@param y integer
---@param depth integer
function rigs.funnel(x, y, depth)
  for row = 0, depth - 1 do
    -- Two rows up for each column out: steeper than a pile, so that it empties.
    local flare = row // 2
    put(x - 1 - flare, y - row, STONE)
    put(x + 2 + flare, y - row, STONE)
  end
end

--- Lays free blocks of one kind in a straight line, each facing from the first to the last.
---@param kind BlockKind
---@param bx0 integer
---@param by0 integer
---@param bx1 integer
---@param by1 integer
function rigs.line(kind, bx0, by0, bx1, by1)
  if bx0 ~= bx1 and by0 ~= by1 then
    error("a line of blocks runs along one row or one column", 2)
  end
  local dir = by1 < by0 and UP or by1 > by0 and DOWN or bx1 < bx0 and LEFT or RIGHT
  for bx = math.min(bx0, bx1), math.max(bx0, bx1) do
    for by = math.min(by0, by1), math.max(by0, by1) do
      place_block(kind, bx, by, { dir = dir, free = true })
    end
  end
end

--- Checks that the world comes to rest within `limit` ticks.
---@param limit integer
---@return integer? ticks how long it took
function rigs.settle(limit)
  return eventually("the world comes to rest", limit, function()
    return world.awake_chunks == 0
  end)
end

--- The rows between the highest and the lowest surface of some columns.
---@param x0 integer
---@param x1 integer
---@return integer
function rigs.unevenness(x0, x1)
  local highest, lowest = world.height, 0
  for x = x0, x1 do
    highest, lowest = math.min(highest, surface(x)), math.max(lowest, surface(x))
  end
  return lowest - highest
end

return rigs
