-- The methods of `assert` by which a spec adds its own words, and the `say` module for their texts.

---@type busted.Runtime
local runtime = ...
local pack, unpack = table.pack, table.unpack
local chain, core, fail = runtime.part("chain"), runtime.part("assert"), runtime.fail

---@type table<string, string>
local texts = {}

-- There is one language here, so namespaces change nothing.
local say = { set_namespace = function() end, set_fallback = function() end }

---@param key string
---@param text string With a `%s` for each argument.
function say:set(key, text) texts[key] = text end

setmetatable(say, {
  ---@param arguments? busted.Packed
  __call = function(_, key, arguments)
    local place = 0
    return texts[key] and (texts[key]:gsub("%%([s%%])", function(letter)
      if letter == "%" then return "%" end
      place = place + 1
      return tostring((arguments or {})[place])
    end))
  end,
})

local methods, formatters, parameters = {}, {}, {}

---Replaces each argument with its text, except those listed in `arguments.nofmt`.
---@param arguments table
function methods:format(arguments)
  for i = 1, arguments.n or #arguments do
    if not (arguments.nofmt or {})[i] then
      local text
      for last = #formatters, 1, -1 do text = text or formatters[last](arguments[i]) end
      arguments[i] = text or runtime.show(arguments[i])
    end
  end
  return arguments
end

---@param formatter fun(value: any): string?
function methods:add_formatter(formatter) formatters[#formatters + 1] = formatter end

function methods:remove_formatter(formatter)
  for i = #formatters, 1, -1 do
    if formatters[i] == formatter then table.remove(formatters, i) end
  end
end

function methods:set_parameter(name, value) parameters[name] = value end

function methods:get_parameter(name) return parameters[name] end

local Level = {}

---For `assert(ok, message, level)`. It changes nothing here, since a failure shows the callers too.
---@param level integer
function methods:level(level) return setmetatable({ level = level }, Level) end

---@return integer?
function methods:get_level(value) return getmetatable(value) == Level and value.level or nil end

---@param name string
---@param callback fun(state: busted.State, arguments: busted.Packed, level: integer): any, table?
---@param positive? string The key of the text for a failure.
---@param negative? string The same under `not`.
---@return busted.Assertion
local function custom_assertion(name, callback, positive, negative)
  return function(shared, ...)
    -- The callback may write to its state, which other calls of this chain share.
    local state, arguments = {}, pack(...)
    for key, value in runtime.next, shared do state[key] = value end
    local holds, results = callback(state, arguments, 1)
    if (not holds) ~= state.mod then return results and pack(unpack(results, 1, results.n or #results)) end
    local text = say(state.mod and positive or negative, methods:format(arguments))
    fail(state, nil, "`" .. name .. "` %sto hold", { text = text })
  end
end

---@param kind "assertion"|"matcher"|"modifier"
---@return table<string, function>
local function words_of(kind)
  if kind == "assertion" then return core.all() end
  if kind == "modifier" then return chain.modifiers end
  if kind ~= "matcher" then error("the kind of word must be assertion, matcher or modifier") end
  runtime.part("match")
  return runtime.matchers
end

---@param kind "assertion"|"matcher"|"modifier"
---@param name string
---@param callback? function
function methods:register(kind, name, callback, positive, negative)
  local words = words_of(kind)
  name = name:lower()
  if kind == "assertion" then
    callback, core.needs[name] = callback and custom_assertion(name, callback, positive, negative), nil
  end
  words[name] = callback
  chain.forget_plans()
end

function methods:unregister(kind, name) methods:register(kind, name, nil) end

---@type busted.Spy[] Those made since the first snapshot.
local spies = {}

---Gives an object whose `revert` undoes the spies, stubs, formatters and parameters made since.
function methods:snapshot()
  local spies_before, formatters_before, parameters_before = #spies, formatters, parameters
  formatters, parameters = { unpack(formatters) }, runtime.part("values").deepcopy(parameters)
  function runtime.spy_made(spy) spies[#spies + 1] = spy end
  local function revert()
    formatters, parameters = formatters_before, parameters_before
    while #spies > spies_before do table.remove(spies):revert() end
  end
  return setmetatable({ revert = revert }, { __call = revert })
end

return { methods = methods, say = say }
