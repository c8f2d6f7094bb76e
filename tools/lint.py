#!/usr/bin/env python3
"""Check the format, style and layering of source files: all of them, or those that are named.

C++ is checked with the flags of a finished build, and a header through the files that include it.
"""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

import layers
import tidy

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "fulcrum")


def source_files(paths: list[str]) -> list[Path]:
    """The files at or under `paths` that git tracks or would, relative to the root."""
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--full-name"]
    listed = subprocess.check_output([*command, "--", *(paths or [str(ROOT)])], text=True)
    return sorted({Path(name) for name in listed.split("\0") if (ROOT / name).is_file()})


def is_shell(file: Path) -> bool:
    if file.suffix:
        return file.suffix == ".sh"
    with (ROOT / file).open("rb") as text:
        return text.readline().rstrip().endswith((b"/sh", b"bash"))


def run(command: list[str], files: list[Path]) -> bool:
    if not files:
        return True
    program = shutil.which(command[0]) or shutil.which(command[0], path=CACHE / "ruff/bin")
    if program is None:
        print(f"{command[0]} is missing; `tools/install.sh lint` installs it")
        return False
    return subprocess.call([program, *command[1:], *files], cwd=ROOT) == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", metavar="PATH", nargs="*", help="a file or folder")
    parser.add_argument("--fix", action="store_true", help="reformat files in place")
    parser.add_argument("--no-tidy", action="store_true", help="leave out the slow clang-tidy")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    parser.add_argument("--jobs", "-j", type=int, default=os.cpu_count() or 1)
    args = parser.parse_args()
    for path in args.paths:
        if not Path(path).exists():
            parser.error(f"{path} does not exist")

    files = source_files(args.paths)
    native = [file for file in files if file.suffix in (".cpp", ".hpp", ".c", ".h")]
    python = [file for file in files if file.suffix == ".py"]
    typed = [file for file in python if not file.stem.endswith("_test")]
    format_flags = ["-i"] if args.fix else ["--dry-run", "-Werror"]
    passed = {
        "clang-format": run(["clang-format-19", *format_flags], native),
        "ruff format": run(["ruff", "format", "-q", *([] if args.fix else ["--diff"])], python),
        "ruff": run(["ruff", "check", "-q", *(["--fix"] if args.fix else [])], python),
        "mypy": run(["mypy", "--strict", "--no-error-summary"], typed),
        "shellcheck": run(["shellcheck", "-x"], [file for file in files if is_shell(file)]),
        "layering": layers.check(ROOT, files),
    }
    if not args.no_tidy:
        linter = tidy.Linter(ROOT, args.build.resolve(), CACHE / "clang-tidy")
        passed["clang-tidy"] = linter.check(native, args.jobs)

    failed = [name for name, ok in passed.items() if not ok]
    print(f"lint failed: {', '.join(failed)}" if failed else "lint is clean")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
