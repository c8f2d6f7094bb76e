"""Holds the code to the layering that docs/architecture.md describes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

# Each may use those before it.
SERVER = ["base", "physics", "json", "script", "control", "model", "scripted", "wire", "scene"]
SERVER += ["room", "replication", "host", "cli"]
ENGINE = {"base", "physics", "control"}
FOR_CLIENTS = {*ENGINE, "model", "script", "scripted", "wire", "protocol"}
OUTERMOST = ("server/host/", "server/cli/", "client-sample/")
CLIENT_CORE = "client-sample/sdk/core/"
DATA = {"games", "deploy"}

PART = re.compile(r'#include\s+(?:<fulcrum/|"(?:server/)?)([\w-]+)/|\b[Ff]ulcrum(?:::|_)(\w+)')
ALIASES = {
    **dict.fromkeys(["schemas", "snapshot", "game_schema", "link_schema"], "protocol"),
    **dict.fromkeys(["client-sample", "c"], "client"),
    "server": "host",
}
INCLUDE = re.compile(r'#include\s+(?:"([^"]+)"|<(fulcrum/[^>]+)>)')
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


def library_of(file: Path) -> Path:
    """The folder whose private headers a file may include."""
    depth = 1 if file.parts[0] == "protocol" else 3 if file.parts[1] == "sdk" else 2
    return Path(*file.parts[:depth])


def folder_of(file: Path) -> Path:
    """A public header in a subfolder counts with the sources in the subfolder of that name."""
    library = library_of(file)
    inside = file.parent.relative_to(library).parts
    if inside[:1] != ("include",):
        return file.parent
    return library.joinpath(*(inside[3:] or ["include"]))


def included_file(root: Path, file: Path, line: str) -> Path | None:
    """The project's private header, or the public one of the file's own library, that it names."""
    match = INCLUDE.match(line)
    if match is None:
        return None
    private, public = match.groups()
    paths = [Path("server", private), Path(private)] if private else []
    if public:
        paths.append(library_of(file) / "include" / public)
    return next((path for path in paths if (root / path).is_file()), None)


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


def has_no_cycle(uses: dict[Path, set[Path]]) -> bool:
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as error:
        print("these folders include each other:", " <- ".join(map(str, error.args[1])))
        return False
    return True


def check(root: Path, files: list[Path]) -> bool:
    passed = True
    uses: dict[Path, set[Path]] = {}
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
            found = list(faults(file, layer, line))
            header = included_file(root, file, line)
            if header and library_of(header) != library_of(file):
                found.append(f"{header} is private to {library_of(header)}")
            elif header and folder_of(header) != folder_of(file):
                uses.setdefault(folder_of(file), set()).add(folder_of(header))
            for fault in found:
                print(f"{file}:{number}: {fault}")
                passed = False
    return has_no_cycle(uses) and passed
