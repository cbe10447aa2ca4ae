"""The whole runner process, beside busted and luaunit on the same tests."""

import shutil

from .install import debian
from .timing import HAS_PEAK, PEAK_KIB

# For each sort of file: its name, its text, and the text of one test in it.
SORTS = {
    "lua": (
        "lua/suites/t_{file}.lua",
        "{tests}",
        'test("adds {n}", function() check_eq("sum", {n} + 1, {sum}) end)\n',
    ),
    "rhai": (
        "rhai/suites/t_{file}.rhai",
        "{tests}",
        'test("adds {n}", || check_eq("sum", {n} + 1, {sum}));\n',
    ),
    "busted": (
        "spec/f{file}_spec.lua",
        'describe("file {file}", function()\n{tests}end)\n',
        'it("adds {n}", function() assert.are.equal({sum}, {n} + 1) end)\n',
    ),
    "luaunit": (
        "unit/f{file}.lua",
        'local lu = require("luaunit")\nlocal T = {{}}\nTest{file} = T\n{tests}',
        "function T:testAdds{n}() lu.assertEquals({n} + 1, {sum}) end\n",
    ),
}

# For each sort of file: a long loop, a check of a condition, and a check of equality.
LOOPS = {
    "lua": ("for i = 1, 1e6 do %s end\n", 'check("ok", i > 0)', 'check_eq("ok", i, i)'),
    "rhai": ("for i in 1..=1000000 { %s }\n", 'check("ok", i > 0);', 'check_eq("ok", i, i);'),
    "busted": (
        'it("loops", function() for i = 1, 1e6 do %s end end)\n',
        "assert.is_true(i > 0)",
        "assert.are.equal(i, i)",
    ),
    "luaunit": (
        "function T:testLoops() for i = 1, 1e6 do %s end end\n",
        "lu.assertTrue(i > 0)",
        "lu.assertEquals(i, i)",
    ),
}

# Five tests of the kinds that real specs have.
VARIED = """
describe("a stack", function()
  local stack
  before_each(function() stack = { items = { 1, 2, 3 }, name = "stack" } end)
  it("has its items", function() assert.are.same({ items = { 1, 2, 3 }, name = "stack" }, stack) end)
  it("is not empty", function() assert.is_not_nil(stack.items[1]) assert.is_true(#stack.items > 0) end)
  it("has a name", function() assert.matches("^st", stack.name) end)
  it("raises", function() assert.has_error(function() error("full") end, "full") end)
  it("tells", function()
    local told = spy.new(function() end)
    told(stack.name, 3)
    assert.spy(told).was.called_with("stack", match.is_number())
  end)
end)
"""

LANGUAGES = ["Lua", "Rhai"]
LUAUNIT = ["lua5.4", "unit/all.lua"]


def install(_):
    debian("lua5.4", "luajit", "lua-busted", "lua-unit")


def write_files(bench, files, body_of):
    """Writes the same tests for every runner, in the place of any earlier ones."""
    for sort, (name, text, _) in SORTS.items():
        shutil.rmtree(bench.folder / name.split("/")[0], ignore_errors=True)
        for file in range(files):
            bench.write(name.format(file=file), text.format(file=file, tests=body_of(sort)))
    bench.write(
        "unit/all.lua",
        f'for file = 0, {files - 1} do dofile("unit/f" .. file .. ".lua") end\n'
        'os.exit(require("luaunit").LuaUnit.run())\n',
    )


def write_tests(bench, files, tests):
    def body_of(sort):
        return "".join(SORTS[sort][2].format(n=n, sum=n + 1) for n in range(tests))

    write_files(bench, files, body_of)


def write_loop(bench, equality):
    write_files(bench, 1, lambda sort: LOOPS[sort][0] % LOOPS[sort][2 if equality else 1])


def ours(bench, language, runs):
    return bench.time(bench.runtime, f"{language.lower()}/suites", runs=runs)


def busted(bench, interpreter, runs):
    return bench.time(interpreter, shutil.which("busted"), runs=runs)


def measure(bench):
    bench.table("Running suites")
    write_tests(bench, 1, 1)
    peers = {"luaunit": bench.time(*LUAUNIT, runs=200), "busted": busted(bench, "lua5.4", 50)}
    for language in LANGUAGES:
        bench.row(f"one file, one check: {language}", ours(bench, language, 200), peers, limit=4)

    write_tests(bench, 200, 50)
    peers = {"luaunit": bench.time(*LUAUNIT, runs=15)}
    few = {language: ours(bench, language, 15) for language in LANGUAGES}
    for language, speedup in zip(LANGUAGES, [2, 1]):
        bench.row(f"200 files of 50 tests: {language}", few[language], peers, speedup=speedup)
    write_tests(bench, 2000, 50)
    for language in LANGUAGES:
        growth = ours(bench, language, 5) / few[language]
        bench.row(f"2,000 files against 200: {language}", growth, limit=11, unit="times")

    for equality, checks in [(False, "conditions"), (True, "equalities")]:
        write_loop(bench, equality)
        peers = {"luaunit": bench.time(*LUAUNIT, runs=5), "busted on LuaJIT": busted(bench, "luajit", 1)}
        for language in LANGUAGES:
            bench.row(f"a million {checks}: {language}", ours(bench, language, 5), peers, limit=100)
    if HAS_PEAK:
        measure_memory(bench)


def measure_memory(bench):
    bench.write("t_memory.lua", f"""
        local function peak_after(count)
          for i = 1, count do check("ok", i > 0) end
          return {PEAK_KIB}
        end
        local before = peak_after(1000)
        io.open("grown.json", "w"):write(peak_after(1000000) - before):close()
    """)
    bench.run(bench.runtime, "t_memory.lua")
    bench.row("memory that a million checks add", bench.read_json("grown.json"), limit=1024, unit="KiB")


def measure_specs(bench):
    bench.table("busted's spec files")
    command = [bench.runtime, "spec", "--require", "busted", "--pattern", "*_spec.lua"]

    def row(work, runs, busted_runs, speedup=None):
        peers = {"busted on LuaJIT": busted(bench, "luajit", busted_runs)}
        bench.row(work, bench.time(*command, runs=runs), peers, speedup=speedup)

    write_tests(bench, 1, 1)
    row("one file, one assertion", 100, 30)
    write_tests(bench, 200, 50)
    row("200 files of 50 tests", 15, 5, speedup=10)
    write_loop(bench, equality=True)
    row("a million assertions", 5, 1)
    for file in range(200):
        bench.write(f"spec/f{file}_spec.lua", f'describe("file {file}", function()\n{VARIED * 10}end)\n')
    row("200 files with hooks, tables, errors and spies", 10, 3)
