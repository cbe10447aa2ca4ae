"""`runtime compare`, beside dify, blazediff and odiff."""

import shutil

from .install import PEERS, crate, debian, npm
from .shots import shot

# Inverts 1% of a 1080p frame. The status of dify is the count of pixels, so that is no multiple of 256.
PATCH = "split[all][part];[part]crop=145:143:900:500,negate[patch];[all][patch]overlay=900:500:format=rgb"


def install(_):
    # The last three are for building blazediff.
    debian("ffmpeg", *([] if shutil.which("npm") else ["npm"]), "cmake", "nasm", "zlib1g-dev")
    crate("dify", "0.8.0")
    crate("blazediff", "6.0.2")
    npm("odiff-bin", "4.5.0")


def measure(bench):
    bench.table("Comparing two 1080p pictures, exactly")
    # The package's own launcher would add the start of Node.
    odiff = next(PEERS.glob("node_modules/@odiff/*/odiff*"))
    for look in ["pixel", "smooth"]:
        bench.run(*shot(bench, "a.png", look=look))
        shutil.copy(bench.folder / "a.png", bench.folder / "same.png")
        bench.run("ffmpeg", "-nostdin", "-y", "-i", "a.png", "recoded.png")
        bench.run("ffmpeg", "-nostdin", "-y", "-i", "a.png", "-filter_complex", PATCH, "changed.png")
        for pair, other, diff in [
            ("the same bytes", "same.png", []),
            ("re-encoded", "recoded.png", []),
            ("1% changed, diff written", "changed.png", ["diff.png"]),
        ]:
            commands = {
                "runtime": [bench.runtime, "compare", "a.png", other, *(["--diff", *diff] if diff else [])],
                "dify": [PEERS / "bin/dify", "a.png", other, "--threshold", 0],
                "blazediff": [PEERS / "bin/blazediff", "a.png", other, *diff, "--threshold", 0],
                "odiff": [odiff, "a.png", other, *diff, "--threshold", 0],
            }
            times = {name: bench.time(*it, runs=15, fails=bool(diff)) for name, it in commands.items()}
            bench.row(f"{look} look: {pair}", times.pop("runtime"), times, speedup=2)
