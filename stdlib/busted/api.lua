-- The globals that a spec sees, and the modules that it may require.

---@type busted.Runtime
local runtime = ...
local G, error, rawset = _G, error, rawset

local parts = {}

function runtime.part(name)
  parts[name] = parts[name] or runtime.load(name)(runtime)
  return parts[name]
end

---Most specs use few of these, and each file starts afresh, so they are loaded on first use.
---@type table<string, fun(): any>
local LAZY = {
  assert = function() return runtime.part("assert").assert end,
  spy = function() return runtime.part("doubles").spy end,
  stub = function() return runtime.part("doubles").stub end,
  mock = function() return runtime.part("doubles").mock end,
  match = function() return runtime.part("match") end,
}

local globals = setmetatable({}, {
  __index = function(known, name)
    if not LAZY[name] then return G[name] end
    rawset(known, name, LAZY[name]())
    return known[name]
  end,
})
local exported = runtime.part("blocks")(globals)

---@type table<string, fun(): any>
local MODULES = {
  ["luassert"] = LAZY.assert,
  ["luassert.assert"] = LAZY.assert,
  ["luassert.spy"] = LAZY.spy,
  ["luassert.stub"] = LAZY.stub,
  ["luassert.mock"] = LAZY.mock,
  ["luassert.match"] = LAZY.match,
  ["luassert.util"] = function() return runtime.part("values") end,
  ["say"] = function() return runtime.part("extend").say end,
}
for name, load in runtime.next, MODULES do package.preload[name] = load end

-- Where busted looks for the code under test.
package.path = "./src/?.lua;./src/?/?.lua;./src/?/init.lua;" .. package.path

return setmetatable({}, {
  __index = function(_, name)
    local found = exported[name] or (LAZY[name] and globals[name])
    return found or error("`busted." .. tostring(name) .. "` is not supported", 2)
  end,
})
