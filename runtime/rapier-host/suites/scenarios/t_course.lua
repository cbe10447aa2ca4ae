-- Playing the course. `rapier-host record leap` films a scenario into runs/record/leap/.

local course

before_each(function()
  course = scene("course")
  ticks(10)
end)

scenario("leap", function()
  probe("x", function() return player.x end)
  probe("grounded", function() return player.grounded end)

  local leap = action(function()
    hold("right", 20)
    press("jump")
    hold("right", 40)
    eventually("it lands", 60, function() return player.grounded end)
    ticks(20)
  end, { zoom = 60 })

  check("the player stands on the ledge", touching(player.body, course.ledge) and player.y > 1.7)
  check_eq("it moves in the tick of the key", leap.latency.x, 1)
  check_eq("it leaves the ground in the tick of the jump", leap.latency.grounded, 21)
end)

scenario("topple", function()
  local top = course.tower[#course.tower]
  teleport(player.body, 0, 1.8)
  ticks(10)
  probe("pushed", function() return math.abs(position(course.tower[3]).x - 7) > 0.05 end)

  local shot = action(function()
    pointer(7, 2.2)
    hold("fire", 1)
    ticks(120)
  end, { zoom = 60, camera = { x = 5, y = 2.5 } })

  check("the bullet crosses six metres in a quarter of a second", shot.latency.pushed <= 15)
  check("the top block has fallen", position(top).y < 3)
end)
