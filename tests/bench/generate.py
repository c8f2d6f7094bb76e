#!/usr/bin/env python3
"""Write Fulcrum's benchmark scenes as JSON scene files.

The same seed and scale always give the same files. Floors and walls are large static boxes, so
any rigid-body engine can run the scenes.
"""

from __future__ import annotations

import argparse
import json
import math
import random
from pathlib import Path

from scenes import basic, mixed, rough
from scenes.parts import Json

BUILDERS = {
    build.__name__: build for build in [*basic.SCENES, *rough.SCENES, mixed.mixed, basic.big_mesh]
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out_dir", type=Path, help="directory to write the scene files to")
    parser.add_argument("names", metavar="NAME", nargs="*", help="a scene (default: all)")
    parser.add_argument("--seed", type=int, default=1, help="random seed (default 1)")
    parser.add_argument("--scale", type=float, default=1, help="body count factor (default 1)")
    args = parser.parse_args()
    if not BUILDERS.keys() >= set(args.names):
        parser.error(f"the scenes are {', '.join(BUILDERS)}")
    if not 0 < args.scale < math.inf:
        parser.error("--scale must be a positive number")

    args.out_dir.mkdir(parents=True, exist_ok=True)
    for name in args.names or BUILDERS:
        scene: Json = {
            "format": 1,
            **BUILDERS[name](random.Random(f"{name}/{args.seed}"), args.scale),
        }
        path = args.out_dir / f"{name}.json"
        path.write_text(json.dumps(scene, separators=(",", ":")) + "\n", encoding="utf-8")
        print(f"{path}: {len(scene['bodies'])} bodies, {len(scene.get('joints', []))} joints")


if __name__ == "__main__":
    main()
