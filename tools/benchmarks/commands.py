"""The commands that have a target and no peer: `record`, `repl` and `verify`."""

import collections
import json
import os
import pty
import select
import shutil
import statistics
import subprocess
import termios
import time

from .timing import ROOT, Failed

WHERE_IS_THE_CURSOR = b"\x1b[6n"


def copy_project(bench):
    for folder in ["suites", "scenes", "goldens"]:
        shutil.copytree(ROOT / folder, bench.folder / folder)


def measure_record(bench):
    bench.table("Filming at 1280×720 with no GPU and no WebM")
    copy_project(bench)
    for name, look in [("fly", "pixel"), ("drill", "pixel"), ("fly", "smooth")]:
        options = ["--look", look, "--viewport", "1280x720", "--gpu", "cpu", "--no-video"]
        wall = bench.time(bench.runtime, "record", name, *options, runs=3)
        action = bench.read_json(f"runs/record/{name}/1280x720/summary.json")["durationMs"]
        bench.row(f"`{name}`, {look} look", wall, {"real time": action}, speedup=2)


def time_to_prompt(bench, language):
    """Milliseconds from starting the REPL on a terminal until its prompt is there."""
    terminal, inner = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    # Its history is kept under the home folder.
    homes = dict.fromkeys(["HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"], str(bench.folder))
    started = time.perf_counter()
    repl = subprocess.Popen(
        [bench.runtime, "repl", "--lang", language],
        cwd=bench.folder, env={**os.environ, **homes, "TERM": "xterm"},
        stdin=inner, stdout=inner, stderr=inner, start_new_session=True,
    )
    shown = b""
    try:
        while f"{language}>".encode() not in shown:
            if not select.select([terminal], [], [], 5)[0]:
                raise Failed(f"the REPL showed no prompt, only {shown!r}")
            more = os.read(terminal, 4096)
            shown += more
            os.write(terminal, b"\x1b[1;1R" * more.count(WHERE_IS_THE_CURSOR))
        return (time.perf_counter() - started) * 1000
    finally:
        repl.kill()
        repl.wait()
        os.close(terminal)
        os.close(inner)


def measure_repl(bench):
    bench.table("The REPL")
    for language in ["lua", "rhai"]:
        times = [time_to_prompt(bench, language) for _ in range(20)]
        bench.row(f"first prompt: {language.title()}", statistics.median(times), limit=30)


def suites_of(bench, *arguments):
    """The JSON record of each suite, with one running at a time."""
    lines = bench.run(bench.runtime, *arguments, "--gpu=cpu", "--jobs=1", "--threads=1", "--format=json")
    return [record for record in map(json.loads, lines.splitlines()) if record["type"] == "suite"]


def measure_verify(bench):
    bench.table("Verifying `suites/`: the suites' own times in each way of running")
    copy_project(bench)
    plain = statistics.median(sum(suite["micros"] for suite in suites_of(bench)) for _ in range(3)) / 1000
    ways = collections.Counter()
    for suite in suites_of(bench, "verify"):
        for way in suite["cases"]:
            ways[way["name"]] += way["micros"] / 1000
    for way, took in ways.items():
        bench.row(way, took, {"a plain run": plain}, speedup=0.5, target="twice a plain run")
