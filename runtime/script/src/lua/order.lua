-- `pairs`, `next` and `table.sort` with the same order in every run. Stock Lua's depends on
-- addresses and the clock.

local natives = ...
local error, getmetatable, rawget, select, setmetatable, type = error, debug.getmetatable, rawget, select, setmetatable, type
local stock_next, stock_pairs, stock_sort = next, pairs, table.sort
local move, number_type, sorted_keys = table.move, math.type, natives.sorted_keys

-- The table behind each read-only copy that a property gave.
local behind_copy = setmetatable({}, { __mode = "k" })

-- `next` has no state of its own, so each table's order is kept here. Nothing in an order keeps a
-- key alive.
local orders = setmetatable({}, { __mode = "k" })
local WEAK_KEYS, WEAK_VALUES = { __mode = "k" }, { __mode = "v" }
-- Above this size, `next(t)` alone does not look through the table for new keys.
local SMALL = 64

local function make_order(t, extra, first)
  local keys, count = sorted_keys(t, extra)
  local place = setmetatable({}, WEAK_KEYS)
  for i = 1, count do
    if first ~= nil and rawequal(keys[i], first) then
      move(keys, 1, i - 1, 2)
      keys[1] = first
      break
    end
  end
  for i = 1, count do place[keys[i]] = i end
  local order = { keys = setmetatable(keys, WEAK_VALUES), count = count, place = place, head = 1 }
  orders[t] = order
  return order
end

local function has_new_keys(t, order)
  local place, head = order.place, order.head
  for key in stock_next, t do
    if (place[key] or 0) < head then return true end
  end
  return false
end

local function first_alive(t, order, from)
  local keys = order.keys
  for i = from, order.count do
    local key = keys[i]
    if key ~= nil then
      local value = rawget(t, key)
      if value ~= nil then return key, value, i end
    end
  end
  return nil
end

local function start(t)
  if stock_next(t) == nil then return nil end
  local order = orders[t]
  -- Asking a large table for any one key, as emptiness tests and work lists do, must be quick.
  -- So a key from the old order will do, and new keys are looked for only if the walk goes on.
  if order and (order.count > SMALL or not has_new_keys(t, order)) then
    local key, value, place = first_alive(t, order, order.head)
    if key ~= nil then
      order.head, order.unchecked = place, order.count > SMALL
      return key, value
    end
  end
  local key = make_order(t).keys[1]
  return key, rawget(t, key)
end

local function ordered_next(t, key)
  if type(t) ~= "table" then return stock_next(t, key) end
  t = behind_copy[t] or t
  if key == nil then return start(t) end
  local order = orders[t]
  if not order then
    order = make_order(t, rawget(t, key) == nil and key or nil)
  elseif order.unchecked then
    order.unchecked = false
    if has_new_keys(t, order) then order = make_order(t, nil, order.keys[order.head]) end
  end
  if not order.place[key] and rawget(t, key) ~= nil then order = make_order(t) end
  local following, value = first_alive(t, order, (order.place[key] or 0) + 1)
  if following == nil then return nil end
  return following, value
end

next = ordered_next

function pairs(...)
  local t = ...
  local meta = getmetatable(t)
  if meta and rawget(meta, "__pairs") ~= nil then return stock_pairs(t) end
  if type(t) ~= "table" then
    local got = select("#", ...) == 0 and "no value" or type(t)
    error("bad argument #1 to 'pairs' (table expected, got " .. got .. ")", 2)
  end
  local keys, count = sorted_keys(t)
  local place, last = 0, nil
  return function(walked, key)
    -- Stock `pairs` returns `next`, which some code calls out of turn or on another table.
    if key ~= last or walked ~= t then return ordered_next(walked, key) end
    for i = place + 1, count do
      key = keys[i]
      local value = rawget(t, key)
      if value ~= nil then
        place, last = i, key
        return key, value
      end
    end
    return nil
  end, t, nil
end

local function less(a, b) return a < b end

local function merge_sort(from, to, low, high, before)
  if high - low < 6 then
    for i = low + 1, high do
      local item, place = to[i], i
      while place > low and before(item, to[place - 1]) do
        to[place] = to[place - 1]
        place = place - 1
      end
      to[place] = item
    end
    return
  end
  local middle = (low + high) // 2
  merge_sort(to, from, low, middle, before)
  merge_sort(to, from, middle + 1, high, before)
  local left, right = low, middle + 1
  for i = low, high do
    if right > high or (left <= middle and not before(from[right], from[left])) then
      to[i], left = from[left], left + 1
    else
      to[i], right = from[right], right + 1
    end
  end
end

-- Equal strings, or equal whole numbers, cannot be told apart, so any sort of them is stable.
local function has_no_ties(list, count)
  if type(list[1]) == "string" then return true end
  for i = 1, count do
    if type(list[i]) ~= "number" or number_type(list[i]) ~= "integer" then return false end
  end
  return true
end

function table.sort(list, before)
  if type(list) ~= "table" or (before ~= nil and type(before) ~= "function") then return stock_sort(list, before) end
  local count = #list
  if before == nil and has_no_ties(list, count) then return stock_sort(list) end
  local sorted = move(list, 1, count, 1, {})
  merge_sort(move(sorted, 1, count, 1, {}), sorted, 1, count, before or less)
  move(sorted, 1, count, 1, list)
end

