"""Runs the built `fulcrum` program, as a user does."""

from __future__ import annotations

import json
import os
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("FULCRUM", str(ROOT / "build/bin/fulcrum"))


def fulcrum(*args: object) -> subprocess.CompletedProcess[str]:
    command = [PROGRAM, *map(str, args)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, check=False)


def json_lines(*args: object) -> list[Any]:
    done = fulcrum(*args, "--json")
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]
