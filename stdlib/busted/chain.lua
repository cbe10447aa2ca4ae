-- Chains of words, such as `is_not.equal`, which `assert` and `match` both read.

---@type busted.Runtime
local runtime = ...
local error, rawset, setmetatable, type = error, rawset, setmetatable, type
local gmatch, lower, concat, pack = string.gmatch, string.lower, table.concat, table.pack

---What a chain's words come to.
---@class busted.Plan
---@field name? string The assertion or matcher that it ends in.
---@field action? function
---@field modifiers fun(state: busted.State, arguments?: busted.Packed)[]
---@field state? busted.State The state after them, if that is the same for every call.

local chain = {}

local function nothing() end

---@param state busted.State
local function negate(state) state.mod = not state.mod end

---@param state busted.State
---@param arguments? busted.Packed
local function take_subject(state, arguments)
  if arguments then state.payload, state.failure_message = arguments[1], arguments[2] end
end

---@type table<string, fun(state: busted.State, arguments?: busted.Packed)>
chain.modifiers = {
  is = nothing,
  are = nothing,
  was = nothing,
  has = nothing,
  does = nothing,
  no = negate,
  ["not"] = negate,
  spy = take_subject,
  stub = take_subject,
  array = take_subject,
  message = function(state, arguments) state.failure_message = arguments and arguments[1] end,
}

---Plans by kind and by words. Registering a word makes them all stale.
---@type table<string, table<string, busted.Plan>>
local plans = { assertion = {}, matcher = {} }

function chain.forget_plans()
  for _, known in runtime.next, plans do
    for path in runtime.next, known do known[path] = nil end
  end
end

---@param plan busted.Plan
---@param from? busted.State
---@param arguments? busted.Packed
---@return busted.State
local function apply(plan, from, arguments)
  local state = { mod = true }
  for key, value in runtime.next, from or {} do state[key] = value end
  for i = #plan.modifiers, 1, -1 do plan.modifiers[i](state, arguments) end
  return state
end

---@param kind string
---@param words string[]
---@param last integer The last word that is not understood.
---@param actions table<string, function>
local function refuse(kind, words, last, actions)
  local known, first = {}, 1
  for name in pairs(kind == "assertion" and runtime.part("assert").all() or actions) do known[#known + 1] = name end
  while first < last and chain.modifiers[words[first]] do first = first + 1 end
  for name in pairs(chain.modifiers) do known[#known + 1] = name end
  error(runtime.unknown(kind, concat(words, "_", first, last), known), 0)
end

---Names have underscores of their own, so each is the longest known one, going from the end.
---@param path string
---@param kind string
---@param actions table<string, function>
---@return busted.Plan
local function parse(path, kind, actions)
  local words, plan, is_plain = {}, { modifiers = {} }, true
  for word in gmatch(lower(path), "[^_]+") do words[#words + 1] = word end
  local last = #words
  while last > 0 do
    local first, name = 0, nil
    repeat
      first = first + 1
      if first > last then refuse(kind, words, last, actions) end
      name = concat(words, "_", first, last)
    until actions[name] or chain.modifiers[name]
    local modifier = chain.modifiers[name]
    if actions[name] and not plan.name then plan.name, plan.action = name, actions[name] end
    plan.modifiers[#plan.modifiers + 1] = modifier
    is_plain = is_plain and (not modifier or modifier == nothing or modifier == negate)
    last = first - 1
  end
  plan.state = is_plain and apply(plan) or nil
  return plan
end

---Makes `root` the start of chains. Calling one runs `finish`, if its words include an action.
---@param root table
---@param kind "assertion"|"matcher"
---@param actions table<string, function>
---@param finish fun(plan: busted.Plan, state: busted.State, ...): ...
---@return table meta The root's, for the caller to add to.
function chain.grow(root, kind, actions, finish)
  -- A link holds its words at 1, and at 2 the state that a call such as `spy(s)` left.
  local Link, known = {}, plans[kind]

  local function extend(link, word, path, state)
    if type(word) ~= "string" then return nil end
    local longer = setmetatable({ path .. "_" .. word, state }, Link)
    rawset(link, word, longer)
    return longer
  end

  local function results(...) return ... end

  function Link.__index(link, word)
    return extend(link, word, link[1], link[2])
  end

  function Link.__call(link, ...)
    local path, state = link[1], link[2]
    local plan = known[path]
    if not plan then
      plan = parse(path, kind, actions)
      known[path] = plan
    end
    if not plan.action then return setmetatable({ "", apply(plan, state or nil, pack(...)) }, Link) end
    -- Not a tail call: this frame's name is how a failure finds its call on the spec's line.
    return results(finish(plan, not state and plan.state or apply(plan, state or nil), ...))
  end

  local meta = { __index = function(_, word) return extend(root, word, "", false) end }
  setmetatable(root, meta)
  return meta
end

return chain
