require("busted.runner")()

local log = {}
local function note(word) return function() log[#log + 1] = word end end
local function noted()
  local words = table.concat(log, " ")
  log = {}
  return words
end

describe("hooks", function()
  setup(note("setup"))
  lazy_setup(note("lazy"))
  teardown(note("teardown"))
  lazy_teardown(note("untidy"))
  after_each(note("after"))

  context("inside", function()
    note("body")()
    before_each(note("inner-before"))
    after_each(note("inner-after"))
    it("run around a test", function()
      finally(note("replaced"))
      finally(note("finally"))
      note("test")()
    end)
    it("run after a failure", function()
      finally(note("finally"))
      error("boom")
    end)
    it("run after pending", function()
      pending("later")
      note("unreached")()
    end)
  end)

  before_each(note("before"))
end)

describe("afterwards", function()
  lazy_setup(note("unneeded"))
  pending("nothing runs here", note("unreached"))
  pending("nor here")
end)

it("they ran in order", function()
  assert.equal("setup body lazy before inner-before test finally inner-after after "
    .. "before inner-before finally inner-after after before inner-before inner-after after untidy teardown", noted())
end)

describe("a test", function()
  it("passes with no assertion", function() end)
  spec("can be a spec", function() end)
  test("can be a test", function() end)
  it "can be curried" (function() assert.is_true(false) end)
  it("fails on any error", function() return nil + 1 end)
  it("fails on an error with no text", function() error() end)
  it("fails in a tail call", function() return assert.equal(1, 2) end)
  it("fails in a coroutine", function() coroutine.wrap(function() assert.equal(1, 2) end)() end)
  it("fails by its finally", function() finally(function() error("boom") end) end)
  it("can skip and still tidy", function()
    finally(note("tidied"))
    pending("sooner")
  end)
  it("has tidied", function() assert.equal("tidied", noted()) end)
  it("cannot hold another", function() it("inner", function() end) end)
  it("cannot hold a hook", function() before_each(function() end) end)
  it("sees what the file sets later", function() assert.equal(1, set_later) end)
  it("can use the modules", function()
    assert.equal(assert, require("luassert"))
    assert.equal(match, require("luassert.match"))
    assert.equal(spy, require("busted").spy)
    assert.is_true(require("luassert.util").deepcompare({ 1 }, { 1 }))
  end)
  it("has a command line", function() assert.is_table(arg) end)
  it("has levels", function() assert.equal(2, assert:get_level(assert:level(2))) end)
  it("cannot call what does not exist", function() async() end)
end)

set_later = 1

describe("globals", function()
  in_block = 1
  before_each(function() in_hook = (in_hook or 0) + 1 end)
  it("are nil until set", function()
    assert.is_nil(never_set)
    in_test = 1
    assert.same({ 1, 1, 1 }, { in_block, in_hook, in_test })
  end)
  it("last as long as their block", function() assert.same({ 1, 2 }, { in_block, in_hook, in_test }) end)
  it("stay out of _G", function() assert.is_nil(_G.in_block) end)
end)

it("a block's globals are gone", function() assert.same({}, { in_block, in_hook }) end)

insulate("insulate", function()
  _G.insulated, package.loaded.insulated = 1, 1
  it("keeps a change inside", function() assert.equal(1, insulated) end)
  expose("expose", function() _G.exposed, lifted = 1, 1 end)
  _G.setmetatable(_G, {})
end)

it("insulate undoes it", function() assert.same({}, { package.loaded.insulated, (getmetatable(_G)) }) end)
it("expose reaches past it", function() assert.same({ 1, 1 }, { exposed, lifted }) end)
it("expose keeps what came before it", function() assert.is_nil(insulated) end)

describe("shuffled", function()
  randomize()
  for number = 1, 4 do it("test " .. number, function() end) end
end)
