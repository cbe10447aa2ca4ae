-- Comparing and copying values by luassert's rules. This is also `luassert.util`.

---@type busted.Runtime
local runtime = ...
local ordered_next, rawequal, rawget, tostring, type = next, rawequal, rawget, tostring, type
local get_metatable, set_metatable = debug.getmetatable, debug.setmetatable

local values = { pack = table.pack }

---@param list table As long as its `n` says, if it has one.
function values.unpack(list, first, last) return table.unpack(list, first or 1, last or list.n or #list) end

---Spies and matchers are tables, but they stand for themselves: a copy would be another one.
---@type table<table, "spy"|"matcher">
values.kinds = {}

---A property's read-only copy has a metatable, and only the ordered `next` sees into it.
local function walker(meta) return meta and ordered_next or runtime.next end

---@param begun table<table, table<table, true>> The pairs being compared, which ends cycles.
local function same(a, b, ignore_eq, begun)
  if type(a) ~= "table" or type(b) ~= "table" then return a == b end
  local meta_a, meta_b = get_metatable(a), get_metatable(b)
  if meta_a and meta_a == meta_b and meta_a.__eq then
    if not ignore_eq then return a == b end
  elseif rawequal(a, b) then
    return true
  end
  local partners = begun[a] or {}
  if partners[b] then return true end
  begun[a], partners[b] = partners, true
  for key, value in walker(meta_a), a do
    local other = b[key]
    if other == nil or not same(value, other, false, begun) then return false end
  end
  for key in walker(meta_b), b do
    if a[key] == nil then return false end
  end
  return true
end

---Whether two values have the same contents. Tables that share an `__eq` are compared by it.
---@param ignore_eq? boolean Leave it aside for the two outermost tables.
---@return boolean
function values.deepcompare(a, b, ignore_eq) return same(a, b, ignore_eq, {}) end

---@param copies table<table, table>
local function copy(value, copies)
  if type(value) ~= "table" then return value end
  local meta = get_metatable(value)
  if copies[value] or values.kinds[meta] then return copies[value] or value end
  local twin = {}
  copies[value] = twin
  for key, inner in walker(meta), value do twin[key] = copy(inner, copies) end
  return set_metatable(twin, meta)
end

---@generic T
---@param value T
---@return T
function values.deepcopy(value) return copy(value, {}) end

---@param event string
local function has(value, event) return type(rawget(get_metatable(value) or {}, event)) == "function" end

---@return boolean
function values.callable(value) return type(value) == "function" or has(value, "__call") end

---@return boolean
function values.hastostring(value) return type(value) == "string" or has(value, "__tostring") end

---@return string? # The text of a string, a number, or an object that has one.
function values.text(value)
  if type(value) == "number" or values.hastostring(value) then return tostring(value) end
end

---@param list table
---@param deep? boolean
---@return any first, any second # Two keys whose values are alike, if there are any.
function values.duplicate(list, deep)
  local first_with, tables = {}, {}
  for key, value in pairs(list) do
    if first_with[value] ~= nil then return first_with[value], key end
    if value == value then first_with[value] = key end
    if (deep and type(value) == "table") or has(value, "__eq") then
      for _, earlier in ipairs(tables) do
        local other = list[earlier]
        if other == value or (deep and same(other, value, true, {})) then return earlier, key end
      end
      tables[#tables + 1] = key
    end
  end
end

---Raises the error for an argument of the wrong type, unless `ok`.
---@generic T
---@param ok T?
---@param position integer
---@param name string
---@param wanted string
---@return T
function values.expect(ok, position, name, wanted, got)
  return ok or error(("bad argument #%d to '%s' (%s expected, got %s)"):format(position, name, wanted, type(got)))
end

return values
