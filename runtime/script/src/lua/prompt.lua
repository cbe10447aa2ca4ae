-- The variables that code typed at a prompt sees. Each is a getter and a setter, so that it is the
-- very variable which an earlier entry declared, or which a stopped script is using.

local globals = ...
local getinfo, getlocal, setlocal = debug.getinfo, debug.getlocal, debug.setlocal
local getupvalue, setupvalue = debug.getupvalue, debug.setupvalue
local error, next, setmetatable, type, pack = error, next, setmetatable, type, table.pack

local LEVELS = 100
local prompt = { pack = function(entry) return function() return pack(entry()) end end }

-- The table is never changed, so a function keeps the variables that it was written under.
function prompt.environment(variables)
  return setmetatable({}, {
    __index = function(_, name)
      local variable = variables[name]
      if variable then return variable.get() end
      return globals[name]
    end,
    __newindex = function(_, name, value)
      local variable = variables[name]
      if not variable then
        globals[name] = value
      elseif variable.set then
        variable.set(value)
      else
        error("attempt to assign to const variable '" .. name .. "'", 2)
      end
    end,
  })
end

function prompt.with(variables, declared)
  for name, variable in next, variables do declared[name] = declared[name] or variable end
  return declared
end

-- A level's number changes with every call, but its distance from the outermost one does not.
local function height(thread)
  local known = 0
  for bit = 20, 0, -1 do
    if getinfo(thread, known + (1 << bit), "") then known = known + (1 << bit) end
  end
  return known
end

local function on_stack(thread, from_outermost, index, is_running)
  local function level() return height(thread) - from_outermost - (is_running and 2 or 0) end
  return {
    get = function()
      local _, value = getlocal(thread, level(), index)
      return value
    end,
    set = function(value) setlocal(thread, level(), index, value) end,
  }
end

local function upvalue(owner, index)
  return {
    get = function()
      local _, value = getupvalue(owner, index)
      return value
    end,
    set = function(value) setupvalue(owner, index, value) end,
  }
end

local function names(read)
  local all = {}
  while read(#all + 1) do all[#all + 1] = read(#all + 1) end
  return all
end

--- The variables of the scripts' functions that are running on these threads, innermost first.
function prompt.capture(threads)
  local variables, running = {}, coroutine.running()
  local function add(name, variable)
    local is_internal = name:find("^[(]") or name == "_ENV" or name == "__probe" or name == "__mark"
    if not is_internal then variables[name] = variables[name] or variable end
  end
  for number = 1, #threads do
    local thread = threads[number]
    local is_running = thread == running
    local outermost = height(thread) - (is_running and 1 or 0)
    for level = 0, math.min(outermost, LEVELS) do
      local info = getinfo(thread, level, "Sf")
      if info.source:find("^@") then
        local locals = {}
        while getlocal(thread, level, #locals + 1) do locals[#locals + 1] = getlocal(thread, level, #locals + 1) end
        for index = #locals, 1, -1 do
          add(locals[index], on_stack(thread, outermost - level, index, is_running))
        end
        local upvalues = names(function(index) return (getupvalue(info.func, index)) end)
        for index = 1, #upvalues do add(upvalues[index], upvalue(info.func, index)) end
      end
    end
  end
  return variables
end

--- Gives variables values of their own, before the stack that they are on moves.
function prompt.freeze(variables)
  for _, variable in next, variables do
    local value = variable.get()
    variable.get, variable.set = function() return value end, function(new) value = new end
  end
end

function prompt.names(variables, with_globals)
  local all = {}
  for name in next, variables do all[#all + 1] = name end
  for name in next, with_globals and _G or {} do
    if type(name) == "string" then all[#all + 1] = name end
  end
  return all
end

function prompt.peek(variables, name)
  if variables[name] then return variables[name].get() end
  return _G[name]
end

return prompt
