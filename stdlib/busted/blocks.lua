-- `describe`, `it` and their hooks. A block's body only lists what is in it; that runs afterwards.

---@type busted.Runtime
local runtime = ...
local attempt, case, next = runtime.attempt, runtime.case, runtime.next
local check, random, skip = check, random, skip
local error, setmetatable, tostring, type = error, setmetatable, tostring, type

---@alias busted.Hook "setup"|"teardown"|"lazy_setup"|"lazy_teardown"|"before_each"|"after_each"

---A `describe` or one of its like, a test, or the file.
---@class busted.Block
---@field kind "describe"|"insulate"|"expose"|"it"|"pending"
---@field name string Its own description, after those of the blocks around it.
---@field body? function
---@field parent? busted.Block
---@field children busted.Block[]
---@field hooks table<busted.Hook, function[]>
---@field globals table What its code has assigned, in front of its parent's.
---@field writes table Where its code's assignments go.
---@field lazily_set_up? boolean Whether its `lazy_setup` succeeded, once that has run.
---@field shuffled? boolean
---@field wraps_tests? boolean Whether it or a block around it has hooks that run with a test.
---@field restore? fun() Undoes what an `insulate` block did.

---@type busted.Block The block whose body or hook is running, or that the running test is in.
local current
---@type "block"|"hook"|"test"|"finally"
local running = "block"
---@type busted.Block?, string?
local test, skipped = nil, nil

-- Globals. As in busted, an assignment lasts as long as the block or test that makes it.

local lookup = {}

local function assign_in_test(_, name, value)
  local own = setmetatable({ [name] = value }, { __index = current.globals })
  lookup.__index, lookup.__newindex = own, own
end

---@param block busted.Block
---@param code "block"|"hook"|"test"
local function enter(block, code)
  current, running = block, code
  lookup.__index = block.globals
  lookup.__newindex = code == "test" and assign_in_test or block.writes
end

-- Running.

---Runs a function, whose error is reported at once. Gives whether it reached its end.
---@param body function
---@param name string The case to report under, outside a test.
local function step(body, name)
  local ended, reason = attempt(body, name)
  if reason and test then
    skipped = skipped or reason
  elseif reason then
    case(name, function() skip(reason) end)
  end
  return ended
end

---@param block busted.Block
---@param hook busted.Hook
---@return boolean succeeded
local function run_hooks(block, hook)
  local hooks, succeeded = block.hooks[hook], true
  if not hooks then return true end
  local name = (test or block.name == "") and hook or block.name .. " " .. hook
  for i = 1, #hooks do
    enter(block, "hook")
    succeeded = step(hooks[i], name) and succeeded
  end
  return succeeded
end

---@param block busted.Block?
---@return boolean succeeded
local function set_up_lazily(block)
  if not block then return true end
  if block.lazily_set_up == nil and set_up_lazily(block.parent) then
    block.lazily_set_up = run_hooks(block, "lazy_setup")
    -- Only the first test would get a world that was built there.
    if block.hooks.lazy_setup then runtime.fresh_world() end
  end
  return block.lazily_set_up == true
end

---Runs `before_each` from the file inwards. Gives the block at which one failed, if any did.
---@param block busted.Block
---@return busted.Block?
local function run_before_each(block)
  local failed = block.parent and run_before_each(block.parent)
  return failed or (not run_hooks(block, "before_each") and block or nil)
end

local function run_test_in_hooks()
  ---@cast test -nil
  local block = test.parent --[[@as busted.Block]]
  skipped = nil
  if set_up_lazily(block) then
    local failed = run_before_each(block)
    if not failed then
      enter(block, "test")
      step(test.body, test.name)
      local finalizer = runtime.afterwards
      runtime.afterwards = nil
      if finalizer then step(finalizer, test.name) end
    end
    local outer = failed or block ---@type busted.Block?
    while outer do
      run_hooks(outer, "after_each")
      outer = outer.parent
    end
  end
  if skipped then skip(skipped) end
end

local function skip_as_pending() skip("pending") end

---@param block busted.Block?
local function has_failed_lazily(block)
  return block and (block.lazily_set_up == false or has_failed_lazily(block.parent))
end

local run_block

---@param block busted.Block
local function run_children(block)
  local children, hooks = block.children, block.hooks
  local wrapper = hooks.before_each or hooks.after_each or hooks.lazy_setup or hooks.lazy_teardown
  block.wraps_tests = wrapper ~= nil or (block.parent ~= nil and block.parent.wraps_tests)
  for i = block.shuffled and #children or 0, 2, -1 do
    local other = random(1, i)
    children[i], children[other] = children[other], children[i]
  end
  for i = 1, run_hooks(block, "setup") and #children or 0 do
    local child = children[i]
    if child.kind ~= "it" and child.kind ~= "pending" then
      run_block(child)
    elseif child.kind == "pending" or not child.body then
      case(child.name, skip_as_pending)
    elseif not (block.wraps_tests and has_failed_lazily(block)) then
      test = child
      enter(block, "test")
      case(child.name, block.wraps_tests and run_test_in_hooks or child.body --[[@as function]])
      test = nil
    end
  end
  if block.lazily_set_up ~= nil then run_hooks(block, "lazy_teardown") end
  run_hooks(block, "teardown")
end

---@param block busted.Block
---@param outer table The globals around it.
local function open(block, outer)
  block.children, block.hooks = {}, {}
  block.globals = setmetatable({}, { __index = outer })
  block.writes = block.globals
  if block.kind == "expose" then block.writes = (block.parent.parent or block.parent).writes end
  enter(block, "block")
end

---@param block busted.Block
function run_block(block)
  local parent = block.parent --[[@as busted.Block]]
  block.restore = block.kind == "insulate" and runtime.part("insulate")() or nil
  open(block, parent.globals)
  if block.body and step(block.body, block.name) then run_children(block) end
  if block.restore then block.restore() end
  if block.kind == "expose" and parent.restore then parent.restore = runtime.part("insulate")() end
end

-- Declaring.

local function refuse_outside_block(word)
  if running ~= "block" then error("`" .. word .. "` cannot be used inside a test or a hook", 3) end
end

local function check_body(word, body)
  if type(body) == "function" then return body end
  if runtime.part("values").callable(body) then return function() body() end end
  error("`" .. word .. "` takes a function, not " .. type(body), 3)
end

---@param word string What the spec calls it.
---@param kind "describe"|"insulate"|"expose"|"it"|"pending"
local function declarer(word, kind)
  ---@param name string|function
  ---@param body? function
  return function(name, body)
    if kind == "pending" and running == "test" then skip(tostring(name or "pending")) end
    refuse_outside_block(word)
    if body == nil and type(name) == "function" then
      body = name
      name = word
    end
    name = current.name == "" and tostring(name) or current.name .. " " .. tostring(name)
    local child = { kind = kind, name = name, parent = current, body = body and check_body(word, body) }
    current.children[#current.children + 1] = child
    -- The other way to write it is `it "name" (function() end)`.
    if body == nil then return function(late) child.body = check_body(word, late) end end
  end
end

---@param word string
---@param hook busted.Hook
local function hooker(word, hook)
  return function(name, body)
    refuse_outside_block(word)
    local hooks = current.hooks[hook] or {}
    hooks[#hooks + 1] = check_body(word, body or name)
    current.hooks[hook] = hooks
  end
end

local words = {
  describe = declarer("describe", "describe"),
  context = declarer("context", "describe"),
  insulate = declarer("insulate", "insulate"),
  expose = declarer("expose", "expose"),
  it = declarer("it", "it"),
  spec = declarer("spec", "it"),
  test = declarer("test", "it"),
  pending = declarer("pending", "pending"),
  before_each = hooker("before_each", "before_each"),
  after_each = hooker("after_each", "after_each"),
  setup = hooker("setup", "setup"),
  teardown = hooker("teardown", "teardown"),
  strict_setup = hooker("strict_setup", "setup"),
  strict_teardown = hooker("strict_teardown", "teardown"),
  lazy_setup = hooker("lazy_setup", "lazy_setup"),
  lazy_teardown = hooker("lazy_teardown", "lazy_teardown"),
}

---Has a function run when the test ends, however it does. As in busted, only the last one counts.
---@param body function
function words.finally(body)
  if running ~= "test" then error("`finally` belongs inside a test", 2) end
  body = check_body("finally", body)
  function runtime.afterwards()
    running = "finally"
    body()
  end
end

---Shuffles the block's contents, by the run's seed.
---@param wanted? any
function words.randomize(wanted)
  refuse_outside_block("randomize")
  current.shuffled = wanted ~= false
end

function runtime.passed(name)
  -- Outside a test, a check would be a case of its own.
  if test then check(name, true) end
end

---Makes the running file a spec, with `globals` behind its own. Gives the words that it adds.
---@param globals table
---@return table<string, function>
return function(globals)
  for word, declare in next, words do globals[word] = declare end
  local file = { kind = "describe", name = "" }
  ---@cast file busted.Block
  open(file, globals)
  setmetatable(runtime.globals, lookup)
  function runtime.finish()
    run_children(file)
    -- The REPL finishes after each entry.
    file.children, file.hooks, file.lazily_set_up = {}, {}, nil
    enter(file, "block")
  end
  return words
end
