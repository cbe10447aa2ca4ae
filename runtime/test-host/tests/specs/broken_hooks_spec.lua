-- The two runners name these failures differently, so the last test says what ran.

local log = {}
local function note(word) return function() log[#log + 1] = word end end
local function boom() error("boom") end

describe("body", function()
  teardown(note("unreached"))
  it("test", note("unreached"))
  boom()
end)

describe("first", function()
  setup(boom)
  setup(note("second-setup"))
  teardown(note("teardown"))
  it("test", note("unreached"))
end)

describe("lazy", function()
  lazy_setup(boom)
  lazy_teardown(note("lazy-teardown"))
  it("test", note("unreached"))
  describe("inner", function() it("test", note("unreached")) end)
end)

describe("before", function()
  before_each(boom)
  after_each(note("after"))
  describe("inner", function()
    before_each(note("unreached"))
    after_each(note("unreached"))
    it("test", note("unreached"))
  end)
end)

describe("last", function()
  teardown(function() assert.is_true(false) end)
  it("test", note("test"))
end)

it("only the right things ran", function()
  assert.equal("second-setup teardown lazy-teardown after test", table.concat(log, " "))
end)
