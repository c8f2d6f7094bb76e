"""What the SDKs' tests share: a folder outside the checkout, a server, and the examples."""

from __future__ import annotations

import json
import os
import re
import signal
import subprocess
import tempfile
import unittest
from collections.abc import Iterable
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
BUILD = Path(os.environ.get("FULCRUM_BUILD", ROOT / "build"))
CLEAN = {key: value for key, value in os.environ.items() if not key.startswith("FULCRUM_")}


def example(name: str, page: str = "clients.md") -> str:
    """The block of code on a page of the manual whose first line is a comment with this name."""
    text = (ROOT / "docs" / page).read_text("utf-8")
    found = re.search(rf"^```\w+\n((?://|#|<!--) {re.escape(name)}\b.*?)^```", text, re.M | re.S)
    assert found, f"{page} has no example {name}"
    return found[1]


class OutsideTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.environment = dict(CLEAN)

    def call(self, *command: str | Path, status: int = 0) -> str:
        done = subprocess.run(
            command,
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, status, f"{command}\n{done.stdout}")
        return done.stdout

    def start(self, *command: str | Path) -> str:
        """Starts a server, and gives the HOST:PORT that it prints."""
        process = subprocess.Popen(
            command, cwd=self.folder, env=self.environment, stdout=subprocess.PIPE, text=True
        )
        self.enterContext(process)
        self.addCleanup(process.send_signal, signal.SIGINT)
        assert process.stdout
        found = re.search(r"udp://(127\.0\.0\.1:\d+)", process.stdout.readline())
        assert found, "the server did not start"
        return found[1]

    def serve(self, scene: str | Path, program: Path = BUILD / "bin/fulcrum") -> str:
        return self.start(program, "serve", scene, "--port", "0", "--http-port", "0")

    def write(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text, "utf-8")

    def build_project(self, *options: str, hidden: Iterable[str] = ()) -> Path:
        """Builds the folder's CMake project as if the `hidden` packages were not installed."""
        hiding = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in hidden]
        self.call("cmake", "-B", "build", "-G", "Ninja", *options, *hiding)
        self.call("cmake", "--build", "build", "--parallel", str(os.cpu_count()))
        return self.folder / "build/game"

    def check_example(self, *command: str | Path) -> None:
        """Each language's example pushes its body through the game `cubes` until it makes 2 m/s."""
        said = self.call(*command, "udp://" + self.serve("cubes"))
        self.assertRegex(said, r"^Moving at [2-9]\.\d m/s among \d{3} bodies\n$")

    def check_joins(self, terminal_client: Path, address: str) -> None:
        seen = json.loads(self.call(terminal_client, "--connect", address, "--ticks=30", "--json"))
        self.assertIn(seen["own_body"], [body["id"] for body in seen["bodies"]])
