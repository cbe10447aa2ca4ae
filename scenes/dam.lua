-- The left third of the world is water, and the dam has just gone.
-- Set `vars.width` and `vars.height` for another size.
require("workloads").dam()
