-- The assertions that need more than a comparison: numbers, patterns, errors, lists and spies.

---@type busted.Runtime
local runtime = ...
local pack, pcall, select, tonumber, tostring, type = table.pack, pcall, select, tonumber, tostring, type
local values, show = runtime.part("values"), runtime.show
local expect, fail = values.expect, runtime.fail

---@type table<string, busted.Assertion>
local more = {}

function more.near(state, want, got, within, message)
  local function number(position, value) return expect(tonumber(value), position, "near", "number", value) end
  want, got, within = number(1, want), number(2, got), number(3, within)
  if (want - within <= got and got <= want + within) == state.mod then return end
  fail(state, message, "the values %sto be near", {
    labels = { { 1, state.mod and "want" or "unwanted", want }, { 2, "got", got } },
    notes = { ("they are %s apart, and near is within %s"):format(math.abs(got - want), within) },
  })
end

---After a pattern come `init` and `plain`, as for `string.find`, with a message anywhere among them.
---@return any message, integer? init, boolean? plain
local function search_options(...)
  local options, message = {}, nil
  local count = 0
  for i = 1, select("#", ...) do
    local option = select(i, ...)
    if message == nil and option and option ~= true and not tonumber(option) then
      message = option
    else
      count = count + 1
      options[count] = option
    end
  end
  expect(options[1] == nil or tonumber(options[1]), 3, "matches", "number", options[1])
  return message, options[1], options[2]
end

---@return busted.Packed? captures
local function search(text, pattern, init, plain)
  if plain then return text:find(pattern, init, true) and pack(pattern) end
  local captures = pack(text:match(pattern, init))
  return captures[1] and captures
end

function more.matches(state, pattern, subject, ...)
  expect(type(pattern) == "string", 1, "matches", "string", pattern)
  local text = expect(values.text(subject), 2, "matches", "string", subject)
  local message, init, plain = search_options(...)
  local captures = search(text, pattern, init, plain)
  if (captures ~= nil) == state.mod then return captures or pack() end
  fail(state, message, "the text %sto match", {
    labels = { { 2, "got", text } },
    notes = { "the pattern is " .. show(pattern), text:find("\n") and "the text is:\n" .. text or nil },
  })
end

---@param name string
---@return boolean raised, any error Without its position.
local function catch(name, body)
  expect(values.callable(body), 1, name, "function", body)
  local ended, problem = pcall(body)
  if type(problem) == "string" then problem = problem:gsub("^.-:%d+: ", "", 1) end
  return not ended, problem
end

---@param state busted.State
---@param raised boolean
local function fail_on_error(state, message, raised, problem, wanted)
  local notes = { raised and "it raised " .. show(problem) or "it raised nothing" }
  local expected = wanted == nil and "the function %sto raise an error" or "the function %sto raise this error"
  fail(state, message, expected, {
    labels = wanted ~= nil and { { 2, state.mod and "want" or "unwanted", wanted } } or nil,
    differ = state.mod and raised and type(wanted) == "table" and { got = problem, want = wanted } or nil,
    notes = notes,
  })
end

function more.error(state, body, ...)
  local wanted, message = ...
  local raised, problem = catch("error", body)
  local holds = raised
  if raised and type(wanted) == "string" and values.hastostring(problem) then
    problem = tostring(problem)
    holds = problem == wanted
  elseif raised and type(wanted) == "number" and type(problem) == "string" then
    holds = tostring(tonumber(problem)) == tostring(wanted)
  elseif raised and wanted ~= nil then
    holds = values.deepcompare(wanted, problem, true)
  end
  if holds == state.mod then return pack(problem, ...) end
  fail_on_error(state, message, raised, problem, wanted)
end

function more.error_matches(state, body, pattern, ...)
  expect(pattern == nil or type(pattern) == "string", 2, "error_matches", "string", pattern)
  local message, init, plain = search_options(...)
  local raised, problem = catch("error_matches", body)
  local text = raised and (type(problem) == "boolean" and tostring(problem) or values.text(problem))
  local captures = text and search(text, pattern, init, plain) or nil
  if raised and problem == nil and pattern == nil then captures = pack() end
  if (captures ~= nil) == state.mod then return captures or pack(text or problem, pattern, ...) end
  fail_on_error(state, message, raised, problem, pattern)
end

function more.unique(state, list, second, third)
  local deep, message = second, third
  if second ~= nil and type(second) ~= "boolean" then deep, message = third == true, second end
  local first, again = values.duplicate(expect(type(list) == "table" and list, 1, "unique", "table", list), deep)
  if (first == nil) == state.mod then return end
  fail(state, message, "the values %sto be unique", {
    labels = { { 1, "got", list } },
    notes = { first ~= nil and ("[%s] and [%s] are alike"):format(show(first), show(again)) or nil },
  })
end

function more.holes(state, length)
  local list = state.payload or error("`holes` belongs after `assert.array(list)`")
  if length == nil then
    length = 0
    for key in pairs(list) do length = math.type(key) == "integer" and math.max(key, length) or length end
  end
  expect(type(length) == "number", 1, "holes", "number", length)
  local hole = 1
  while hole <= length and list[hole] ~= nil do hole = hole + 1 end
  if (hole <= length) == state.mod then return state.mod and pack(hole) or pack() end
  fail(state, nil, "the list %sto have holes", { notes = { hole <= length and "there is one at " .. hole or nil } })
end

function more.returned_arguments(state, wanted, ...)
  local count = select("#", ...)
  if (tostring(wanted) == tostring(count)) == state.mod then return end
  fail(state, nil, "%s" .. tostring(wanted) .. " values", { notes = { "got " .. count } })
end

-- Spies.

---@param state busted.State
---@return busted.Spy
local function spy_of(state)
  if type(state.payload) == "table" and state.payload.called then return state.payload end
  error(state.payload == nil and "this assertion belongs after `assert.spy(s)`, with a spy for `s`"
    or "`assert.spy` takes the spy, not the function that it replaced")
end

---@param packed busted.Packed
local function show_list(packed)
  local shown = {}
  for i = 1, packed.n do shown[i] = show(packed[i]) end
  return "(" .. table.concat(shown, ", ") .. ")"
end

---@param words string
---@param compare fun(count: integer, times: any): boolean
---@return busted.Assertion
local function counting(words, compare)
  return function(state, times)
    local holds, count = spy_of(state):called(times, compare)
    if holds == state.mod then return end
    local often = times and (" %s%s time%s"):format(words, times, times == 1 and "" or "s") or ""
    fail(state, nil, "the spy %sto be called" .. often, {
      notes = { ("it was called %d time%s"):format(count, count == 1 and "" or "s") },
    })
  end
end

more.called = counting("", function(count, times) return count == times or (not times and count > 0) end)
more.called_at_least = counting("at least ", function(count, times) return count >= times end)
more.called_at_most = counting("at most ", function(count, times) return count <= times end)
more.called_more_than = counting("more than ", function(count, times) return count > times end)
more.called_less_than = counting("less than ", function(count, times) return count < times end)

---@param method "called_with"|"returned_with"
---@param records "calls"|"returnvals"
---@param expected string
---@return busted.Assertion
local function recording(method, records, expected)
  local SHOWN = 5
  return function(state, ...)
    local spy, wanted = spy_of(state), pack(...)
    if spy[method](spy, wanted) == state.mod then return end
    local all = spy[records]
    local notes = { (state.mod and "want " or "unwanted ") .. show_list(wanted) }
    if #all == 0 then notes[2] = "there was no such call" end
    for i = math.max(1, #all - SHOWN + 1), #all do
      notes[#notes + 1] = ("call %d: %s"):format(i, show_list(all[i].vals))
    end
    fail(state, nil, expected, { notes = notes })
  end
end

more.called_with = recording("called_with", "calls", "the spy %sto be called with these arguments")
more.returned_with = recording("returned_with", "returnvals", "the spy %sto return these values")

more.match, more.errors = more.matches, more.error
more.error_match, more.match_error, more.matches_error = more.error_matches, more.error_matches, more.error_matches

---@param assertions table<string, busted.Assertion>
---@param needs table<string, integer>
return function(assertions, needs)
  local NEEDS = { [more.near] = 3, [more.matches] = 2, [more.error_matches] = 2 }
  for name, assertion in runtime.next, more do
    assertions[name], needs[name] = assertion, NEEDS[assertion]
  end
end
