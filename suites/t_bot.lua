-- The bot, worked by player input alone.

before_each(function()
  bot.x, bot.y = 120, 80
end)

--- Picks a tool and works it at a cell.
local function use(tool, x, y, duration)
  hold(tool, 1)
  pointer(x, y)
  hold("use", duration)
end

test("it flies and then hovers", function()
  hold("right", 30)
  hold("up", 20)
  ticks(5)
  check_near("a cell a tick", { bot.x, bot.y }, { 150, 60 }, 1)
  local x, y = bot.x, bot.y
  always("it stays there", 30, function() return bot.x == x and bot.y == y end)
end)

test("half a stick is half the speed", function()
  axis("move_x", -0.5)
  ticks(60)
  check_near("30 cells in 60 ticks", bot.x, 90, 1)
end)

test("solids stop it and water does not", function()
  rect(0, 90, 239, 99, WATER)
  rect(150, 0, 150, 99, STONE)
  press("down")
  hold("right", 60)
  check_eq("it is in the corner of wall and ground", { bot.x, bot.y }, { 147, 97 })
end)

test("it cannot leave the world", function()
  press("up")
  hold("left", 200)
  check_eq("it is in the top left corner", { bot.x, bot.y }, { 2, 2 })
end)

test("it vacuums sand and blows it elsewhere", function()
  rect(128, 97, 132, 99, SAND)
  use("vacuum", 130, 98, 10)
  check_eq("the sand is in the bag", { count(SAND), bot.bag.sand }, { 0, 15 })
  check_eq("the ground is not", bot.bag.stone, 0)

  use("blow", 100, 80, 10)
  ticks(30)
  check_eq("the sand lies where it was blown", count(SAND, 90, 90, 110, 99), 15)
  check_eq("the bag is empty", bot.bag.sand, 0)
end)

test("it drills stone", function()
  local stone = total(STONE)
  use("drill", 120, 102, 20)
  check("there is a hole", surface(120) > 104)
  check("the stone is in the bag", bot.bag.stone > 40)
  check_eq("all of it", total(STONE), stone)
end)

test("its tools do not work out of reach", function()
  use("drill", 10, 102, 20)
  check_eq("the ground is whole", surface(10), 100)
end)

test("it builds a belt and undoes it", function()
  local money = world.money
  use("build", 133, 90, 5)
  check_eq("a belt is under the pointer", block(33, 22).kind, BELT)
  check_eq("it was paid for once", world.money, money - 10)

  hold("undo", 1)
  check_eq("it is gone", block(33, 22), nil)
  check_eq("the money is back", world.money, money)
end)

test("pause stops everything", function()
  put(50, 10, SAND)
  hold("pause", 1)
  hold("right", 20)
  check_eq("the grain hangs", at(50, 10), SAND)
  check_eq("so does the bot", bot.x, 120)

  hold("pause", 10)
  check_eq("the grain falls again", at(50, 20), SAND)
end)
