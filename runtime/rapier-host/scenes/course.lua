-- The player, a ledge to jump onto, and a tower to shoot down. Returns the ledge and the tower.
add_player(-6, 0.6)
local ledge = add_box(0, 0.6, 4, 1.2, { fixed = true })
local tower = {}
for level = 0, 4 do tower[#tower + 1] = add_box(7, 0.4 + level * 0.8, 0.5, 0.8) end
return { ledge = ledge, tower = tower }
