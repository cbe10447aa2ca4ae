-- The top half of the world is half sand, about to fall.
-- Set `vars.width` and `vars.height` for another size.
local width, height = vars.width or 2048, vars.height or 1024

flat_world(width, height, height - 4)
scatter(0, 0, width - 1, height // 2 - 1, SAND, 0.5)
