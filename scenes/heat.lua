-- A sea on top of magma, each a quarter of the world.
-- Set `vars.width` and `vars.height` for another size.
local width, height = vars.width or 2048, vars.height or 1024

flat_world(width, height, height - 4)
rect(0, height * 3 // 4, width - 1, height - 5, MAGMA)
rect(0, height // 2, width - 1, height * 3 // 4 - 1, WATER)
