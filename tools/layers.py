"""Holds the code to the layering that docs/architecture.md describes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

# Each may use those before it.
SERVER = ["base", "physics", "json", "script", "control", "model", "wire", "scene"]
SERVER += ["room", "replication", "host", "cli"]
ENGINE = {"base", "physics", "control"}
FOR_CLIENTS = {*ENGINE, "model", "wire", "protocol"}
OUTERMOST = ("server/host/", "server/cli/", "client-sample/")
CLIENT_CORE = "client-sample/sdk/core/"
DATA = {"games", "deploy"}

PART = re.compile(r'#include\s+(?:<fulcrum/|"(?:server/)?)([\w-]+)/|\b[Ff]ulcrum(?:::|_)(\w+)')
ALIASES = {
    **dict.fromkeys(["schemas", "snapshot", "game_schema", "link_schema"], "protocol"),
    **dict.fromkeys(["client-sample", "c"], "client"),
    "server": "host",
}
RELATIVE = re.compile(r'#include\s+"\.\./')
FORMATS = re.compile(r'#include\s+[<"](flatbuffers|nlohmann|spdlog|iostream|fstream)\b')
OUTSIDE_WORLD = re.compile(
    r"#include\s+<(asio|sys/socket|netinet|winsock2|ctime|sys/time)\b"
    r'|#include\s+"client-sample/sdk/native/|[Cc]lock::now\(|\bclock_gettime\('
)


def layer_of(file: Path) -> str | None:
    top, *rest = file.parts
    if top == "server":
        return rest[0] if rest[0] in SERVER else None
    return {"protocol": "protocol", "client-sample": "client"}.get(top)


def may_use(layer: str) -> set[str]:
    if layer == "protocol":
        return {layer, "base"}
    if layer == "client":
        return {layer, *FOR_CLIENTS}
    below = set(SERVER[: SERVER.index(layer) + 1])
    return below if layer in ENGINE else {*below, "protocol"}


def faults(file: Path, layer: str, line: str) -> Iterator[str]:
    for included, linked in PART.findall(line):
        name = linked if file.name == "CMakeLists.txt" else included
        part = ALIASES.get(name, name)
        if part in {*SERVER, "protocol", "client", "tests"} - may_use(layer):
            yield f"{layer} may not use {part}"
    if RELATIVE.search(line):
        yield "name a header from the top folder, so that its layer shows"
    if layer in ENGINE and FORMATS.search(line):
        yield f"{layer} knows nothing of formats, files or logging"
    path = file.as_posix()
    is_outermost = path.startswith(OUTERMOST) and not path.startswith(CLIENT_CORE)
    if not is_outermost and OUTSIDE_WORLD.search(line):
        yield "this layer may own no socket and read no clock"


def check(root: Path, files: list[Path]) -> bool:
    passed = True
    for file in files:
        if file.name != "CMakeLists.txt" and file.suffix not in (".cpp", ".hpp", ".c", ".h"):
            continue
        layer = layer_of(file)
        if layer is None and file.parts[0] == "server" and file.parts[1] not in DATA:
            print(f"{file}: its folder has no place among the layers")
            passed = False
        if layer is None:
            continue
        for number, line in enumerate((root / file).read_text("utf-8").splitlines(), start=1):
            for fault in faults(file, layer, line):
                print(f"{file}:{number}: {fault}")
                passed = False
    return passed
