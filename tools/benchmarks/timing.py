"""Running and timing commands, and printing the figures as Markdown tables."""

import json
import os
import platform
import shlex
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Lua for the most memory that its process has held, in KiB. It needs Linux.
PEAK_KIB = 'tonumber(io.open("/proc/self/status"):read("a"):match("VmHWM:%s*(%d+)"))'
HAS_PEAK = Path("/proc/self/status").exists()


class Failed(Exception):
    """Something went wrong, so there is no figure to believe."""


def run(*command, folder, quiet=True, fails=False):
    """Gives a command's output. `fails` says whether its status must be other than 0."""
    words = [str(word) for word in command]
    output = {"capture_output": True} if quiet else {"stdout": sys.stderr}
    try:
        ran = subprocess.run(words, cwd=folder, text=True, check=False, **output)
    except OSError as error:
        raise Failed(f"cannot run {words[0]}: {error.strerror}") from error
    if (ran.returncode != 0) != fails:
        said = f"\n{ran.stdout[-2000:]}{ran.stderr[-2000:]}" if quiet else ""
        raise Failed(f"`{shlex.join(words)}` ended with status {ran.returncode}{said}")
    return ran.stdout


def figure(number):
    """At least three digits, and no exponent."""
    decimals = next((places for places in range(12) if abs(number) * 10**places >= 99.95), 0)
    return f"{number:,.{decimals}f}"


def processor():
    listed = Path("/proc/cpuinfo")
    lines = listed.read_text().splitlines() if listed.exists() else []
    names = [line.partition(": ")[2] for line in lines if line.startswith("model name")]
    return names[0] if names else platform.machine()


class Bench:
    """One run: its options, the empty folder of the part that is running, and the score."""

    WIDTHS = (46, 12, 50, 8, 22, 6)

    def __init__(self, options):
        self.options, self.runtime, self.folder = options, options.runtime, None
        self.met = self.missed = 0
        self.woken = float("-inf")
        print(f"{processor()}, {os.cpu_count()} cores, {platform.system()}")
        if os.getloadavg()[0] > os.cpu_count():
            print("bench: the machine has been busy, which spoils timings", file=sys.stderr)

    def run(self, *command, fails=False):
        return run(*command, folder=self.folder, fails=fails)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def read_json(self, name):
        return json.loads((self.folder / name).read_text())

    def time(self, *command, runs, fails=False):
        """The whole process's median wall time in ms, after one run that checks its status."""
        self.run(*command, fails=fails)
        self.wake_cores()
        options = ["-N", "--runs", runs, "--export-json=times.json", *(["-i"] if fails else [])]
        self.run("hyperfine", *options, shlex.join(map(str, command)))
        return self.read_json("times.json")["results"][0]["median"] * 1000

    def wake_cores(self):
        """After an idle spell, a kernel may keep new processes on one core for a second or two."""
        if time.monotonic() - self.woken > 10:
            spin = "import time\nwhile time.process_time() < 1: pass"
            for process in [subprocess.Popen([sys.executable, "-c", spin]) for _ in range(os.cpu_count())]:
                process.wait()
            self.woken = time.monotonic()

    def time_each(self, command_for, count, runs):
        """What each further repetition costs, where `command_for(n)` does something n times."""
        once = self.time(*command_for(1), runs=runs)
        # A difference that is small beside the process's start would be mostly noise.
        while (more := self.time(*command_for(1 + count), runs=runs)) < 3 * once:
            count *= 4
        return (more - once) / count

    def table(self, title):
        print(f"\n### {title}\n")
        self.line("Work", "Tickwright", "Peers", "Ratio", "Target", "")
        self.line(*("-" * width for width in self.WIDTHS))

    def line(self, *cells):
        padded = (cell.ljust(width) for cell, width in zip(cells, self.WIDTHS))
        print(f"| {' | '.join(padded)} |", flush=True)

    def row(self, work, ours, peers=None, *, limit=None, speedup=None, target=None, unit="ms"):
        """Prints a figure. The ratio is the best peer's over ours, so above 1 is ahead.

        The target is that `ours` be at most `limit`, or the ratio at least `speedup`.
        """
        ratio = min(peers.values()) / ours if peers and ours > 0 else None
        verdict = None
        if limit is not None:
            verdict, target = ours <= limit, target or f"{limit:g} {unit}"
        elif speedup is not None:
            verdict, target = ratio >= speedup, target or f"{speedup:g}×"
        self.met += verdict is True
        self.missed += verdict is False
        self.line(
            work,
            f"{figure(ours)} {unit}",
            ", ".join(f"{name} {figure(theirs)}" for name, theirs in (peers or {}).items()),
            f"{figure(ratio)}×" if ratio else "",
            target or "",
            {True: "met", False: "MISSED", None: ""}[verdict],
        )
