-- `spy`, `stub` and `mock`: functions that record their calls, in the place of others.

---@type busted.Runtime
local runtime = ...
local error, getmetatable, pairs, select, setmetatable, type = error, getmetatable, pairs, select, setmetatable, type
local pack, unpack, values = table.pack, table.unpack, runtime.part("values")

---A call's arguments or results: copies as they were then, and the values themselves.
---@class busted.Record
---@field vals busted.Packed
---@field refs busted.Packed

---@return busted.Record
local function record(...)
  local refs, vals = pack(...), { n = select("#", ...) }
  for i = 1, refs.n do vals[i] = values.deepcopy(refs[i]) end
  return { vals = vals, refs = refs }
end

---@param call busted.Record
---@param wanted busted.Packed Values and matchers.
local function fits(call, wanted)
  if call.vals.n ~= wanted.n then return false end
  for i = 1, wanted.n do
    local want = wanted[i]
    if values.kinds[getmetatable(want)] ~= "matcher" then
      if not values.deepcompare(call.vals[i], want) then return false end
    elseif not want((want.name == "ref" and call.refs or call.vals)[i]) then
      return false
    end
  end
  return true
end

---@param records busted.Record[]
---@param wanted busted.Packed
---@return boolean found, busted.Packed? # The last that fits, or else the last of all.
local function find(records, wanted)
  for i = #records, 1, -1 do
    if fits(records[i], wanted) then return true, records[i].vals end
  end
  return false, records[1] and records[#records].vals
end

---@class busted.Spy
---@field calls busted.Record[]
---@field returnvals busted.Record[]
---@field callback function
---@field original any What `revert` puts back.
---@field target_table? table
---@field target_key? any
---@field reverted? boolean
local Spy = {}

---@param self busted.Spy
local function note_results(self, ...)
  self.returnvals[#self.returnvals + 1] = record(...)
  return ...
end

local SpyMeta = { __index = Spy, __name = "spy" }
values.kinds[SpyMeta] = "spy"

function SpyMeta:__call(...)
  self.calls[#self.calls + 1] = record(...)
  return note_results(self, self.callback(...))
end

function SpyMeta:__tostring() return "<spy>" end

---Puts back what the spy replaced, and gives that.
function Spy:revert()
  if self.target_table and not self.reverted then self.target_table[self.target_key] = self.original end
  self.reverted = true
  return self.original
end

---Forgets the calls so far.
function Spy:clear()
  self.calls, self.returnvals = {}, {}
  return self
end

---@param times? integer
---@param compare? fun(count: integer, times: any): boolean
---@return boolean holds, integer count
function Spy:called(times, compare)
  local count = #self.calls
  if compare then return compare(count, times), count end
  return count == times or (not times and count > 0), count
end

---@param wanted busted.Packed
function Spy:called_with(wanted) return find(self.calls, wanted) end

---@param wanted busted.Packed
function Spy:returned_with(wanted) return find(self.returnvals, wanted) end

local spy, stub, mock = {}, {}, {}

---@param callback? function
---@return busted.Spy
function spy.new(callback)
  callback = callback or function() end
  if not values.callable(callback) then error("only a function can be spied on, not a " .. type(callback)) end
  local made = setmetatable({ calls = {}, returnvals = {}, callback = callback, original = callback }, SpyMeta)
  if runtime.spy_made then runtime.spy_made(made) end
  return made
end

---Replaces `target[key]` with a spy that calls it.
---@param target table
function spy.on(target, key)
  local made = spy.new(target[key])
  target[key], made.target_table, made.target_key = made, target, key
  return made
end

---@return boolean
function spy.is_spy(value) return getmetatable(value) == SpyMeta end

---@return function
local function returning(...)
  local results = pack(...)
  return function() return unpack(results, 1, results.n) end
end

---@class busted.Answers
---@field returns fun(...): busted.Stub
---@field invokes fun(body: function): busted.Stub

---@class busted.Stub: busted.Spy, busted.Answers
---@field by_default busted.Answers
---@field on_call_with fun(...): busted.Answers

---Replaces `target[key]` with a spy that returns the other arguments, or calls the only one.
---@param target? table
---@return busted.Stub
function stub.new(target, key, ...)
  if target == nil and key == nil then target, key = {}, "" end
  if type(target) ~= "table" or key == nil then error("`stub` takes a table and a key") end
  local original, rules = target[key], {}
  if original ~= nil and not values.callable(original) then
    error("only a function can be stubbed, not a " .. type(original))
  end
  local default = select("#", ...) == 1 and values.callable(...) and ... or returning(...)

  local made = spy.new(function(...)
    local arguments = pack(...)
    for _, rule in ipairs(rules) do
      if fits({ vals = arguments, refs = arguments }, rule.wanted) then return rule.answer(...) end
    end
    return default(...)
  end) --[[@as busted.Stub]]
  target[key], made.target_table, made.target_key, made.original = made, target, key, original

  ---@param keep fun(answer: function)
  ---@return busted.Answers
  local function answers(keep)
    local function invokes(answer)
      keep(answer)
      return made
    end
    return { invokes = invokes, returns = function(...) return invokes(returning(...)) end }
  end

  made.by_default = answers(function(answer) default = answer end)
  made.returns, made.invokes = made.by_default.returns, made.by_default.invokes
  function made.on_call_with(...)
    local wanted = record(...).vals
    return answers(function(answer) rules[#rules + 1] = { wanted = wanted, answer = answer } end)
  end
  return made
end

---Calls `visit` for every entry of a table, and of the tables in it that are not spies.
---@param visit fun(owner: table, key: any, value: any)
local function walk(owner, visit, seen)
  seen[owner] = true
  for key, value in pairs(owner) do
    if type(value) ~= "table" or spy.is_spy(value) then
      visit(owner, key, value)
    elseif not seen[value] then
      walk(value, visit, seen)
    end
  end
end

---Spies on every function in a table, or stubs each with `answer`.
---@param as_stubs? boolean
function mock.new(object, as_stubs, answer)
  if type(object) == "function" then return as_stubs and stub.new(nil, nil, answer) or spy.new(object) end
  if type(object) ~= "table" or spy.is_spy(object) then return object end
  walk(object, function(owner, key, value)
    if type(value) ~= "function" then return end
    if as_stubs then stub.new(owner, key, answer) else spy.on(owner, key) end
  end, {})
  return object
end

for _, method in ipairs({ "clear", "revert" }) do
  mock[method] = function(object)
    if spy.is_spy(object) then return object[method](object) end
    if type(object) ~= "table" then return nil end
    walk(object, function(_, _, value)
      if spy.is_spy(value) then value[method](value) end
    end, {})
    return object
  end
end

local CALL_MEANS_NEW = { __call = function(module, ...) return module.new(...) end }

return {
  spy = setmetatable(spy, CALL_MEANS_NEW),
  stub = setmetatable(stub, CALL_MEANS_NEW),
  mock = setmetatable(mock, CALL_MEANS_NEW),
}
