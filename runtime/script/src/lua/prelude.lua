-- Sets up the globals, and returns what the adapter needs. This follows `order.lua` in one chunk.

local G, gate = _G, natives.gate
local concat, ordered_pairs, stock_collect, tostring = table.concat, pairs, collectgarbage, tostring

local rust = {}
for number, name in ipairs(natives.internals) do rust[name] = gate(-number) end
for number, name in ipairs(natives.functions) do
  if name ~= "" then G[name] = gate(number - 1) end
end
local vars = {}
G.vars = vars

-- The rewrite's functions: each notes something and hands its arguments on.

local slots = {}

local function probe(slot, value)
  slots[slot] = value
  return value
end

local function mark(slot, call, ...)
  slots[slot] = call
  return ...
end

function collectgarbage(...)
  -- An operand noted long ago must not keep its table alive.
  for slot, value in stock_next, slots do
    if type(value) ~= "number" and type(value) ~= "boolean" then slots[slot] = true end
  end
  return stock_collect(...)
end

-- Properties.

local function read_only(value, owner, name)
  if type(value) ~= "table" then return value end
  for key, inner in stock_next, value do value[key] = read_only(inner, owner, name) end
  local copy = setmetatable({}, {
    __index = value,
    __newindex = function() rust.refuse_copy_write(owner, name) end,
    __len = function() return #value end,
    __pairs = function() return ordered_pairs(value) end,
  })
  behind_copy[copy] = value
  return copy
end

local irreplaceable = { vars = true }
for _, owner in ipairs(natives.owners) do
  irreplaceable[owner] = true
  G[owner] = setmetatable({}, {
    __index = function(_, name) return read_only(rust.get_property(owner, name), owner, name) end,
    __newindex = function(_, name, value) rust.set_property(owner, name, value) end,
    __pairs = function() return ordered_pairs(rust.get_properties(owner)) end,
  })
end

local methods = {}

local function member(object, name)
  local found = rust.member(object, name)
  if type(found) ~= "table" then return found end
  methods[found[1]] = methods[found[1]] or gate(found[1])
  return methods[found[1]]
end

-- Output goes to the session, and nothing ends or changes the process.

function print(...)
  local parts = { ... }
  for i = 1, select("#", ...) do
    local kind = type(parts[i])
    local has_address = kind == "table" or kind == "function" or kind == "thread"
    parts[i] = has_address and natives.show(parts[i]) or tostring(parts[i])
  end
  rust.print(concat(parts, "\t") .. "\n")
end

local file_methods = getmetatable(io.stdout).__index
local stock_write, stdout, stderr, current_output = file_methods.write, io.stdout, io.stderr, io.output

local function write(file, ...)
  if file ~= stdout and file ~= stderr then return stock_write(file, ...) end
  rust.print(concat({ ... }, "", 1, select("#", ...)))
  return file
end

file_methods.write = write
function io.write(...) return write(current_output(), ...) end

os.exit = rust.exit

local stock_setlocale, locale_reset = os.setlocale, nil
function os.setlocale(...)
  locale_reset = locale_reset or setmetatable({}, { __gc = function() stock_setlocale("C") end })
  return stock_setlocale(...)
end

local stock_randomseed = math.randomseed
function math.randomseed(...)
  if select("#", ...) == 0 then return stock_randomseed(natives.seed) end
  return stock_randomseed(...)
end
stock_randomseed(natives.seed)

-- Two runs of `verify` may fall within one second, so all but the first get another date.
if natives.skews_clock then
  local SKEW <const>, stock_time, stock_date = 34736467, os.time, os.date
  function os.time(date) return stock_time(date) + (date == nil and SKEW or 0) end
  function os.date(format, time) return stock_date(format, time or stock_time() + SKEW) end
end

-- Coroutines go through the `resume` that tells the session which thread is running.

local resume, create, status, close = natives.resume, coroutine.create, coroutine.status, coroutine.close
coroutine.resume = resume

local function unwrap(thread, ok, ...)
  if ok then return ... end
  local problem = ...
  if status(thread) == "dead" then
    local closed, last_problem = close(thread)
    if not closed then problem = last_problem end
  end
  error(problem, 2)
end

function coroutine.wrap(body)
  local thread = create(body)
  return function(...) return unwrap(thread, resume(thread, ...)) end
end

-- Files are loaded by the session, so that they have spans like any other script.

local package, searchpath, stock_require, stock_dofile = package, package.searchpath, require, dofile
local not_found = {}

package.preload["tickwright.specs"] = natives.specs

package.searchers[2] = function(name)
  local loader, text, is_error = natives.search(name, (searchpath(name, package.path)))
  if is_error then error(text, 0) end
  if loader then return loader, text end
  not_found[name] = text
end

-- The last searcher, so that the session's message replaces Lua's list of every path tried.
package.searchers[#package.searchers + 1] = function(name)
  if package.searchers[5] == package.searchers[#package.searchers] and not_found[name] then
    error(not_found[name], 0)
  end
end

function dofile(path)
  if type(path) ~= "string" then return stock_dofile(path) end
  local chunk, text = natives.load_file(path)
  if not chunk then error(text, 0) end
  return chunk()
end

-- What each kind of code sees as its globals.

local api = {}
for name, value in stock_next, G do api[name] = value end

local function strict(globals, may_create)
  local declared = {}
  return setmetatable({}, {
    __index = function(_, name)
      local value = globals[name]
      if value == nil and not declared[name] then
        local names = {}
        for known in stock_next, G do
          if type(known) == "string" then names[#names + 1] = known end
        end
        rust.refuse_undefined(name, names)
      end
      return value
    end,
    __newindex = function(_, name, value)
      if irreplaceable[name] then rust.refuse_replacement(name) end
      if not may_create then rust.refuse_new_global(name) end
      declared[name], globals[name] = true, value
    end,
    __pairs = function() return ordered_pairs(globals) end,
  })
end

local function own_globals()
  local globals = setmetatable({}, { __index = api })
  globals._G = globals
  return globals
end

local script_globals = strict(G, true)

local function environment(role)
  if role == "module" then return G end
  if role == "script" then return script_globals end
  return strict(own_globals(), role == "scene")
end

return {
  api = api,
  vars = vars,
  specs = { globals = script_globals, next = stock_next },
  slots = slots,
  reseed = stock_randomseed,
  probe = probe,
  mark = mark,
  member = member,
  environment = environment,
  require = stock_require,
  entities = setmetatable({}, WEAK_VALUES),
  collect = function(proxy)
    local contents = {}
    for key, value in stock_pairs(proxy) do contents[key] = value end
    return contents
  end,
  -- The collector sees only the few bytes of a userdata, not the image behind it.
  account_for = function(kilobytes)
    if kilobytes > 0 and stock_collect("isrunning") then stock_collect("step", kilobytes) end
  end,
}
