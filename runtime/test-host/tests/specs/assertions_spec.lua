-- Each line is run as it stands and negated, so that every assertion both passes and fails.

local Money = { __eq = function(a, b) return a.cents == b.cents end }
local Named = { __tostring = function(self) return self.name end }

local function money(cents, note) return setmetatable({ cents = cents, note = note }, Money) end
local function named(name) return setmetatable({ name = name }, Named) end
local function raising(value) return function() error(value) end end
local function quiet() end

local function ring(value)
  local node = { value = value }
  node.next = { value = 0, next = node }
  return node
end

local shared = {}
local CALLS = {
  equal = {
    { 1, 1 }, { 1, 1.0 }, { 1, "1" }, { {}, {} }, { shared, shared }, { 0 / 0, 0 / 0 },
    { money(5), money(5) }, { nil, nil, n = 2 }, { false, nil, n = 2 }, { 1 }, { 1, 2, "a message" },
  },
  equals = { { "a", "a" }, { "a", "b" } },
  same = {
    { { 1, { 2 } }, { 1, { 2 } } }, { { 1, { 2 } }, { 1, { 3 } } }, { { a = 1 }, { a = 1, b = 2 } },
    { { a = 1, b = 2 }, { a = 1 } }, { { a = false }, {} }, { { a = false }, { a = false } }, { {}, 1 },
    { money(5, "x"), money(5, "y") }, { { money(5, "x") }, { money(5, "y") } }, { ring(1), ring(1) },
    { ring(1), ring(2) }, { { a = 1 }, setmetatable({}, { __index = { a = 1 } }) }, { { quiet }, { quiet } },
    { { [{}] = 1 }, { [{}] = 1 } }, { { [shared] = 1 }, { [shared] = 1 } }, { "\255", "\254" }, { {} },
  },
  near = {
    { 1, 1.5, 0.5 }, { 1, 1.6, 0.5 }, { "1", "1.1", "0.2" }, { 1, 0 / 0, 1 }, { 1, 1 }, { 1, {}, 1 },
    { math.huge, math.huge, 0 },
  },
  matches = {
    { "%d+", "a12" }, { "^%d", "a12" }, { "a.c", "abc", 1, true }, { "a.c", "a.c", nil, true, n = 4 },
    { "a", "abc", 2 }, { "1", 12 }, { "bo", named("bob") }, { "a", {} }, { 1, "1" }, { "a" },
    { "a", "abc", "a message", 2 }, { "a.", "abc", 1, "a message", true },
  },
  match = { { "a", "a" } },
  unique = {
    { { 1, 2, 3 } }, { { 1, 2, 1 } }, { { {}, {} } }, { { {}, {} }, true }, { { {}, {} }, "a message", true },
    { { money(1), money(1) } }, { { a = false, b = false } }, { { 1, 1.0 } }, { 5 },
  },
  error = {
    { quiet }, { raising("boom") }, { raising("boom"), "boom" }, { raising("boom"), "boo" },
    { raising({ code = 1 }), { code = 1 } }, { raising({ code = 1 }), { code = 2 } }, { raising(7), 7 },
    { raising("7"), 7 }, { raising(7), "7" }, { raising(named("boom")), "boom" }, { raising(nil) },
    { quiet, "boom" }, { 5 }, { setmetatable({}, { __call = raising("boom") }) },
    { function() assert.is_true(false) end }, { function() assert(false, "boom") end, "boom" },
  },
  errors = { { quiet }, { raising("boom") } },
  error_matches = {
    { raising("code 12"), "%d+" }, { raising("code"), "%d+" }, { quiet, "a" }, { raising("a.c"), "a.c", 1, true },
    { raising("abc"), "a.c", 1, true }, { raising(12), "12" }, { raising({}), "table" }, { raising(true), "true" },
    { raising(nil), nil, n = 2 }, { raising("a") }, { function() assert(false, "boom") end, "boom$" },
  },
  matches_error = { { raising("a"), "a" } },
  match_error = { { raising("a"), "b" } },
  error_match = { { raising("a"), "a" } },
  returned_arguments = { { 2, "a", nil, n = 3 }, { 1 }, { 0 } },
  no_such_assertion = { { 1 } },
}
local SAMPLES = { { true }, { false }, { nil, n = 1 }, {}, { 0 }, { "" }, { {} }, { quiet }, { io.stdout } }
for _, name in ipairs({
  "true", "false", "nil", "truthy", "falsy", "boolean", "number", "string", "table", "function", "userdata", "thread",
}) do
  CALLS[name] = SAMPLES
end

for name, calls in pairs(CALLS) do
  describe(name, function()
    for number, call in ipairs(calls) do
      it(number .. " as it is", function() assert.is[name](table.unpack(call, 1, call.n)) end)
      it(number .. " negated", function() assert.is_not[name](table.unpack(call, 1, call.n)) end)
    end
  end)
end

describe("chains", function()
  for _, same in ipairs({ true, false }) do
    local other = same and 1 or 2
    describe(tostring(same), function()
      it("are.same", function() assert.are.same({ 1 }, { other }) end)
      it("are_not_same", function() assert.are_not_same({ 1 }, { other }) end)
      it("Not.matches", function() assert.Not.matches("1", other) end)
      it("is.True", function() assert.is.True(same) end)
      it("has_no.errors", function() assert.has_no.errors(function() assert(same) end) end)
      it("does_not.error_matches", function() assert.does_not.error_matches(raising("1"), tostring(other)) end)
      it("two negations", function() assert.is_not.no.equal(1, other) end)
      it("message", function() assert.message("mine").are.equal(1, other) end)
      it("not before message", function() assert.is_not.message("mine").equal(1, other) end)
      it("array", function() assert.array({ 1, same or nil, 3 }).has.no.holes() end)
      it("array with a length", function() assert.array({ 1 }).has.holes(other) end)
      it("a plain call", function() assert(same, "mine") end)
      it("modifiers alone", function() assert.is_not(same) end)
    end)
  end
end)

describe("results", function()
  it("are the arguments", function() assert.same({ 1, 1, "m" }, { assert.equal(1, 1, "m") }) end)
  it("are captures", function() assert.same({ "a", "1" }, { assert.matches("(%a)(%d)", "a1") }) end)
  it("are the error", function() assert.equal("boom", (assert.has_error(raising("boom")))) end)
  it("are an error's captures", function() assert.equal("12", assert.error_matches(raising("a12"), "%d+")) end)
  it("are the hole", function() assert.equal(2, assert.array({ 1, nil, 3 }).has.holes()) end)
  it("are a plain call's", function() assert.same({ 1, 2 }, { assert(1, 2) }) end)
  it("can be caught", function()
    local ok, failure = pcall(assert.equal, 1, 2, "mine")
    assert.is_false(ok)
    assert.matches("mine", tostring(failure))
    assert.matches("mine", failure.message)
  end)
end)

describe("a spec's own words", function()
  local say = require("say")
  say:set("assertion.has_key.positive", "%s lacks %s")
  say:set("assertion.has_key.negative", "%s has %s")
  assert:register("assertion", "has_key", function(_, arguments) return arguments[1][arguments[2]] ~= nil end,
    "assertion.has_key.positive", "assertion.has_key.negative")
  assert:register("modifier", "never", function(state) state.mod = not state.mod end)
  assert:register("modifier", "list", function(state, arguments)
    if arguments then rawset(state, "subject", arguments[1]) end
  end)
  assert:register("assertion", "empty", function(state) return #rawget(state, "subject") == 0, { "result" } end,
    "assertion.has_key.positive", "assertion.has_key.negative")
  assert:set_parameter("TableFormatLevel", 9)

  it("hold", function() assert.has_key({ a = 1 }, "a") end)
  it("fail", function() assert.has_key({ a = 1 }, "b") end)
  it("hold negated", function() assert.never.has_key({ a = 1 }, "b") end)
  it("fail negated", function() assert.not_has_key({ a = 1 }, "a") end)
  it("take a subject", function() assert.equal("result", assert.list({}).is.empty()) end)
  it("keep parameters", function() assert.equal(9, assert:get_parameter("TableFormatLevel")) end)
  it("can be taken away", function()
    assert:unregister("assertion", "has_key")
    assert.has_key({ a = 1 }, "a")
  end)
end)
