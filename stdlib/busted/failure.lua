-- Raising a failed assertion.

---@type busted.Runtime
local runtime = ...
local error, getinfo, setmetatable, type = error, debug.getinfo, setmetatable, type

---@return string # The `file:line: ` of the code that made the assertion.
local function position()
  for level = 2, math.maxinteger do
    local frame = getinfo(level, "Sl")
    if not frame then break end
    -- The runtime's own code has a name in brackets, and these parts have no lines.
    if frame.source:sub(1, 2) ~= "=[" and frame.currentline > 0 then
      return frame.short_src .. ":" .. frame.currentline .. ": "
    end
  end
  return ""
end

---As in busted, what `pcall` gets is a table with a `message`, which `tostring` gives too.
---@param state busted.State
---@param message any The spec's own, which comes first.
---@param expected string With `%s` where "not" goes.
---@param why { labels?: busted.Label[], notes?: string[], differ?: table, raised?: any, text?: string }
return function(state, message, expected, why)
  local notes = why.notes or {}
  local text = why.text or ("expected " .. expected:gsub("%%s", state.mod and "" or "not ", 1))
  if message == nil then message = state.failure_message end
  if message ~= nil then
    table.insert(notes, 1, text)
    text = type(message) == "string" and message or runtime.show(message)
  end
  text = runtime.explain({ message = text, notes = notes, labels = why.labels, differ = why.differ })
  text = position() .. text
  local failure = { message = why.raised or text }
  error(setmetatable(failure, { __tostring = function() return text end }))
end
