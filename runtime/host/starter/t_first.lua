-- Each test has a fresh world. Break a check, and run `runtime --debug` to look around.

test("water fills the basin", function()
  scene("basin")
  local poured = count(WATER)
  ticks(300)
  check_eq("none of it spills", count(WATER, 22, 36, 73, 55), poured)
end)

test("sand sinks in water", function()
  scene("basin")
  put(48, 2, SAND)
  eventually("the grain reaches the floor", 600, function()
    return count(SAND, 22, 55, 73, 55) == 1
  end)
end)
