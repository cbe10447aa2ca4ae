-- A factory that never stops: a hopper, a sorting belt, a smelter and a cascade.
require("workloads").factory()
