-- A sea on top of magma, each a quarter of the world.
-- Set `vars.width` and `vars.height` for another size.
require("workloads").heat()
