-- How a world is computed never changes what is computed. This hash holds on every machine and at
-- any `--threads`; `runtime verify` runs it at 1, 2 and 8, and with each set of vector instructions.
local PINNED = "80f775de20e61cee615b035da3028915d1ed5e8fb285629fe8c4830bdef0368f"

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
