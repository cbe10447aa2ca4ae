"""The sand world's ticks, through `runtime perf`, and its largest calls."""

import hashlib
import os
import timeit

from .install import PEERS
from .timing import HAS_PEAK, PEAK_KIB, ROOT, figure, run

CELLS = 2048 * 1024
# Scene, threads, and the target in yardsticks.
TARGETS = [
    ("avalanche", 2, 0.6),
    ("avalanche", 1, 1.2),
    ("dam", 2, 2),
    ("heat", 2, 4),
    ("settled", 2, 0.02),
    ("storm.lua", 2, None),
    ("mixed.lua", 2, None),
]
UNTUNED = {
    "storm.lua": """
        generate_world(1, 2048, 1024)
        for material, share in pairs({ [WATER] = 0.1, [SAND] = 0.05, [FIRE] = 0.01 }) do
          scatter(0, 0, 2047, 255, material, share)
        end
    """,
    "mixed.lua": """
        flat_world(2048, 1024, 1020)
        for _, material in ipairs({ STONE, WOOD, SAND, OIL, MAGMA, WATER }) do
          scatter(0, 0, 2047, 1019, material, 0.1)
        end
    """,
}
BEVY = PEERS / "bevy-sand"
# It takes too long for 200.
BEVY_TICKS = 20


def install(options):
    if options.bevy:
        source = ROOT / "tools/benchmarks/bevy-sand"
        run("cargo", "build", "--release", "--locked", "--target-dir", BEVY, folder=source, quiet=False)


def per_cell(bench, scene, threads, ticks=200):
    """Nanoseconds per cell per tick over the first ticks, in the best of five runs."""
    options = ["--threads", threads, "--ticks", ticks, "--warmup=0", "--frames=0", "--runs=5"]
    bench.wake_cores()
    bench.run(bench.runtime, "perf", scene, *options, "--json=perf.json")
    return bench.read_json("perf.json")["scenes"][0]["tick"]["time"]["best_mean"] * 1e6 / CELLS


def measure(bench):
    bench.table("The sand world at 2048×1024, per cell per tick")
    for name, code in UNTUNED.items():
        bench.write(name, code)
    yardstick = bench.options.yardstick and float(bench.run(bench.options.yardstick))
    for scene, threads, target in TARGETS:
        bench.row(
            f"{scene.removesuffix('.lua')}, {threads} thread{'s' * (threads > 1)}",
            per_cell(bench, scene, threads),
            yardstick and {"yardstick": yardstick},
            limit=yardstick and target and yardstick * target,
            target=target and f"{target} yardsticks",
            unit="ns",
        )
    for scene in ["avalanche", "dam"] if bench.options.bevy else []:
        peers = {"bevy_falling_sand": float(bench.run(BEVY / "release/bevy-sand", scene, BEVY_TICKS))}
        ours = per_cell(bench, scene, os.cpu_count(), BEVY_TICKS)
        bench.row(f"{scene}, first {BEVY_TICKS} ticks, all cores", ours, peers, speedup=2, unit="ns")
    measure_calls(bench)


def measure_calls(bench):
    bench.table("Calls on that world, from Lua")

    def row(call, peers=None, limit=None, count=40):
        def command(n):
            return [bench.runtime, "run", "-e", f'require("workloads").heat() for _ = 1, {n} do {call} end']

        bench.row(f"`{call}`", bench.time_each(command, count, runs=5), peers, limit=limit)

    def best(work):
        return min(timeit.repeat(work, number=1, repeat=20)) * 1000

    # A cell is a byte of material and two of temperature.
    state = bytearray(os.urandom(CELLS * 3))
    copy = {f"copying {figure(len(state) / 1e6)} MB": best(lambda: bytes(state))}
    row("generate_world(1, 2048, 1024)", limit=50)
    row("count(WATER)", copy, count=400)
    row("rect(0, 0, 2047, 1023, SAND)", copy, count=100)
    row("snapshot()", copy)
    row("state_hash()", {"SHA-256 of as much": best(lambda: hashlib.sha256(state))})
    if HAS_PEAK:
        code = f"local before = {PEAK_KIB} require('workloads').heat() ticks(200) print({PEAK_KIB} - before)"
        held = float(bench.run(bench.runtime, "run", "-e", code)) * 1024 / CELLS
        bench.row("memory for each cell", held, limit=8, unit="bytes")
