"""Runs clang-tidy, and remembers each pass by content, so that any checkout can reuse it.

Most of the time goes on headers, so the files of a folder are checked in batches, as one text.

A file's key covers the linter, its settings and the file's flags. Under that key the cache lists
the headers that the file last included. A pass is recorded under the key and all those contents.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

PROGRAM = "clang-tidy-19"
SOURCE_FOLDERS = "(server|protocol|client-sample|tests|tools)"
EXTRA_FLAGS = [
    "-H",  # Lists the headers.
    # Leaves the templates that a file never uses unparsed, which is most of what it includes.
    "-fdelayed-template-parsing",
    "-Wno-delayed-template-parsing-in-cxx20",
    "-Wno-unknown-warning-option",
    # Clang blames us for what libstdc++ 12 does in stable_sort. GCC reports the real cases.
    "-Wno-deprecated-declarations",
]
INCLUDED = re.compile(r"^\.+ (.+)\n", re.MULTILINE)
UNITED = re.compile(r'^#include "(.+)"', re.MULTILINE)
BATCH_SIZE = 10

Flags = tuple[str, ...]


def digest(parts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()


@cache
def content_digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else "missing"


@cache
def version() -> str:
    return subprocess.check_output([PROGRAM, "--version"], text=True).splitlines()[0]


def flags_of(command: str) -> Flags:
    """A compile command without its compiler, its files, and what does not affect linting."""
    words = shlex.split(command)
    given = words[1 : words.index("-o")]
    flags = [word for word in given if not word.startswith(("-Werror", "--param"))] + EXTRA_FLAGS
    if any(flag.startswith("-DFULCRUM_LANES") for flag in flags):
        flags.append("-fno-delayed-template-parsing")  # It breaks name lookup in xsimd.
    return tuple(flags)


def commands_in(database: Path) -> dict[Path, str]:
    """The compile command of each source, which may be that of a unity file that includes it."""
    commands = {}
    for entry in json.loads(database.read_bytes()):
        file = Path(entry["file"])
        united = UNITED.findall(file.read_text("utf-8")) if file.parent.name == "Unity" else [file]
        commands.update(dict.fromkeys(map(Path, united), entry["command"]))
    return commands


def joined(sources: list[Path]) -> str:
    """The files as one text, since some warnings are given only for the main file."""
    # To clang-tidy, a change of macros makes it no fault to include a header again.
    return "\n#undef FULCRUM_NEXT_FILE\n".join(s.read_text(encoding="utf-8") for s in sources)


class Linter:
    def __init__(self, root: Path, build: Path, store: Path) -> None:
        self.root = root
        self.build = build
        self.store = store

    def check(self, files: list[Path], jobs: int) -> bool:
        sources = [self.root / file for file in files if file.suffix in (".cpp", ".c")]
        if not sources:
            return True
        database = self.build / "compile_commands.json"
        if not database.exists():
            print(f"{database} is missing; build first")
            return False
        commands = commands_in(database)
        for source in sources:
            if source not in commands:
                print(f"clang-tidy skips {source.relative_to(self.root)}: it is not in this build")

        self.store.mkdir(parents=True, exist_ok=True)
        waiting: dict[tuple[Path, Flags], list[Path]] = {}
        for source in filter(commands.__contains__, sources):
            flags = flags_of(commands[source])
            if not self.has_passed(source, flags):
                waiting.setdefault((source.parent, flags), []).append(source)
        batches = [
            (alike[start : start + BATCH_SIZE], flags)
            for (_, flags), alike in waiting.items()
            for start in range(0, len(alike), BATCH_SIZE)
        ]
        batches.sort(key=lambda batch: -len(batch[0]))
        with ThreadPoolExecutor(jobs) as pool:
            return all(list(pool.map(lambda batch: self.check_batch(*batch), batches)))

    def check_batch(self, sources: list[Path], flags: Flags) -> bool:
        """Only a file on its own can fail, since private names may clash in a batch."""
        done = self.run(sources, flags)
        if done.returncode == 0:
            for source in sources:
                self.note_pass(source, flags, INCLUDED.findall(done.stderr))
            return True
        if len(sources) == 1:
            print(done.stdout or INCLUDED.sub("", done.stderr), end="", flush=True)
            return False
        middle = len(sources) // 2
        outcomes = [self.check_batch(half, flags) for half in (sources[:middle], sources[middle:])]
        return all(outcomes)

    def run(self, sources: list[Path], flags: Flags) -> subprocess.CompletedProcess[str]:
        first = sources[0]
        with tempfile.TemporaryDirectory() as folder:
            # The batch stands in for its first file, whose settings and neighbours it needs.
            text, overlay = Path(folder, "batch"), Path(folder, "overlay.json")
            text.write_text(joined(sources), encoding="utf-8")
            stand_in = {"type": "file", "name": str(first), "external-contents": str(text)}
            overlay.write_text(
                json.dumps({"version": 0, "use-external-names": False, "roots": [stand_in]})
            )
            own_headers = f"--header-filter=^{re.escape(str(self.root))}/{SOURCE_FOLDERS}/"
            options = ["--quiet", own_headers, f"--vfsoverlay={overlay}"]
            command = [PROGRAM, *options, str(first), "--", *flags]
            return subprocess.run(
                command, capture_output=True, text=True, cwd=self.build, check=False
            )

    def key(self, source: Path, flags: Flags) -> str:
        settings = [folder / ".clang-tidy" for folder in source.parents]
        contents = [content_digest(file) for file in settings if file.is_relative_to(self.root)]
        return digest([version(), *contents, *map(self.portable, [str(source), *flags])])

    def has_passed(self, source: Path, flags: Flags) -> bool:
        key = self.key(source, flags)
        listing = self.store / f"{key}.headers"
        return listing.exists() and self.receipt(key, listing.read_text().splitlines()).exists()

    def note_pass(self, source: Path, flags: Flags, headers: list[str]) -> None:
        key = self.key(source, flags)
        read = sorted({self.portable(path) for path in [str(source), *headers]})
        with tempfile.NamedTemporaryFile("w", dir=self.store, delete=False) as draft:
            draft.write("\n".join(read))
        os.replace(draft.name, self.store / f"{key}.headers")
        self.receipt(key, read).touch()

    def receipt(self, key: str, files: list[str]) -> Path:
        """The file whose existence says that these files, as they are now, have passed."""
        contents = (content_digest(self.build / self.local(file)) for file in files)
        return self.store / f"{digest([key, *files, *contents])}.passed"

    def portable(self, text: str | Path) -> str:
        return str(text).replace(str(self.build), "$BUILD").replace(str(self.root), "$ROOT")

    def local(self, text: str) -> str:
        return text.replace("$BUILD", str(self.build)).replace("$ROOT", str(self.root))
