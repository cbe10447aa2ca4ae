-- How a world is computed never changes what is computed. This hash holds on every machine and at
-- any `--threads`; `runtime verify` runs it at 1, 2 and 8, and with each set of vector instructions.
local PINNED = "12e8e82da9e1e09a509afd9b70b9319fdf7ea10e14e6282b5497ff36ca115b74"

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
