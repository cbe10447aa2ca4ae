"""Taking pictures, beside Playwright on Chromium."""

import shutil

from .install import PEERS, debian, npm
from .timing import ROOT, Failed

WORLD = "generate_world(1, 480, 270)"
FULL_HD = "1920x1080"


def install(_):
    debian("chromium", "mesa-vulkan-drivers", *([] if shutil.which("npm") else ["npm"]))
    npm("playwright-core", "1.66.1")


def shot(bench, out, viewport=FULL_HD, look="pixel", gpu="cpu"):
    return [bench.runtime, "shot", out, "-e", WORLD, "--viewport", viewport, "--look", look, "--gpu", gpu]


def further_shot(bench, viewport=FULL_HD, look="pixel", gpu="cpu"):
    def command(n):
        take = f'ticks(1) shot({{ viewport = "{viewport}", look = "{look}" }}):save("next.png")'
        return [bench.runtime, "run", "--gpu", gpu, "-e", f"{WORLD} for _ = 1, {n} do {take} end"]

    return bench.time_each(command, 20, runs=3)


def measure(bench):
    bench.table("Pictures of a generated world, with light")
    chromium = shutil.which("chromium")
    if not chromium:
        raise Failed("there is no `chromium` on the PATH")
    # The page only has to enlarge the finished cells: it builds no world and spreads no light.
    bench.run(*shot(bench, "cells.png", viewport="480x270"))

    def playwright(n):
        return ["node", ROOT / "tools/benchmarks/playwright.cjs", PEERS, chromium, "cells.png", n]

    first = bench.time(*playwright(1), runs=3)
    further = (bench.time(*playwright(11), runs=3) - first) / 10
    bench.row("`runtime shot`, 1080p", bench.time(*shot(bench, "a.png"), runs=20), {"Playwright": first}, limit=60)
    bench.row("a further shot and save", further_shot(bench), {"Playwright": further}, limit=20)
    for name, options in [
        ("`--gpu auto`", {"gpu": "auto"}),
        ("`--gpu soft`", {"gpu": "soft"}),
        ("smooth look", {"look": "smooth"}),
        ("384×288", {"viewport": "384x288"}),
        ("4K", {"viewport": "3840x2160"}),
    ]:
        bench.row(f"{name}: `runtime shot`", bench.time(*shot(bench, "a.png", **options), runs=5))
        bench.row(f"{name}: a further shot and save", further_shot(bench, **options))
