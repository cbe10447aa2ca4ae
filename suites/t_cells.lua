-- Writing and reading cells, and the mistakes that are refused.

test("paint is the inverse of dump", function()
  scatter(0, 0, 239, 99, SAND, 0.3)
  scatter(0, 0, 239, 99, MAGMA, 0.1)
  local text, before = dump(), state_hash({ "material", "temp" })
  new_world()
  paint(0, 0, text)
  check_eq("the cells are the same", state_hash({ "material", "temp" }), before)
end)

test("a dump can show rulers and temperatures", function()
  paint(9, 99, "i~*")
  check_eq("the text", dump(9, 99, 11, 100, { ruler = true, temp = true }), table.concat({
    "     10",
    "    901",
    " 99 i~*  -40   20 1400",
    "100 ###   20   20   20",
  }, "\n"))
end)

test("scatter fills exactly its share", function()
  scatter(10, 10, 109, 59, SAND, 0.25)
  check_eq("a quarter of the rectangle", count(SAND, 10, 10, 109, 59), 1250)
  check_near("half of that in each half", count(SAND, 10, 10, 109, 34), 625, 80)
end)

test("a rectangle goes round blocks", function()
  place_block(WALL, 1, 1, { free = true })
  rect(0, 0, 11, 11, CLAY)
  check_eq("the block is still there", at(5, 5), "block")
  check_eq("the rest is filled", count(CLAY), 12 * 12 - 4 * 4)
end)

test("mistakes are refused, and change nothing", function()
  local before = state_hash()
  check_error("a cell outside", function() put(240, 0, SAND) end, "x = 240 is outside the world")
  check_error("corners swapped", function() rect(9, 0, 5, 5, SAND) end, "x1 = 5 comes before")
  check_error("a percentage", function() scatter(0, 0, 9, 9, SAND, 50) end, "from 0 to 1")
  check_error("too cold", function() set_temp(0, 0, 9, 9, -300) end, "-273 to 3500")
  check_error("a strange character", function() paint(0, 0, "ss\nsé") end, "line 2, column 2")
  check_error("text over the edge", function() paint(239, 0, "ss") end, "outside the world")
  check_error("too large", function() flat_world(5000, 5000, 0) end, "16 million cells")
  check_eq("the world is as it was", state_hash(), before)
end)
