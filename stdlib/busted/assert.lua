-- `assert`: a function as in stock Lua, and the start of every chain of assertions.

---@type busted.Runtime
local runtime = ...
local error, select, type, unpack = error, select, type, table.unpack
local fail, passed = runtime.fail, runtime.passed

---An assertion raises its own failure. It may give what the call is to return.
---@alias busted.Assertion fun(state: busted.State, ...): busted.Packed?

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

---Tests of a truth. Assertions and matchers share them, and those of a type.
---@type table<string, fun(value: any): boolean>
local TRUTHS = {
  ["true"] = function(value) return value == true end,
  ["false"] = function(value) return value == false end,
  truthy = function(value) return not not value end,
  falsy = function(value) return not value end,
}
local TYPES = {
  ["nil"] = "nil", boolean = "a boolean", number = "a number", string = "a string", table = "a table",
  ["function"] = "a function", userdata = "userdata", thread = "a thread",
}

---@param name string
---@return fun(value: any): boolean
local function predicate(name)
  return TRUTHS[name] or function(value) return type(value) == name end
end

---@param name string
---@return busted.Assertion
local function of_one_value(name)
  local holds = predicate(name)
  return function(state, value, message)
    if holds(value) == state.mod then return end
    local label = { 1, TRUTHS[name] and "condition" or "got", value }
    fail(state, message, "the value %sto be " .. (TYPES[name] or name), { labels = { label } })
  end
end

---@return table<string, fun(value: any): boolean>
local function all_predicates()
  local all = {}
  for name in runtime.next, TRUTHS do all[name] = predicate(name) end
  for name in runtime.next, TYPES do all[name] = predicate(name) end
  return all
end

---Each file starts afresh, so assertions are only made once a chain names them.
local function all_assertions()
  if getmetatable(assertions) then
    for name in runtime.next, all_predicates() do assertions[name] = assertions[name] end
    runtime.part("assertions")(setmetatable(assertions, nil), NEEDS)
  end
  return assertions
end

---The last word of each name in the part `assertions`.
local LAST_WORDS = " near match matches unique holes error errors arguments called with least most than "

setmetatable(assertions, {
  __index = function(_, name)
    if TRUTHS[name] or TYPES[name] then return of_one_value(name) end
    if LAST_WORDS:find(" " .. name:match("[^_]*$") .. " ", 1, true) then return all_assertions()[name] end
  end,
})

local assert = {}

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

local meta = runtime.part("chain").grow(assert, "assertion", assertions, finish)
local start_chain = meta.__index
local METHODS = " register unregister snapshot format add_formatter remove_formatter \z
  set_parameter get_parameter level get_level "

function meta.__index(_, word)
  local is_method = type(word) == "string" and METHODS:find(" " .. word .. " ", 1, true)
  return is_method and runtime.part("extend").methods[word] or start_chain(assert, word)
end

function meta.__call(_, ...)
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

return { assert = assert, needs = NEEDS, all = all_assertions, predicates = all_predicates }
