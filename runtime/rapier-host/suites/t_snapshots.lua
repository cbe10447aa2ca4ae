-- A restored world goes on exactly as the original would.

local function same_future(name, span)
  local saved = snapshot()
  ticks(span)
  local original = state_hash()
  restore(saved)
  ticks(span)
  check_eq(name, state_hash(), original)
end

test("with rubble pouring", function()
  scene("hopper")
  ticks(90)
  same_future("two seconds on", 120)
end)

test("before the first tick", function()
  scene("playground")
  same_future("until things sleep", 300)
end)

test("straight after any edit", function()
  local loose = add_rubble(0, 0, 5, 2)
  local joints = {}
  local function any() return loose[random(1, #loose)] end
  local edits = {
    function() loose[#loose + 1] = add_box(random(-2, 2), 3, 0.5, 0.5) end,
    function() kick(any(), 0, 0.2) end,
    function() teleport(any(), random(-3, 3), 2) end,
    function() joints[#joints + 1] = add_rope(loose[1], loose[random(2, #loose)], 4) end,
    function() pcall(remove_joint, table.remove(joints)) end,
    function() remove_body(table.remove(loose, random(2, #loose))) end,
  }
  for round = 1, 36 do
    edits[(round - 1) % #edits + 1]()
    same_future("the next ticks", random(1, 150))
  end
end)

test("through a file, with a key held", function()
  scene("course")
  hold("right", 10)
  press("left")
  save_world("runs/t_snapshots/running.world")
  ticks(30)
  local original = state_hash()
  new_world()
  load_world("runs/t_snapshots/running.world")
  ticks(30)
  check_eq("half a second on", state_hash(), original)
end)

test("handles follow the world", function()
  local ball = add_ball(0, 5, 0.5)
  local saved = snapshot()
  remove_body(ball)
  restore(saved)
  check_eq("a restored body is back", position(ball), { x = 0, y = 5 })
  new_world()
  check_error("a new world has no such body", function() position(ball) end, "another world")
end)
