"""The models of tools/make_art.py."""

import struct
import sys
import unittest
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tools"))

from art import paints, solids  # noqa: E402
from make_art import MODELS  # noqa: E402


def volume(solid):
    return sum(
        sum(p * n for p, n in zip(face.corners[0], solids.cross(b, c))) / 6
        for face in solid.faces
        for b, c in zip(face.corners[1:], face.corners[2:])
    )


class Art(unittest.TestCase):
    def test_solids_are_closed_and_face_outwards(self):
        paint = paints.WHITE
        for solid, expected in [
            (solids.box(1, 2, 3, paint), 6),
            # Twelve edges lose a wedge each, and the corners where three meet get some of it back.
            (solids.box(1, 2, 3, paint, 0.1), 6 - 2 * 6 * 0.1**2 + 16 / 3 * 0.1**3),
            (solids.cylinder(1, 2, paint, 4).turned(10, 20, 30).at(1, 2, 3), 4),
            (solids.lathe([(1, 0), (0, 3)], paint, sides=4).scaled(-1, 1, 2), 4),
            (solids.prism([(0, 0), (0, 1), (2, 0)], 3, paint), 3),
        ]:
            self.assertAlmostEqual(volume(solid), expected)
            edges = Counter(
                edge for f in solid.faces for edge in zip(f.corners, f.corners[1:] + f.corners[:1])
            )
            self.assertEqual(edges, Counter((b, a) for a, b in edges.elements()))

    def test_each_model_is_a_whole_glb_and_is_in_the_manual(self):
        manual = (ROOT / "docs/art.md").read_text("utf-8")
        for name, make in MODELS.items():
            glb = make().to_bytes()
            self.assertEqual(struct.unpack_from("<4sII", glb), (b"glTF", 2, len(glb)))
            self.assertIn(f"`{name}`", manual)

    def test_the_bundled_games_have_the_models_as_they_are_made(self):
        for file in (ROOT / "server/games").rglob("*.glb"):
            if file.stem in MODELS:
                self.assertEqual(file.read_bytes(), MODELS[file.stem]().to_bytes(), file)


if __name__ == "__main__":
    unittest.main()
