-- A flat, empty work area in the middle of a generated world, with the camera on it.
-- Sets `vars.floor` (the first row of ground) and `vars.left` and `vars.right` (its columns).
generate_world(688, 1024, 512)
vars.left, vars.right, vars.floor = 352, 671, 202

rect(vars.left - 4, 0, vars.right + 4, vars.floor - 1, AIR)
rect(vars.left - 4, vars.floor, vars.right + 4, vars.floor + 39, STONE)
world.camera = { x = 512, y = vars.floor - 40 }
