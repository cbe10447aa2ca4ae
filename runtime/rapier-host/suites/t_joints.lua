-- Hinges, ropes, springs and welds.

local function hook() return add_box(0, 6, 0.6, 0.2, { fixed = true }) end

test("a rope holds a weight until it is cut", function()
  local weight = add_ball(0, 5, 0.3)
  local rope = add_rope(hook(), weight, 3)
  always("the weight stays within reach", 120, function() return position(weight).y > 2.95 end)
  check_near("the rope is taut", position(weight).y, 3, 0.02)
  remove_joint(rope)
  eventually("the weight lands", 90, function() return touching(weight, world.floor) end)
end)

test("a spring stretches by the weight over its stiffness", function()
  local weight = add_box(0, 4, 1, 1, { density = 2 })
  add_spring(hook(), weight, 40, 8)
  ticks(300)
  check_near("the stretch", 4 - position(weight).y, mass(weight) * 9.81 / 40, 0.02)
end)

test("a motor turns a wheel", function()
  local wheel = add_ball(0, 2, 1)
  add_hinge(world.floor, wheel, 0, 2, 3)
  ticks(60)
  check_near("at its speed", spin(wheel), 3, 0.01)
  check_near("on the spot", position(wheel), { x = 0, y = 2 }, 0.01)
end)

test("a weld holds a beam out level", function()
  local beam = add_box(1.5, 6, 2, 0.2)
  add_weld(hook(), beam)
  ticks(120)
  check_near("the beam has not moved", position(beam), { x = 1.5, y = 6 }, 0.02)
end)

test("a joint goes with its body", function()
  local weight = add_ball(0, 5, 0.3)
  local rope = add_rope(hook(), weight, 3)
  remove_body(weight)
  check_error("its handle is stale", function() remove_joint(rope) end, "it has been removed")
end)

test("a cradle passes the blow along", function()
  local balls = scene("cradle")
  eventually("the last ball flies out", 120, function() return position(balls[5]).x > 2.5 end)
end)
