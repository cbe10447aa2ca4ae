-- How a world is computed never changes what is computed. This hash holds on every machine and at
-- any `--threads`; `runtime verify` runs it at 1, 2 and 8, and with each set of vector instructions.
local PINNED = "0dc8fa7ac2c042982b0effebf7fd02782eaccaa5a46b0c4836c85d9dd8dbe664"

before_each(function()
  new_world({ seed = 1 })
  scene("jumble")
end)

test("a busy world ends up the same everywhere", function()
  ticks(150)
  check_eq("its state is the pinned one", state_hash(), PINNED)
end)

test("sleeping changes no outcome", function()
  for _ = 1, 150 do
    wake_all()
    ticks(1)
  end
  check_eq("its state is the pinned one", state_hash(), PINNED)
end)
