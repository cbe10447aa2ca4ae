flat_world(200, 120, 90)
run("world.money = 900")
for bx = 10, 17 do place_block(BELT, bx, 15, { dir = RIGHT, free = true }) end
rect(44, 44, 59, 59, SAND)
ticks(400)
check("a belt delivers its load", count(SAND, 72, 60, 199, 89) > 120)
golden("belt", shot { freeze = true, viewport = "384x288", zoom = 2 })
