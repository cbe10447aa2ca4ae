-- The avalanche, once every grain is at rest.
scene("avalanche")
while world.awake_chunks > 0 do ticks(50) end
