-- Random heaps of bodies, randomly meddled with.

local function pick(list) return list[random(1, #list)] end

local function drop()
  local x, y, size = random(-15, 15) / 10, random(10, 40) / 10, random(2, 6) / 10
  return random(0, 1) == 0 and add_ball(x, y, size) or add_box(x, y, size * 2, size)
end

local function meddle(loose)
  local moves = {
    function() ticks(random(1, 10)) end,
    function() loose[#loose + 1] = drop() end,
    function() set_velocity(pick(loose), random(-4, 4), random(-4, 4)) end,
    function() teleport(pick(loose), random(-2, 2), random(1, 4)) end,
    function() pcall(add_rope, pick(loose), pick(loose), 8) end,
    function()
      if #loose > 1 then remove_body(table.remove(loose, random(1, #loose))) end
    end,
  }
  for _ = 1, random(1, 20) do pick(moves)() end
end

explore("a snapshot has the same future", 15, function()
  meddle({ drop() })
  local saved, span = snapshot(), random(1, 40)
  ticks(span)
  local original = state_hash()
  restore(saved)
  ticks(span)
  check_eq("it ends the same way", state_hash(), original)
end)

explore("nothing sinks through the floor", 15, function()
  local loose = { drop() }
  meddle(loose)
  ticks(60)
  for _, body in ipairs(loose) do check("each centre is above it", position(body).y > 0) end
end)
