-- How the bot handles. `runtime record fly` films a scenario into runs/record/fly/.

local FILM = { zoom = 8, hud = true }

before_each(function()
  generate_world(3, 480, 256)
  bot.x, bot.y = 150, 70
  probe("x", function() return bot.x end)
  probe("y", function() return bot.y end)
end)

scenario("fly", function()
  local flight = action(function()
    hold("right", 70)
    hold("down", 30)
    ticks(10)
  end, FILM)

  check_near("it flies a cell a tick, right and then down", { bot.x, bot.y }, { 220, 100 }, 1)
  check("it answers the key within two ticks", flight.latency.x <= 2)
  check_eq("it keeps its height while it flies right", flight.samples.y[70], 70)
  check_eq("it hovers once the keys are up", flight.samples.y[105], bot.y)
end)

scenario("stick", function()
  local flight = action(function()
    for _, tilt in ipairs { 0.25, 0.5, 1 } do
      axis("move_x", tilt)
      ticks(40)
    end
    axis("move_x", 0)
    ticks(10)
  end, FILM)

  local x = flight.samples.x
  local speeds = { (x[40] - x[20]) / 20, (x[80] - x[60]) / 20, (x[120] - x[100]) / 20 }
  check_near("its speed follows the tilt of the stick", speeds, { 0.25, 0.5, 1 }, 0.05)
  check_eq("it does not drift up or down", flight.latency.y, nil)
  check_eq("it stops when the stick is let go", x[125], bot.x)
end)

scenario("pause", function()
  rect(135, 44, 144, 54, SAND)
  probe("paused", function() return world.paused end)
  probe("cells", function() return state_hash { "material" } end)

  local play = action(function()
    press("right")
    ticks(15)
    hold("pause", 30)
    ticks(1)
    hold("pause", 30)
    release("right")
  end, FILM)

  local at = play.samples
  check_eq("the key pauses at once", { at.paused[15], at.paused[16] }, { false, true })
  check_eq("the sand hangs in the air", at.cells[46], at.cells[16])
  check_eq("the bot hangs too, though its key is down", at.x[46], at.x[16])
  check("a second press resumes", not world.paused)
  check("the sand falls on", at.cells[play.ticks] ~= at.cells[46])
  check("the bot flies on", bot.x > at.x[46] + 20)
end)
