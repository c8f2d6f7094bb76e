#!/usr/bin/env python3
"""Run Fulcrum and other engines on the same scenes, in turn, and print how they compare.

A PEER is a runner with `fulcrum simulate`'s flags and output, as a path or as NAME=COMMAND; another
build of Fulcrum will do. Each ratio is the peer's figure over Fulcrum's, so above 1 Fulcrum is
ahead. It is the median over the rounds of the ratio within a round, since only runs that are close
in time share the machine's mood. Fulcrum's own row gives its best figures.
"""

from __future__ import annotations

import argparse
import json
import resource
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import astuple, dataclass
from pathlib import Path

from scenes import basic, rough

HERE = Path(__file__).resolve().parent
FULCRUM = shlex.join([str(HERE.parent.parent / "build/bin/fulcrum"), "simulate"])
SCENES = [build.__name__ for build in [*basic.SCENES, *rough.SCENES]]


@dataclass(frozen=True)
class Figures:
    mean_ms: float
    median_ms: float
    p99_ms: float
    load_ms: float  # CPU time of a run of one tick, so it includes that tick and the printing
    peak_mb: float


@dataclass(frozen=True)
class Run:
    step_ms: dict[str, float]
    cpu_ms: float
    peak_mb: float


def require_gnu_time(parser: argparse.ArgumentParser) -> None:
    if shutil.which("time") is None:
        parser.error("GNU time is missing; `tools/install.sh peers` installs it")


def name_engines(parser: argparse.ArgumentParser, fulcrum: str, peers: list[str]) -> dict[str, str]:
    """Each engine's command, with Fulcrum's first."""
    engines = {"fulcrum": fulcrum}
    for peer in peers:
        name, _, command = peer.partition("=")
        label = name if command else Path(name).name
        if label in engines:
            parser.error(f"two engines are called {label}; write one as NAME=COMMAND")
        engines[label] = command or shlex.quote(name)
    return engines


def generate(folder: Path, name: str, seed: str, scale: float) -> Path:
    flags = [str(folder), name, "--seed", seed, "--scale", str(scale)]
    command = [sys.executable, str(HERE / "generate.py"), *flags]
    if status := subprocess.call(command, stdout=subprocess.DEVNULL):
        sys.exit(status)
    return folder / f"{name}.json"


def run(command: str, scene: Path, ticks: int, threads: int) -> Run:
    flags = ["--ticks", str(ticks), "--threads", str(threads), "--json"]
    words = [*shlex.split(command), str(scene.resolve()), *flags]
    with tempfile.TemporaryFile() as output, tempfile.NamedTemporaryFile() as peak_kb:
        # A child of this process would count Python's memory as its own, so GNU time starts it.
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        status = subprocess.call(["time", "-f", "%M", "-o", peak_kb.name, *words], stdout=output)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        if status != 0:
            sys.exit(f"{shlex.join(words)} ended with status {status}")
        cpu_seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        output.seek(0)
        return Run(json.load(output)["step_ms"], 1000 * cpu_seconds, int(peak_kb.read()) / 1024)


def measure(command: str, scene: Path, ticks: int, threads: int) -> Figures:
    load, whole = run(command, scene, 1, 1), run(command, scene, ticks, threads)
    step = whole.step_ms
    return Figures(step["mean"], step["p50"], step["p99"], load.cpu_ms, whole.peak_mb)


def compare(engines: dict[str, str], scene: Path, ticks: int, threads: int, rounds: int) -> None:
    figures: dict[str, list[tuple[float, ...]]] = {name: [] for name in engines}
    order = list(engines)
    for _ in range(rounds):
        for name in order:
            figures[name].append(astuple(measure(engines[name], scene, ticks, threads)))
        order.reverse()

    ours = figures.pop("fulcrum")
    best = map(min, zip(*ours, strict=True))
    units = ("ms", "ms", "ms", "ms", "MB")
    print_row(
        scene.stem, threads, "fulcrum", [f"{x:.4g} {u}" for x, u in zip(best, units, strict=True)]
    )
    for name, theirs in figures.items():
        ratios = [
            [t[i] / o[i] for t, o in zip(theirs, ours, strict=True)] for i in range(len(units))
        ]
        print_row(scene.stem, threads, name, [f"{statistics.median(r):.2f} x" for r in ratios])


def print_row(scene: str, threads: int | str, engine: str, cells: list[str]) -> None:
    print(f"{scene:14}{threads:>7}  {engine:12}", *(f"{cell:>12}" for cell in cells), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peers", metavar="PEER", nargs="*")
    parser.add_argument("--fulcrum", default=FULCRUM, help="default: build/bin/fulcrum simulate")
    parser.add_argument("--scenes", nargs="+", default=SCENES, help="names or scene files")
    parser.add_argument("--threads", nargs="+", type=int, default=[1, 2])
    parser.add_argument("--ticks", type=int, default=300)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seed", default="1", help="of the generated scenes")
    parser.add_argument("--scale", type=float, default=1, help="their body count factor")
    args = parser.parse_args()
    if min(args.ticks, args.rounds, *args.threads) < 1:
        parser.error("--ticks, --rounds and --threads must be at least 1")
    require_gnu_time(parser)

    engines = name_engines(parser, args.fulcrum, args.peers)

    print_row(
        "scene",
        "threads",
        "engine",
        ["mean step", "median step", "p99 step", "load", "peak memory"],
    )
    with tempfile.TemporaryDirectory() as folder:
        for name in args.scenes:
            scene = Path(name)
            if not scene.is_file():
                scene = generate(Path(folder), name, args.seed, args.scale)
            for threads in args.threads:
                compare(engines, scene, args.ticks, threads, args.rounds)


if __name__ == "__main__":
    main()
