-- What a shot shows.

test("every kind of body and joint is drawn", function()
  scene("playground")
  ticks(40)
  local before = state_hash()
  golden("playground", shot { freeze = true, viewport = "480x200" })
  check_eq("drawing changes nothing", state_hash(), before)
end)

test("zoom is pixels to a metre, around the camera", function()
  add_box(10, 3, 2, 2, { colour = "coral" })
  local picture = shot { viewport = "100x100", zoom = 20, camera = { x = 10, y = 4 } }
  local function is_crate(x, y) return picture:pixel(x, y).r > 120 end
  check("the crate fills 40 pixels below the centre", is_crate(32, 54) and is_crate(67, 86))
  check("and no more", not (is_crate(28, 70) or is_crate(71, 70) or is_crate(50, 48)))
end)

test("contacts can be marked", function()
  add_box(0, 0.5, 1, 1)
  add_ball(0, 1.4, 0.4)
  ticks(30)
  local close = { x = 0, y = 0.8 }
  golden("contacts", shot { viewport = "96x112", zoom = 48, camera = close, contacts = true, grid = false })
end)

test("the player blinks by the animation clock", function()
  add_player(0, 0.6)
  local function eye(frame)
    return shot { freeze = frame, viewport = "3x3", zoom = 100, camera = { x = -0.06, y = 0.89 } }:pixel(1, 1)
  end
  check("the eye is white when open", eye(0).r > 240)
  check("and green when shut", eye(195).r < 120)
end)

test("any zoom and camera give a picture", function()
  scene("playground")
  for _, zoom in ipairs { 1e-300, 1e-3, 1e4, 1e9, 1e300 } do
    for _, x in ipairs { 0.4, 1e300 } do
      local picture = shot { viewport = "32x32", zoom = zoom, camera = { x = x, y = 2.85 }, contacts = true }
      check_eq("it is opaque", picture:pixel(16, 16).a, 255)
    end
  end
end)
