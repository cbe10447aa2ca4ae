-- How sand falls and piles up. Each test starts in the default world: 240×160, ground at row 100.
local rigs = require("rigs")

test("a grain falls a cell a tick", function()
  put(120, 10, SAND)
  ticks(30)
  check_eq("it is 30 rows down", at(120, 40), SAND)
  check_eq("it left nothing behind", count(SAND), 1)
end)

test("a block of sand falls in one piece", function()
  rect(50, 5, 149, 44, SAND)
  ticks(50)
  check_eq("every grain is 50 rows down", count(SAND, 50, 55, 149, 94), 100 * 40)
end)

test("a pile keeps its slope", function()
  for _ = 1, 400 do
    put(120, 50, SAND)
    ticks(1)
  end
  rigs.settle(100)
  check_near("400 grains stand 20 high", 100 - surface(120), 20, 1)
  check_near("and half as high half way out", { surface(110), surface(130) }, { 90, 90 }, 1)
end)

test("a pile collapses when it is cut", function()
  rect(110, 40, 129, 99, SAND)
  rigs.settle(400)
  local peak = surface(119)

  rect(120, 0, 239, 99, AIR)
  rigs.settle(400)
  check("the peak is lower", surface(119) > peak + 5)
  check("sand has run into the cut", count(SAND, 120, 0, 239, 99) > 50)
end)

test("a sleeping pile falls as soon as its floor goes", function()
  rigs.tank(100, 10, 139, 69)
  rect(100, 10, 139, 69, SAND)
  rigs.settle(10)

  rect(100, 70, 139, 70, AIR)
  ticks(1)
  check_eq("all of it moves in the first tick", count(SAND, 100, 11, 139, 70), 40 * 60)
end)

test("an hourglass runs empty", function()
  scene("hourglass")
  local grains = count(SAND)
  rigs.settle(1500)
  check_eq("every grain is below the hole", count(SAND, 0, 71, 119, 109), grains)
end)

test("an avalanche is over within 800 ticks", function()
  vars.width, vars.height = 612, 384
  scene("avalanche")
  local grains = count(SAND)
  rigs.settle(800)
  check_eq("no grain is lost", count(SAND), grains)
end)
