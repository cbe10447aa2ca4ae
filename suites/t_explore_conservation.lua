-- Whatever is heaped up and built, and however the bot meddles, nothing is made or lost.

local WIDTH, HEIGHT = 64, 48
-- These neither burn, melt nor freeze at room temperature.
local INERT = { SAND, WATER, OIL, COAL, ORE, METAL, CLAY, STONE }
local MACHINES = { WALL, BELT, SCREW, PIPE, PUMP, FILTER }
local DIRECTIONS = { LEFT, RIGHT, UP, DOWN }
local TOOLS = { "vacuum", "blow", "drill", "build" }

local function pick(list) return list[random(1, #list)] end

local function heap_up(materials)
  flat_world(WIDTH, HEIGHT, 40)
  for _ = 1, random(1, 8) do
    local x, y = random(0, WIDTH - 16), random(0, HEIGHT - 16)
    rect(x, y, x + random(0, 15), y + random(0, 15), pick(materials))
  end
end

local function totals()
  local all = {}
  for _, material in ipairs(INERT) do all[material] = total(material) end
  return all
end

local MOVES = {
  function() ticks(random(1, 12)) end,
  function()
    local kind = pick(MACHINES)
    local options = { dir = pick(DIRECTIONS), free = true, material = kind == FILTER and pick(INERT) or nil }
    -- Many are refused, and a refusal must lose nothing either.
    pcall(place_block, kind, random(0, 15), random(4, 11), options)
  end,
  function() pcall(remove_block, random(0, 15), random(4, 11)) end,
  function() undo() end,
  function() hold(pick({ "left", "right", "up", "down" }), random(1, 6)) end,
  function()
    hold(pick(TOOLS), 1)
    pointer(random(0, WIDTH - 1), random(0, HEIGHT - 1))
    hold("use", random(1, 6))
  end,
}

explore("matter is conserved", 25, function()
  heap_up(INERT)
  local before = totals()
  for _ = 1, random(1, 40) do pick(MOVES)() end
  check_eq("there is as much of each material", totals(), before)
end)

explore("heat is conserved where nothing burns", 20, function()
  heap_up({ SAND, WATER, ICE, STEAM, MAGMA, ORE, STONE })
  local x, y = random(0, WIDTH - 8), random(0, HEIGHT - 8)
  set_temp(x, y, x + 7, y + 7, random(-200, 3000))
  local before = world.heat
  always("it only moves about", random(1, 60), function() return world.heat == before end)
end)
