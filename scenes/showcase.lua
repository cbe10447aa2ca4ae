-- A working mine: the picture in the README.
flat_world(288, 162, 84)

local function build(kind, bx, by, dir)
  place_block(kind, bx, by, { dir = dir, free = true })
end

--- An ellipse with a ragged outline, from row `top` down.
local function blob(x, y, wide, tall, material, top)
  for row = math.max(y - tall, top or 0), math.min(y + tall, world.height - 1) do
    local reach = math.floor(wide * math.sqrt(1 - ((row - y) / (tall + 1)) ^ 2))
    local sway = math.abs((row + x) % 14 - 7) // 2
    local left, right = math.max(x - reach + sway, 0), math.min(x + reach + sway, world.width - 1)
    rect(left, row, right, row, material)
  end
end

local function fir(x, height)
  local top = 84 - height
  rect(x, top, x, 83, WOOD)
  for y = top + 1, 83 - height // 4, 3 do
    for out = 1, 1 + (y - top) // 3 do
      put(x - out, y + out // 2, WOOD)
      put(x + out, y + out // 2, WOOD)
    end
  end
end

-- The land: a wood, a pond, seams, a flooded cave and a magma chamber.
fir(12, 30)
fir(27, 21)
fir(281, 24)
blob(66, 84, 32, 19, CLAY, 84)
blob(66, 84, 27, 15, WATER, 84)
for _, seam in ipairs {
  { 18, 108, 11, 4, COAL }, { 128, 150, 14, 4, ORE }, { 250, 100, 15, 4, ORE },
  { 208, 104, 9, 3, COAL }, { 112, 100, 8, 3, ORE }, { 14, 152, 10, 4, ORE },
} do
  blob(table.unpack(seam))
end
blob(226, 146, 56, 24, BASALT, 134)
for _, cave in ipairs {
  { 58, 132, 38, 16 }, { 92, 126, 28, 11 }, { 140, 124, 36, 12 },
  { 186, 128, 24, 9 }, { 228, 136, 42, 19 },
} do
  blob(cave[1], cave[2], cave[3], cave[4], AIR)
end
blob(58, 132, 38, 16, WATER, 139)


-- The mine: a screw lifts what the bot digs to a belt, and a filter drops the ore on a furnace.
rect(144, 84, 163, 116, AIR)
for by = 13, 32 do build(SCREW, 38, by, UP) end
build(SCREW, 38, 12, RIGHT)
for bx = 39, 58 do
  if bx == 47 then
    place_block(FILTER, bx, 15, { dir = RIGHT, material = ORE, free = true })
  else
    build(BELT, bx, 15, RIGHT)
  end
end
for by = 16, 20 do
  build(WALL, 42, by)
  build(WALL, 53, by)
end
for bx = 45, 49 do build(FURNACE, bx, 20) end
for _, lamp in ipairs { { 14, 30 }, { 31, 29 }, { 45, 31 }, { 43, 16 } } do
  build(LAMP, lamp[1], lamp[2])
end

-- A pump lifts the pond over its bank, to fall back in.
build(PUMP, 19, 23, UP)
for by = 18, 22 do build(PIPE, 19, by, UP) end
for bx = 15, 19 do build(PIPE, bx, 17, LEFT) end
build(PIPE, 14, 17, DOWN)

for _ = 1, 28 do
  rect(146, 126, 151, 133, SAND)
  scatter(146, 126, 151, 133, ORE, 0.3)
  ticks(12)
end

bot.x, bot.y, bot.tool = 112, 52, "blow"
bot.bag = { sand = 900, ore = 140 }
pointer(126, 72)

hold("use", 40)
rect(144, 122, 151, 133, SAND)
scatter(144, 122, 151, 133, ORE, 0.3)
ticks(40)

-- Last, so that the magma has not set yet and the beacon has only just caught.
blob(228, 136, 42, 19, MAGMA, 143)
rect(262, 80, 271, 83, COAL)
set_temp(262, 80, 271, 83, 900)
ticks(8)
pointer(126, 70)
press("use")
ticks(5)
