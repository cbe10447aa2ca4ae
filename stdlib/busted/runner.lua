-- A spec that starts with `require("busted.runner")()` needs no `--require busted`.

require("busted")

return function() end
