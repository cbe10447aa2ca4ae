"""Installing peers. Each function does nothing if its peer is there already."""

import json

from .timing import ROOT, run

PEERS = ROOT / "target/peers"


def debian(*packages):
    script = 'set -e; . tools/needs.sh; need_debian "$@"'
    run("bash", "-c", script, "bench", *packages, folder=ROOT, quiet=False)


def crate(name, version):
    listed = PEERS / ".crates.toml"
    if not listed.exists() or f'"{name} {version} ' not in listed.read_text():
        run("cargo", "install", "--root", PEERS, f"{name}@{version}", folder=ROOT, quiet=False)


def npm(name, version):
    manifest = PEERS / "node_modules" / name / "package.json"
    if not manifest.exists() or json.loads(manifest.read_text())["version"] != version:
        options = ["--save-exact", "--ignore-scripts", "--no-audit", "--no-fund"]
        run("npm", "install", "--prefix", PEERS, *options, f"{name}@{version}", folder=ROOT, quiet=False)
