-- The left third of the world is water, and the dam has just gone.
-- Set `vars.width` and `vars.height` for another size.
local width, height = vars.width or 2048, vars.height or 1024

flat_world(width, height, height - 4)
rect(0, 0, width // 3 - 1, height - 5, WATER)
