"""Holds the code to the layering that docs/architecture.md describes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

# Each may use those before it.
SERVER = ["physics", "control", "wire", "scene", "room", "replication", "host", "cli"]
ENGINE = {"physics", "control"}
FOR_CLIENTS = {*ENGINE, "wire", "protocol"}
OUTERMOST = {"host", "cli", "client"}

PART = re.compile(r'#include\s+(?:<fulcrum/|"(?:server/)?)([\w-]+)/|\b[Ff]ulcrum(?:::|_)(\w+)')
ALIASES = {"schemas": "protocol", "snapshot": "protocol", "client-sample": "client"}
FORMATS = re.compile(r'#include\s+[<"](flatbuffers|nlohmann|spdlog|iostream|fstream)\b')
OUTSIDE_WORLD = re.compile(r"#include\s+<(asio|sys/socket|netinet)\b|\b\w*[Cc]lock::now\(")


def layer_of(file: Path) -> str | None:
    top, *rest = file.parts
    if top == "server":
        return rest[0] if rest[0] in SERVER else None
    return {"protocol": "protocol", "client-sample": "client"}.get(top)


def may_use(layer: str) -> set[str]:
    if layer == "protocol":
        return {layer}
    if layer == "client":
        return {layer, *FOR_CLIENTS}
    below = set(SERVER[: SERVER.index(layer) + 1])
    return below if layer in ENGINE else {*below, "protocol"}


def faults(layer: str, line: str, *, cmake: bool) -> Iterator[str]:
    for included, linked in PART.findall(line):
        name = linked if cmake else included
        part = ALIASES.get(name, name)
        if part in {*SERVER, "protocol", "client"} - may_use(layer):
            yield f"{layer} may not use {part}"
    if layer in ENGINE and FORMATS.search(line):
        yield f"{layer} knows nothing of formats, files or logging"
    if layer not in OUTERMOST and OUTSIDE_WORLD.search(line):
        yield f"{layer} may own no socket and read no clock"


def check(root: Path, files: list[Path]) -> bool:
    passed = True
    for file in files:
        layer, cmake = layer_of(file), file.name == "CMakeLists.txt"
        if layer is None or not (cmake or file.suffix in (".cpp", ".hpp", ".c", ".h")):
            continue
        for number, line in enumerate((root / file).read_text("utf-8").splitlines(), start=1):
            for fault in faults(layer, line, cmake=cmake):
                print(f"{file}:{number}: {fault}")
                passed = False
    return passed
