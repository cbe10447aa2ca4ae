-- The top half of the world is half sand, about to fall.
-- Set `vars.width` and `vars.height` for another size.
require("workloads").avalanche()
