#!/usr/bin/env python3
"""Find the game-like scenes on which Fulcrum does worst beside the fastest of its peers.

Each seed makes one level with `generate.py`'s `mixed`, which every engine then steps on one thread.
PEER and the ratios are as in compare.py. The seeds are printed as they finish, and then the spread.
"""

from __future__ import annotations

import argparse
import statistics
import tempfile
from pathlib import Path

from compare import FULCRUM, generate, name_engines, require_gnu_time, run

FIGURES = ["mean", "p99"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peers", metavar="PEER", nargs="+")
    parser.add_argument("--fulcrum", default=FULCRUM, help="default: build/bin/fulcrum simulate")
    parser.add_argument("--seeds", type=int, default=200, help="how many (default 200)")
    parser.add_argument("--first", type=int, default=1, help="seed (default 1)")
    parser.add_argument("--ticks", type=int, default=300)
    args = parser.parse_args()
    if min(args.seeds, args.ticks) < 1:
        parser.error("--seeds and --ticks must be at least 1")
    require_gnu_time(parser)
    engines = name_engines(parser, args.fulcrum, args.peers)

    ratios: dict[str, dict[int, float]] = {figure: {} for figure in FIGURES}
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(args.first, args.first + args.seeds):
            scene = generate(Path(folder), "mixed", str(seed), 1)
            steps = {name: run(how, scene, args.ticks, 1).step_ms for name, how in engines.items()}
            ours = steps.pop("fulcrum")
            cells = []
            for figure in FIGURES:
                fastest, name = min((step[figure], name) for name, step in steps.items())
                ratios[figure][seed] = ratio = fastest / ours[figure]
                cells.append(f"{figure} {ours[figure]:7.3f} ms, {ratio:5.2f} x {name:10}")
            print(f"seed {seed:<6}", *cells, flush=True)

    for figure, by_seed in ratios.items():
        worst, worst_seed = min((ratio, seed) for seed, ratio in by_seed.items())
        median, best = statistics.median(by_seed.values()), max(by_seed.values())
        print(
            f"{figure}: worst {worst:.2f} (seed {worst_seed}), median {median:.2f}, best {best:.2f}"
        )


if __name__ == "__main__":
    main()
