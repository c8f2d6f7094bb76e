#!/usr/bin/env python3
"""Print how much more a step costs, in time and peak memory, with ten times the bodies.

Each figure is the median over the rounds of the ratio within a round, on one thread.
"""

from __future__ import annotations

import argparse
import statistics
import tempfile
from pathlib import Path

import compare


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", default=compare.FULCRUM, help="default: this build's fulcrum")
    parser.add_argument("--scenes", nargs="+", default=compare.SCENES)
    parser.add_argument("--scale", type=float, default=0.1, help="of the smaller scene")
    parser.add_argument("--seed", default="1")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    if args.rounds < 1:
        parser.error("--rounds must be at least 1")
    compare.require_gnu_time(parser)

    print(f"{'scene':14}{'time':>8}{'memory':>8}")
    for name in args.scenes:
        with tempfile.TemporaryDirectory() as folder:
            scenes = [
                compare.generate(Path(folder, str(times)), name, args.seed, times * args.scale)
                for times in (1, 10)
            ]
            rounds = [
                [compare.run(args.engine, scene, 300, 1) for scene in scenes]
                for _ in range(args.rounds)
            ]
        time = statistics.median(
            big.step_ms["mean"] / small.step_ms["mean"] for small, big in rounds
        )
        memory = statistics.median(big.peak_mb / small.peak_mb for small, big in rounds)
        print(f"{name:14}{time:8.1f}{memory:8.1f}", flush=True)


if __name__ == "__main__":
    main()
