local function double(n) return n * 2 end

describe("a spy", function()
  local shared = { 1 }
  local CLAIMS = {
    { "called" }, { "called", 0 }, { "called", 2 }, { "called", 3 },
    { "called_at_least", 2 }, { "called_at_least", 3 }, { "called_at_most", 1 }, { "called_at_most", 2 },
    { "called_more_than", 1 }, { "called_more_than", 2 }, { "called_less_than", 2 }, { "called_less_than", 3 },
    { "called_with", 1 }, { "called_with", 2 }, { "called_with" }, { "called_with", 1, nil, n = 3 },
    { "called_with", 4, { 1 }, "abc" }, { "called_with", 4, { 2 }, "abc" }, { "called_with", 4, { 1 } },
    { "called_with", match._ }, { "called_with", match._, match._ },
    { "called_with", match.is_number(), match.is_table(), match.is_not_nil() },
    { "called_with", match.is_near(5, 1), match.is_same({ 1 }), match.matches("b.$") },
    { "called_with", 4, match.is_ref(shared), match._ }, { "called_with", 4, match.is_ref({ 1 }), match._ },
    { "called_with", 4, match.is_equal(shared), match._ }, { "called_with", 4, match.is_unique(), match.is_truthy() },
    { "called_with", 4, { match._ }, "abc" }, { "called_with", match.is_not.equals(1) },
    { "called_with", match.any_of(match.is_string(), match.is_equal(1)) },
    { "called_with", match.all_of(match.is_number(), match.is_falsy()) },
    { "called_with", match.none_of(match.is_string(), match.is_true()) },
    { "called_with", match.is_not.any_of(match.is_number()) },
    { "returned_with", 8 }, { "returned_with", 3 }, { "returned_with", match.is_number() },
  }
  local used, unused

  before_each(function()
    used, unused, shared[1] = spy.new(double), spy(double), 1
    used(1)
    used(4, shared, "abc")
    shared[1] = 2
  end)

  for number, claim in ipairs(CLAIMS) do
    local name, label = claim[1], number .. " " .. claim[1]
    it(label, function() assert.spy(used).was[name](table.unpack(claim, 2, claim.n)) end)
    it(label .. " negated", function() assert.spy(used).was_not[name](table.unpack(claim, 2, claim.n)) end)
    it(label .. " unused", function() assert.spy(unused).was[name](table.unpack(claim, 2, claim.n)) end)
    it(label .. " neither", function() assert.spy(unused).was_not[name](table.unpack(claim, 2, claim.n)) end)
  end

  it("keeps its calls", function()
    assert.same({ 4, { 1 }, "abc", n = 3 }, used.calls[2].vals)
    assert.equal(shared, used.calls[2].refs[2])
    assert.equal(8, used.returnvals[2].vals[1])
  end)
  it("can be cleared", function() assert.spy(used:clear()).was_not_called() end)
  it("is needed", function() assert.spy(double).was_not_called() end)
  it("must be named", function() assert.was_not_called() end)
  it("needs a function", function() spy.new(5) end)
  it("can be put on a table and taken off", function()
    local owner = { double = double }
    spy.on(owner, "double")
    assert.equal(6, owner.double(3))
    assert.spy(owner.double).was_called_with(3)
    assert.equal(double, owner.double:revert())
    assert.equal(double, owner.double)
  end)
  it("matches a method's self", function()
    local owner = { greet = function() end }
    local watched = spy.on(owner, "greet")
    owner:greet("hi")
    assert.spy(watched).was_called_with(owner, "hi")
    assert.spy(watched).was_called_with(match.is_ref(owner), "hi")
  end)
  it("takes a spec's own matcher", function()
    assert:register("matcher", "above", function(_, arguments)
      return function(value) return value > arguments[1] end
    end)
    assert.spy(used).was_called_with(match.is_above(3), match._, match._)
    assert.spy(used).was_not_called_with(match.is_above(4), match._, match._)
  end)
  it("refuses an unknown matcher", function() match.is_purple() end)
  it("refuses a matcher's bad argument", function() match.any_of(1) end)
end)

describe("a stub", function()
  local owner

  before_each(function() owner = { double = double, size = 3, inner = { double = double } } end)

  it("returns nothing", function()
    stub(owner, "double")
    assert.is_nil((owner.double(1)))
    assert.stub(owner.double).was_called_with(1)
  end)
  it("returns what it was given", function() assert.same({ 1, 2 }, { stub(owner, "double", 1, 2)() }) end)
  it("calls what it was given", function() assert.equal(8, stub(owner, "absent", double)(4)) end)
  it("answers by its arguments", function()
    local stubbed = stub.new(owner, "double").returns("any")
    stubbed.on_call_with(1).returns("one").on_call_with(match.is_number()).invokes(double)
    assert.same({ "one", 4, "any" }, { owner.double(1), owner.double(2), (owner.double("x")) })
    stubbed.by_default.invokes(string.upper)
    assert.equal("X", owner.double("x"))
  end)
  it("can be blank", function() assert.stub(stub()).was_not_called() end)
  it("leaves no key that was not there", function()
    stub(owner, "absent"):revert()
    assert.is_nil(owner.absent)
  end)
  it("refuses a number", function() stub(owner, "size") end)
  it("is undone by a snapshot", function()
    local snapshot = assert:snapshot()
    stub(owner, "double")
    snapshot:revert()
    assert.equal(double, owner.double)
  end)
  it("can silence print", function()
    local printed = stub(_G, "print")
    print("hello")
    printed:revert()
    assert.stub(printed).was_called_with("hello")
  end)
  it("is what a mock can be made of", function()
    mock(owner, true)
    assert.is_nil((owner.inner.double(1)))
    assert.stub(owner.inner.double).was_called(1)
    mock.clear(owner)
    assert.stub(owner.inner.double).was_called(0)
    mock.revert(owner)
    assert.same({ double = double, size = 3, inner = { double = double } }, owner)
  end)
  it("is not what a mock is by default", function()
    assert.equal(2, mock(owner).double(1))
    assert.spy(owner.double).was_called()
  end)
end)
