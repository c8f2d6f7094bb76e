import json
import re
import tempfile
import unittest
from pathlib import Path

from program import ROOT, fulcrum, json_lines

BALL = {"name": 'the "ball" é', "shape": {"type": "sphere", "radius": 0.5}, "position": [1, 9, 0]}
GROUND = {"type": "static", "shape": {"type": "plane"}}


class Commands(unittest.TestCase):
    def write(self, text):
        folder = self.enterContext(tempfile.TemporaryDirectory(prefix="mes scènes "))
        path = Path(folder, "scene.json")
        path.write_text(text if isinstance(text, str) else json.dumps(text), encoding="utf-8")
        return path

    def test_simulate_prints_every_body_after_every_k_ticks(self):
        scene = self.write({"bodies": [GROUND, BALL], "gravity": [0, -10, 0]})
        lines = json_lines("simulate", scene, "--ticks", 65, "--every", 30)
        self.assertEqual([line["ticks"] for line in lines], [30, 60])
        self.assertRegex(lines[1]["hash"], "^[0-9a-f]{16}$")
        ground, ball = lines[1]["bodies"]
        self.assertNotIn("name", ground)
        self.assertEqual(ball["name"], BALL["name"])
        self.assertAlmostEqual(ball["velocity"][1], -10, places=3)
        times = lines[1]["step_ms"]
        self.assertTrue(0 < times["p50"] <= times["p99"] == times["max"] >= times["mean"])

    def test_threads_and_lanes_change_nothing(self):
        pile = {**BALL, "grid": {"count": [8, 8, 8], "spacing": [0.9, 0.9, 0.9]}}
        scene = self.write({"bodies": [GROUND, pile]})
        ways = [[], ["--threads", 3], ["--lanes", 1], ["--lanes", 4]]
        hashes = {json_lines("simulate", scene, "--ticks", 20, *way)[0]["hash"] for way in ways}
        self.assertEqual(len(hashes), 1)

    def test_check_counts_and_bounds_a_file_or_its_folder(self):
        scene = self.write({"bodies": [GROUND, BALL]})
        (report,) = json_lines("check", scene.parent)
        self.assertEqual((report["bodies"], report["joints"], report["triangles"]), (2, 0, 0))
        self.assertEqual(report["bounds"], [[0.5, 8.5, -0.5], [1.5, 9.5, 0.5]])

    def test_a_game_saved_on_windows_gives_the_same_world(self):
        rock = {"shape": {"type": "hull", "file": "mes modèles\\rock é.obj"}, "position": [0, 2, 0]}
        scene = {"rules": "règles.lua", "bodies": [GROUND, rock]}
        files = {
            "scene.json": json.dumps(scene, indent=1, ensure_ascii=False),
            "règles.lua": "-- Côté\nfunction on_start()\nroom.set_gravity{1, -5, 0}\nend\n",
            "mes modèles/rock é.obj": "v 0 0 0\nv 1.5 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\n",
        }
        hashes = set()
        for encoding, newline in [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]:
            folder = self.write("").parent
            (folder / "mes modèles").mkdir()
            for name, text in files.items():
                (folder / name).write_text(text, encoding=encoding, newline=newline)
            (report,) = json_lines("simulate", folder, "--ticks", 12)
            self.assertAlmostEqual(report["bodies"][1]["velocity"][1], -1, places=3)
            hashes.add(report["hash"])
        self.assertEqual(len(hashes), 1)

    def test_a_bad_scene_gets_one_message_and_status_2(self):
        scene = self.write('{\n"gravty": [0, 0, 0]}')
        for command in (["check"], ["simulate", "--ticks", 1]):
            done = fulcrum(*command, scene, "--json")
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertEqual(
                done.stderr, f'{scene}:2: gravty: unknown key; did you mean "gravity"?\n'
            )

    def test_bad_flags_get_status_2(self):
        for flags in ([], ["--ticks", -1], ["--ticks", "x"], ["--ticks", 1, "--threads", 0]):
            self.assertEqual(fulcrum("simulate", "cubes", *flags).returncode, 2, flags)

    def test_every_bundled_game_is_embedded_and_clean(self):
        for scene in (ROOT / "server/games").glob("*/scene.json"):
            with self.subTest(scene.parent.name):
                (report,) = json_lines("check", scene.parent.name)
                self.assertEqual([report], json_lines("check", scene))
                self.assertEqual(report["warnings"], [])
        self.assertEqual(json_lines("check", "cubes")[0]["bodies"], 901)
        self.assertIn("cubes", fulcrum("check", "no-such-game").stderr)

    def test_the_manuals_first_scene_loads(self):
        manual = (ROOT / "docs/scenes.md").read_text(encoding="utf-8")
        example = re.search(r"```json\w*\n(.*?)```", manual, re.DOTALL)[1]
        self.assertEqual(json_lines("check", self.write(example))[0]["joints"], 1)


if __name__ == "__main__":
    unittest.main()
