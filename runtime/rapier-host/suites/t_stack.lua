-- Stacks stand until something knocks them over.

test("a pyramid stays up", function()
  local crates = scene("pyramid")
  local top = crates[#crates]
  local start = position(top)
  always("the top crate keeps its place", 300, function()
    local now = position(top)
    return math.abs(now.x - start.x) < 0.02 and math.abs(now.y - start.y) < 0.05
  end)
  check_eq("every crate has come to rest", world.awake, 0)
  golden("pyramid", shot { viewport = "240x180" })
end)

test("a column of ten stays upright", function()
  local top
  for level = 0, 9 do top = add_box(0, level + 0.5, 1, 1) end
  eventually("it settles", 300, function() return asleep(top) end)
  check_near("the top is where it was put", position(top), { x = 0, y = 9.5 }, 0.1)
  check_near("and level", angle(top), 0, 0.01)
end)

test("a heavy ball knocks a pyramid down", function()
  local crates = scene("pyramid")
  local top = crates[#crates]
  ticks(120)
  add_ball(-8, 1.5, 1, { density = 10, velocity = { x = 20, y = 0 } })
  eventually("the top crate falls", 240, function() return position(top).y < 3 end)
end)

test("a stack falls when its base is removed", function()
  local base, top = add_box(0, 0.5, 1, 1), add_box(0, 1.5, 1, 1)
  eventually("it settles", 120, function() return asleep(top) end)
  check("the crates touch", touching(base, top))
  remove_body(base)
  eventually("the top crate lands", 60, function() return touching(top, world.floor) end)
end)
