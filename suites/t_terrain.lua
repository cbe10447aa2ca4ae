-- Generated worlds.
local rigs = require("rigs")

test("a seed always gives the same world", function()
  local pinned = {
    "0a7544eb9f1013d970cd2cb6c98604f8e49673bc703ec775fd92f3f5cfce4f0c",
    "9d18c36d7e22703afdf1f003b630e618b9931d58688e98f53cb6223c1be0c034",
    "b7a004e843fe8325424630e33c52fbf7aef4d4b57afbfad1b19fcbdee8dfae96",
  }
  for seed, hash in ipairs(pinned) do
    generate_world(seed, 1024, 512)
    check_eq("seed " .. seed, state_hash({ "material", "temp" }), hash)
  end
end)

test("there are hills, caves, ore and trees", function()
  generate_world(1, 1024, 512)
  check("hills", rigs.unevenness(0, 1023) > 40)
  check("caves", count(AIR, 0, 320, 1023, 511) > 5000)
  check("ore and coal", count(ORE) > 1000 and count(COAL) > 1000)
  check("trees", count(WOOD) > 500)
end)

test("lakes keep their water through 3,000 ticks", function()
  generate_world(2, 1280, 96)
  local water = count(WATER)
  check("there are several", #lakes() >= 3)
  ticks(3000)

  check_eq("no water is lost", count(WATER), water)
  for _, lake in ipairs(lakes()) do
    local middle, width = (lake.x0 + lake.x1) // 2, lake.x1 - lake.x0 + 1
    check_eq("the top row is full", count(WATER, lake.x0, lake.y0, lake.x1, lake.y0), width)
    check_eq("none is above it", count(WATER, lake.x0, 0, lake.x1, lake.y0 - 1), 0)
    check("it is at least 12 deep", count(WATER, middle, lake.y0, middle, lake.y1) >= 12)
    check_eq("its bed is clay", at(middle, lake.y1 + 1), CLAY)
  end
end)

test("a large world is at rest from the start", function()
  generate_world(3, 4096, 1536)
  rigs.settle(5)
end)

test("clear-sky is a flat place to work", function()
  scene("clear-sky")
  ticks(200)
  check_eq("the floor is where it says", surface(world.camera.x), vars.floor)
  check_eq("and level from end to end", rigs.unevenness(vars.left, vars.right), 0)
end)
