#!/usr/bin/env python3
"""Write low-poly glTF models for a game, as NAME.glb. The same command gives the same bytes."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from art import characters, props, scenery, vehicles
from art.glb import Glb

MODELS: dict[str, Callable[[], Glb]] = {
    make.__name__: make
    for make in (
        *(characters.character, characters.soldier, vehicles.car, vehicles.boat),
        *(props.crate, props.barrel, props.rocket, props.health, props.ammunition),
        *(props.beam, props.bumper, props.hammer, props.tile, props.arch, props.flag, props.crown),
        *(scenery.tree, scenery.palm, scenery.rock, scenery.cloud, scenery.island),
        *(scenery.balloon, scenery.lighthouse, scenery.container),
    )
}


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"  {name:12}{make.__doc__}" for name, make in MODELS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("folder", type=Path, help="where to write them")
    parser.add_argument("names", metavar="NAME", nargs="*", help="of those below; by default all")
    args = parser.parse_args()
    for name in args.names:
        if name not in MODELS:
            parser.error(f"there is no model {name!r}; the models are {', '.join(MODELS)}")
    try:
        args.folder.mkdir(parents=True, exist_ok=True)
        for name in args.names or MODELS:
            (args.folder / f"{name}.glb").write_bytes(MODELS[name]().to_bytes())
    except OSError as error:
        parser.error(f"cannot write {error.filename}: {error.strerror}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
