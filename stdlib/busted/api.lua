-- The globals that a spec sees, and the modules that it may require.

---@type busted.Runtime
local runtime = ...
local G, error, rawset = _G, error, rawset

local parts = {}

function runtime.part(name)
  parts[name] = parts[name] or runtime.load(name)(runtime)
  return parts[name]
end

function runtime.fail(...) runtime.part("failure")(...) end

---Each file starts afresh and most use few of these, so they are loaded on first use. For each
---name: its part, and whether it is a field of what that returns.
---@type table<string, [string, boolean]>
local LAZY = {
  assert = { "assert", true },
  spy = { "doubles", true },
  stub = { "doubles", true },
  mock = { "doubles", true },
  match = { "match", false },
}

local function load(name)
  local part = runtime.part(LAZY[name][1])
  return LAZY[name][2] and part[name] or part
end

local globals = setmetatable({}, {
  __index = function(known, name)
    if not LAZY[name] then return G[name] end
    rawset(known, name, load(name))
    return known[name]
  end,
})
local exported = runtime.part("blocks")(globals)

local function load_module(name)
  if name == "say" then return runtime.part("extend").say end
  if name == "luassert.util" then return runtime.part("values") end
  return load(name:match("%.(.*)") or "assert")
end

for _, name in ipairs({
  "luassert", "luassert.assert", "luassert.spy", "luassert.stub", "luassert.mock", "luassert.match",
  "luassert.util", "say",
}) do
  package.preload[name] = load_module
end

-- Code under test may expect the command line that the stock interpreter gives it.
rawset(G, "arg", rawget(G, "arg") or { [0] = "busted" })

-- Where busted looks for the code under test.
package.path = "./src/?.lua;./src/?/?.lua;./src/?/init.lua;" .. package.path

return setmetatable({}, {
  __index = function(_, name)
    local found = exported[name] or (LAZY[name] and globals[name])
    return found or error("`busted." .. tostring(name) .. "` is not supported", 2)
  end,
})
