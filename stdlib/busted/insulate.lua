-- What `insulate` undoes: changes to `_G` and to the list of loaded modules.

---@type busted.Runtime
local runtime = ...
local G, loaded, next, rawset = _G, package.loaded, runtime.next, rawset
local get_metatable, set_metatable = debug.getmetatable, debug.setmetatable

local function refill(t, contents)
  for key in next, t do rawset(t, key, contents[key]) end
  for key, value in next, contents do rawset(t, key, value) end
  return t
end

---@return fun() restore Puts back how things are now.
return function()
  local globals, modules, metatable = refill({}, G), refill({}, loaded), get_metatable(G)
  return function()
    set_metatable(G, metatable)
    refill(G, globals)
    refill(loaded, modules)
  end
end
