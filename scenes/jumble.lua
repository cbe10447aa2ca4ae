-- Every material thrown together, with machines at work: a hard case for determinism.
-- It is wide and busy enough to be shared between eight threads.
local rigs = require("rigs")

flat_world(640, 384, 376)
rigs.line(BELT, 10, 60, 70, 60)
rigs.line(SCREW, 71, 59, 71, 30)
rigs.line(FURNACE, 90, 93, 100, 93)
place_block(PUMP, 130, 93, { free = true })
rigs.line(PIPE, 130, 92, 130, 50)

for _, material in ipairs({ SAND, WATER, OIL, ORE, COAL, METAL, STEAM }) do
  scatter(0, 0, 639, 375, material, 0.06)
end
for _, material in ipairs({ STONE, WOOD, ICE, CLAY, MAGMA, FIRE }) do
  scatter(0, 0, 639, 375, material, 0.005)
end
