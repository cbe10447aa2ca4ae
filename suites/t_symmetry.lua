-- No side is favoured and no place is special, although the world is computed in chunks.
local rigs = require("rigs")

for _, material in ipairs({ SAND, WATER, STEAM }) do
  test(material .. " drifts to neither side", function()
    local left, right = 0, 0
    for seed = 1, 20 do
      new_world({ seed = seed, width = 160, height = 80, ground = 80 })
      rect(70, 20, 89, 59, material)
      ticks(material == STEAM and 60 or 200)
      left = left + count(material, 0, 0, 79, 79)
      right = right + count(material, 80, 0, 159, 79)
    end
    check_near("half is on the left, over 20 seeds", left / (left + right), 0.5, 0.01)
  end)
end

test("a pile is the same wherever it is poured", function()
  -- Chunks are 64×16, so these piles lie across their borders in different ways.
  local function pile(x, ground)
    flat_world(240, 100, ground)
    for _ = 1, 100 do
      put(x, ground - 30, SAND)
      ticks(3)
    end
    rigs.settle(100)
    return dump(x - 12, ground - 12, x + 12, ground - 1)
  end

  local first = pile(30, 60)
  for _, place in ipairs({ { 62, 64 }, { 64, 66 }, { 66, 81 }, { 128, 97 } }) do
    check_eq("at " .. table.concat(place, ", "), pile(place[1], place[2]), first)
  end
end)
