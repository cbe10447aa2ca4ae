-- tickwright: hide-frames
-- Runs busted's spec files. The other files here are its parts, and are loaded through `runtime`.

---@type busted.Runtime
local runtime = require("tickwright.specs")
return runtime.load("api")(runtime)
