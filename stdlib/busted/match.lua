-- `match`: values that stand for any argument of some sort, in `called_with` and `on_call_with`.

---@type busted.Runtime
local runtime = ...
local pack, setmetatable, tonumber, type = table.pack, setmetatable, tonumber, type
local values = runtime.part("values")
local expect = values.expect

---@class busted.Matcher
---@field name string
---@field mod boolean
---@field callback fun(value: any): boolean
---@field arguments busted.Packed
---@overload fun(value: any): boolean

local Matcher = {}
values.kinds[Matcher] = "matcher"

function Matcher:__call(value) return self.callback(value) == self.mod end

function Matcher:__tostring()
  if self.name == "_" then return "match._" end
  local shown = {}
  for i = 1, self.arguments.n do shown[i] = runtime.show(self.arguments[i]) end
  return ("match.%s%s(%s)"):format(self.mod and "is_" or "is_not_", self.name, table.concat(shown, ", "))
end

local match = {}

---@return boolean
function match.is_matcher(value) return getmetatable(value) == Matcher end

---Each makes a test from the matcher's arguments.
---@type table<string, fun(state: busted.State, arguments: busted.Packed): fun(value: any): boolean>
local makers = {}
runtime.matchers = makers

for name, predicate in runtime.next, runtime.part("assert").predicates() do
  makers[name] = function() return predicate end
end

---@param arguments busted.Packed
---@param name string
local function first(arguments, name)
  expect(arguments.n > 0, 1, name, "a value")
  return arguments[1]
end

function makers.equal(_, arguments)
  local wanted = first(arguments, "equal")
  return function(value) return value == wanted end
end

function makers.same(_, arguments)
  local wanted = first(arguments, "same")
  return function(value) return values.deepcompare(value, wanted, true) end
end

function makers.ref(state, arguments)
  local OBJECTS = { table = true, ["function"] = true, thread = true, userdata = true }
  expect(OBJECTS[type(arguments[1])], 1, "ref", "object", arguments[1])
  return makers.equal(state, arguments)
end

function makers.near(_, arguments)
  local wanted = expect(tonumber(arguments[1]), 1, "near", "number", arguments[1])
  local within = expect(tonumber(arguments[2]), 2, "near", "number", arguments[2])
  return function(value)
    local number = tonumber(value)
    return number ~= nil and wanted - within <= number and number <= wanted + within
  end
end

function makers.matches(_, arguments)
  local pattern, init, plain = arguments[1], arguments[2], arguments[3]
  expect(type(pattern) == "string", 1, "matches", "string", pattern)
  expect(init == nil or tonumber(init), 2, "matches", "number", init)
  return function(value)
    local text = values.text(value)
    return text ~= nil and text:find(pattern, init, plain) ~= nil
  end
end

function makers.unique(_, arguments)
  return function(list) return values.duplicate(list, arguments[1]) == nil end
end

makers.equals, makers.match = makers.equal, makers.matches

---@param name string
---@param decisive boolean The answer of one matcher that settles the whole.
---@param verdict boolean What it settles it as.
local function combine(name, decisive, verdict)
  makers[name] = function(_, matchers)
    for i = 1, math.max(matchers.n, 1) do expect(match.is_matcher(matchers[i]), i, name, "matcher", matchers[i]) end
    return function(value)
      for i = 1, matchers.n do
        if matchers[i](value) == decisive then return verdict end
      end
      return not verdict
    end
  end
end

combine("any_of", true, true)
combine("none_of", true, false)
combine("all_of", false, false)

match._ = setmetatable({ name = "_", mod = true, callback = function() return true end }, Matcher)

---@param plan busted.Plan
---@param state busted.State
---@return busted.Matcher
local function finish(plan, state, ...)
  local arguments = pack(...)
  local callback = plan.action({ mod = state.mod }, arguments, 1)
  return setmetatable({ name = plan.name, mod = state.mod, callback = callback, arguments = arguments }, Matcher)
end

runtime.part("chain").grow(match, "matcher", makers, finish)
return match
