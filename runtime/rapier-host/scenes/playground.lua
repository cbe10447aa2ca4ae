-- One of everything: a wrecking ball, a rope bridge, a weight on a spring, and the player.
for row = 0, 3 do
  for column = 0, 3 - row do add_box(-6.5 + column * 0.85 + row * 0.425, 0.4 + row * 0.8, 0.8, 0.8) end
end
local hook = add_box(-7.5, 7, 1, 0.3, { fixed = true })
add_rope(hook, add_ball(-12, 4.5, 0.7, { density = 3, colour = "coral" }), 5.3)

local previous = add_box(-0.4, 1.5, 0.8, 3, { fixed = true })
for plank = 0, 7 do
  local next_plank = add_box(0.375 + plank * 0.75, 2.85, 0.7, 0.2, { density = 8, colour = "amber" })
  add_hinge(previous, next_plank, plank * 0.75, 2.85)
  previous = next_plank
end
add_hinge(previous, add_box(6.4, 1.5, 0.8, 3, { fixed = true }), 6, 2.85)
add_player(2.5, 3.6)

local gallows = add_box(9, 7, 1, 0.3, { fixed = true })
add_spring(gallows, add_box(9, 5, 1, 1, { colour = "violet" }), 10)
add_rubble(9.5, 0, 4, 3)
