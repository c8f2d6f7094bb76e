"""A game that a test writes, in a folder of its own."""

import json
import tempfile
import unittest
from pathlib import Path
from typing import Any

from program import fulcrum

CAPSULE = {"type": "capsule", "radius": 0.35, "half_height": 0.55}


def box(position: list[float], half_extents: list[float], **keys: Any) -> dict[str, Any]:
    shape = {"type": "box", "half_extents": half_extents}
    return {"type": "static", "position": position, "shape": shape} | keys


SCENE = {
    "rules": "rules.lua",
    "bodies": [box([0, -0.5, 0], [12, 0.5, 12], name="floor")],
    "player": {
        "body": {"shape": CAPSULE, "mass": 80},
        "spawn_points": [[0, 0.9, 0]],
        "controller": {"type": "character"},
    },
}


class GameFolderTest(unittest.TestCase):
    def setUp(self) -> None:
        self.outside = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="mes jeux ")))
        self.game = self.outside / "game"

    def write(self, files: dict[str, Any]) -> None:
        for name, content in ({"scene.json": SCENE, "rules.lua": ""} | files).items():
            path = self.game / name
            path.parent.mkdir(parents=True, exist_ok=True)
            text = content if isinstance(content, str) else json.dumps(content)
            path.write_text(text, encoding="utf-8")

    def run_tests(self, *flags: object, status: int = 0) -> str:
        """Gives all that `fulcrum test` has printed."""
        done = fulcrum("test", self.game, *flags)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def check_refused(self, cause: str) -> str:
        done = fulcrum("check", self.game)
        self.assertEqual(done.returncode, 2, done.stdout)
        self.assertRegex(done.stderr, cause)
        return done.stderr
