-- `assert`: a function as in stock Lua, and the start of every chain of assertions.

---@type busted.Runtime
local runtime = ...
local error, select, passed, unpack = error, select, runtime.passed, table.unpack

---An assertion raises its own failure. It may give what the call is to return.
---@alias busted.Assertion fun(state: busted.State, ...): busted.Packed?

local function fail(...) runtime.part("failure")(...) end

---@type table<string, busted.Assertion>
local assertions = {}

---How many arguments an assertion cannot do without.
local NEEDS = { equal = 2, equals = 2, same = 2, truthy = 1, falsy = 1 }

function assertions.equal(state, want, got, message)
  if (want == got) == state.mod then return end
  local why = { labels = { { 1, state.mod and "want" or "unwanted", want }, { 2, "got", got } } }
  if state.mod and type(want) == "table" and type(got) == "table" then
    why.notes = { "`equal` asks for the very same table; `same` compares contents" }
  end
  why.differ = state.mod and { got = got, want = want } or nil
  fail(state, message, "the values %sto be equal", why)
end

function assertions.same(state, want, got, message)
  local holds = want == got
  if type(want) == "table" and type(got) == "table" then
    holds = runtime.part("values").deepcompare(want, got, true)
  end
  if holds == state.mod then return end
  fail(state, message, "the values %sto be the same", {
    labels = { { 1, state.mod and "want" or "unwanted", want }, { 2, "got", got } },
    differ = state.mod and { got = got, want = want } or nil,
  })
end

assertions.equals = assertions.equal

---Tests of one value, by the names that both assertions and matchers give them.
---@type table<string, fun(value: any): boolean>
local predicates = {
  ["true"] = function(value) return value == true end,
  ["false"] = function(value) return value == false end,
  truthy = function(value) return not not value end,
  falsy = function(value) return not value end,
}
local TYPES = { "nil", "boolean", "number", "string", "table", "function", "userdata", "thread" }

---@param name string
---@param wanted string
---@param label "got"|"condition"
local function add_predicate(name, wanted, label)
  local holds = predicates[name]
  assertions[name] = function(state, value, message)
    if holds(value) == state.mod then return end
    fail(state, message, "the value %sto be " .. wanted, { labels = { { 1, label, value } } })
  end
end

for name in runtime.next, predicates do add_predicate(name, name, "condition") end
for _, name in ipairs(TYPES) do
  predicates[name] = function(value) return type(value) == name end
  add_predicate(name, name == "nil" and name or "a " .. name, "got")
end

-- The rest are loaded when a chain names one, or a word that nothing knows.
local LONGER = {
  near = true, match = true, matches = true, unique = true, holes = true, error = true, errors = true,
  arguments = true, called = true, with = true, least = true, most = true, than = true,
}

local function load_the_rest()
  setmetatable(assertions, nil)
  runtime.part("assertions")(assertions, NEEDS)
end

setmetatable(assertions, {
  __index = function(_, name)
    if not LONGER[name:match("[^_]*$")] then return nil end
    load_the_rest()
    return assertions[name]
  end,
})

local assert = {}

for _, method in ipairs({
  "register", "unregister", "snapshot", "format", "add_formatter", "remove_formatter",
  "set_parameter", "get_parameter",
}) do
  assert[method] = function(...) return runtime.part("extend").methods[method](...) end
end

---@param plan busted.Plan
---@param state busted.State
local function finish(plan, state, ...)
  local name = plan.name --[[@as string]]
  if select("#", ...) < (NEEDS[name] or 0) then
    error(("`%s` needs %d argument%s, and got %d"):format(
      name, NEEDS[name], NEEDS[name] == 1 and "" or "s", select("#", ...)))
  end
  local results = plan.action(state, ...)
  passed(name)
  if results then return unpack(results, 1, results.n) end
  return ...
end

runtime.part("chain").grow(assert, "assertion", assertions, finish).__call = function(_, ...)
  local value, message = ...
  if not value then
    fail({ mod = true }, message, "the value %sto be truthy", {
      labels = { { 1, "condition", value } },
      text = message == nil and "assertion failed!" or nil,
      raised = type(message) ~= "string" and message or nil,
    })
  end
  passed("assert")
  return ...
end

return {
  assert = assert,
  predicates = predicates,
  needs = NEEDS,
  ---@return table<string, busted.Assertion>
  all = function()
    if getmetatable(assertions) then load_the_rest() end
    return assertions
  end,
}
