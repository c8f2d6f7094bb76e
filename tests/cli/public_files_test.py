"""Levels and meshes that other people's tools wrote, from the folder FULCRUM_TEST_DATA."""

import math
import os
import sys
import unittest
from pathlib import Path

from program import json_lines

DATA = os.environ.get("FULCRUM_TEST_DATA")

# The triangles and bounds that come with the files.
MESHES = {
    "Primitive_Stairs.obj": (68, [-2, 0, -2], [2, 4, 2]),
    "cornell_box.obj": (36, [0, 0, 0], [556, 548.8, 559.2]),
    "concave_polygon.obj": (64, [-1.146, 1.6575, 1.6055], [-1.146, 3.1425, 3.0905]),
    "cube_mtllib_after_g.obj": (12, [0, 0, 0], [1, 1, 1]),
    "track-bump.glb": (166, [-1.69, 0, -1.69], [1.69, 0.587, 1.69]),
    "rounded_cube.glb": (3448, [-0.75] * 3, [0.75] * 3),
    "SimpleSparseAccessor.gltf": (12, [0, 0, 0], [6, 4, 0]),
    "Node_NegativeScale_01.gltf": (54, [-7.5, -1, -7.5], [7.5, 9.5, 7.5]),
}


class PublicFiles(unittest.TestCase):
    def test_meshes_match_their_figures(self):
        for name, (triangles, low, high) in MESHES.items():
            with self.subTest(name):
                (report,) = json_lines("check", Path(DATA, "meshes", name))
                self.assertEqual(report["triangles"], triangles)
                self.assertLess(math.dist(report["bounds"][0], low), 2e-3)
                self.assertLess(math.dist(report["bounds"][1], high), 2e-3)

    def test_every_level_runs(self):
        levels = sorted(Path(DATA, "levels").rglob("*.gltf"))
        self.assertTrue(levels)
        for level in levels:
            with self.subTest(level.name):
                (end,) = json_lines("simulate", level, "--ticks", 60)
                for body in end["bodies"]:
                    self.assertLess(math.hypot(*body["velocity"]), 20)

    def test_godots_pendulums_swing_on_their_hinges(self):
        level = Path(DATA, "levels/OMI_physics_joint/pendulum_balls.gltf")
        self.assertEqual(json_lines("check", level)[0]["joints"], 3)
        for frame in json_lines("simulate", level, "--ticks", 300, "--every", 10):
            for ball in frame["bodies"][1:]:
                self.assertGreater(ball["position"][1], -0.5)
                self.assertLess(abs(ball["position"][2]), 1e-3)


if __name__ == "__main__":
    if DATA is None:
        print("skipped: FULCRUM_TEST_DATA is not set")
        sys.exit(77)
    unittest.main()
