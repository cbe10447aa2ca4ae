-- The avalanche, once every grain is at rest.
require("workloads").settled()
