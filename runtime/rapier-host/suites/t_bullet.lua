-- At 300 m/s a bullet goes 5 m in a tick, which is a hundred times the thickness of these plates.

before_each(function() new_world { gravity = { x = 0, y = 0 } } end)

local function shoot(is_swept)
  return add_ball(-12.3, 2, 0.05, { velocity = { x = 300, y = 0 }, bullet = is_swept })
end

test("a bullet does not tunnel through a wall", function()
  add_box(0, 2, 0.05, 4, { fixed = true })
  local bullet = shoot(true)
  always("it stays on its side", 30, function() return position(bullet).x < 0 end)
  check_near("it is stopped at the wall", position(bullet).x, -0.075, 0.03)
end)

test("a bullet does not tunnel through a loose plate", function()
  local plate = add_box(0, 2, 0.05, 3)
  local bullet = shoot(true)
  always("it stays behind the plate", 30, function()
    return position(bullet).x < position(plate).x
  end)
  local momentum = mass(bullet) * velocity(bullet).x + mass(plate) * velocity(plate).x
  check_near("the two share its momentum", momentum, mass(bullet) * 300, 0.01)
end)

test("an ordinary ball at that speed does", function()
  local plate = add_box(0, 2, 0.05, 3)
  local ball = shoot(false)
  ticks(5)
  check("it is past the plate", position(ball).x > 10)
  check_eq("which felt nothing", velocity(plate), { x = 0, y = 0 })
end)

test("a bullet that leaves the world is removed", function()
  local bullet = shoot(true)
  eventually("only the floor is left", 240, function() return #bodies() == 1 end)
  check_error("its handle is stale", function() position(bullet) end, "it has been removed")
end)
