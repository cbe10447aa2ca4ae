-- A pyramid of crates, `vars.rows` high or else six. Returns the crates, the top one last.
local rows = vars.rows or 6
local crates = {}
for row = 0, rows - 1 do
  for column = 0, rows - row - 1 do
    local x = (column - (rows - row - 1) / 2) * 1.05
    crates[#crates + 1] = add_box(x, row + 0.5, 1, 1)
  end
end
return crates
