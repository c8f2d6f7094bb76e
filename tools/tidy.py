"""Runs clang-tidy, and remembers each pass by content, so that any checkout can reuse it.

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


def digest(parts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()


@cache
def content_digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else "missing"


def flags_of(command: str) -> list[str]:
    """A compile command without its compiler, its files, and what does not affect linting."""
    words = shlex.split(command)
    return [word for word in words[1 : words.index("-o")] if word != "-Werror"]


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
        version = subprocess.check_output([PROGRAM, "--version"], text=True).splitlines()[0]
        commands = {Path(e["file"]): e["command"] for e in json.loads(database.read_bytes())}
        for source in sources:
            if source not in commands:
                print(f"clang-tidy skips {source.relative_to(self.root)}: it is not in this build")

        self.store.mkdir(parents=True, exist_ok=True)
        built = [source for source in sources if source in commands]
        with ThreadPoolExecutor(jobs) as pool:
            outcomes = pool.map(lambda s: self.check_one(s, flags_of(commands[s]), version), built)
            return all(list(outcomes))

    def check_one(self, source: Path, flags: list[str], version: str) -> bool:
        flags = flags + EXTRA_FLAGS
        if any(flag.startswith("-DFULCRUM_LANES") for flag in flags):
            flags.append("-fno-delayed-template-parsing")  # It breaks name lookup in xsimd.
        settings = [folder / ".clang-tidy" for folder in source.parents]
        settings = [file for file in settings if file.is_relative_to(self.root)]
        key = digest(
            [version, *map(content_digest, settings), *map(self.portable, [str(source), *flags])]
        )
        listing = self.store / f"{key}.headers"
        if listing.exists() and self.receipt(key, listing.read_text().splitlines()).exists():
            return True

        own_headers = f"--header-filter=^{re.escape(str(self.root))}/{SOURCE_FOLDERS}/"
        command = [PROGRAM, "--quiet", own_headers, str(source), "--", *flags]
        done = subprocess.run(command, capture_output=True, text=True, cwd=self.build, check=False)
        if done.returncode != 0:
            print(done.stdout or INCLUDED.sub("", done.stderr), end="", flush=True)
            return False

        read = sorted({self.portable(path) for path in [source, *INCLUDED.findall(done.stderr)]})
        with tempfile.NamedTemporaryFile("w", dir=self.store, delete=False) as draft:
            draft.write("\n".join(read))
        os.replace(draft.name, listing)
        self.receipt(key, read).touch()
        return True

    def receipt(self, key: str, files: list[str]) -> Path:
        """The file whose existence says that these files, as they are now, have passed."""
        contents = (content_digest(self.build / self.local(file)) for file in files)
        return self.store / f"{digest([key, *files, *contents])}.passed"

    def portable(self, text: str | Path) -> str:
        return str(text).replace(str(self.build), "$BUILD").replace(str(self.root), "$ROOT")

    def local(self, text: str) -> str:
        return text.replace("$BUILD", str(self.build)).replace("$ROOT", str(self.root))
