"""Rules as a user meets them: check, simulate, serve --watch and the examples.

Usage: rules_commands_test.py FULCRUM FULCRUM_CLIENT BALL_RAIN [unittest arguments]
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

SERVER, CLIENT, EXAMPLE = sys.argv[1:4]
GOAL = Path(__file__).parents[2] / "docs/examples/goal"
PATIENCE = 60  # s
CLEAN = {key: value for key, value in os.environ.items() if not key.startswith("FULCRUM_")}


class Rules(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.log = self.folder / "log"
        (self.folder / "goal").mkdir()
        self.scene, self.script = self.folder / "goal/scene.json", self.folder / "goal/rules.lua"
        self.scene.write_text((GOAL / "scene.json").read_text())
        self.script.write_text("")

    def run_to_end(self, *command):
        return subprocess.run(
            command,
            env=CLEAN,
            cwd=self.folder,
            text=True,
            capture_output=True,
            timeout=PATIENCE,
            check=False,
        )

    def start(self, *command):
        log = self.enterContext(self.log.open("w"))
        process = subprocess.Popen(command, env=CLEAN, cwd=self.folder, stdout=log, stderr=log)
        self.enterContext(process)
        self.addCleanup(process.kill)
        self.address = self.logged(r"udp://[\d.:]+")
        return process

    def watch(self):
        flags = ["--port", "0", "--http-port", "0", "--log-level", "debug"]
        return self.start(SERVER, "serve", "--watch", "goal", *flags)

    def logged(self, pattern):
        deadline = time.monotonic() + PATIENCE
        while not (found := re.search(pattern, self.log.read_text())):
            self.assertLess(time.monotonic(), deadline, f"no {pattern} in {self.log.read_text()}")
            time.sleep(0.05)
        return found[0]

    def play(self, flags):
        done = self.run_to_end(CLIENT, "--connect", self.address, "--json", *flags.split())
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def test_a_goal_counts_once_the_script_is_saved(self):
        self.watch()
        self.script.write_text((GOAL / "rules.lua").read_text())
        self.logged("reloaded goal/rules.lua")
        self.play("--force 0,0,-80 --hold 70 --ticks 120")
        self.logged('event goal {"score":1}')

    def test_watch_keeps_the_match_through_a_fault(self):
        self.script.write_text(
            "function on_start() state.n = 41 room.every(0.1, 'f') end function f() end"
        )
        server = self.watch()
        self.script.write_text("\nfunction f(")
        self.logged("not reloaded: goal/rules.lua:2:")
        self.script.unlink()
        self.logged("not reloaded: goal/rules.lua: ")
        self.script.write_text("function f() print('n is', state.n + 1) end")
        self.logged("n is 42")

        self.scene.write_text("{")
        self.logged("not reloaded: goal/scene.json:1")
        self.scene.write_text((GOAL / "scene.json").read_text().replace('"ball"', '"puck"'))
        self.logged("started the match again")
        self.assertIn("puck", [body["name"] for body in self.play("--ticks 10")["bodies"]])
        server.terminate()
        self.assertEqual(server.wait(PATIENCE), 0)

    def test_watch_needs_files(self):
        done = self.run_to_end(SERVER, "serve", "--watch", "cubes", "--port=0", "--http-port=0")
        self.assertEqual(done.returncode, 2)
        self.assertIn("needs a scene on disk", done.stderr)

    def test_check_names_the_fault(self):
        for script, cause in {
            "\nx = = 1": "goal/rules.lua:2:",
            "function on_join(p)\n p.body:jump() end": 'rules.lua:2: a body has no "jump"',
            "function on_tick()\n while true do end end": "rules.lua:2: ran out of",
            "function on_leave()\n error('bye') end": "rules.lua:2: bye",
            "function on_reconnect()\n error('back') end": "rules.lua:2: back",
            "state.f = print": "state.f is a function",
        }.items():
            self.script.write_text(script)
            done = self.run_to_end(SERVER, "check", "goal")
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertIn(cause, done.stderr)

    def test_what_a_script_prints_comes_before_its_error(self):
        self.script.write_text("function on_start() print('about to fail') error('boom') end")
        for command in ("check", "simulate --ticks=1", "serve --port=0 --http-port=0"):
            done = self.run_to_end(SERVER, *command.split(), "goal")
            self.assertRegex(done.stderr, "(?s)about to fail.*rules.lua:1: boom")

    def test_simulate_runs_the_rules_the_same_each_time(self):
        self.script.write_text(
            "function on_start() room.body('goal'):remove() end\n"
            "function on_tick() room.body('ball'):add_force{math.random(), 0, 0} end"
        )
        first, second = (
            json.loads(self.run_to_end(SERVER, "simulate", "goal", "--ticks=60", "--json").stdout)
            for _ in range(2)
        )
        self.assertEqual(first["hash"], second["hash"])
        self.assertEqual([body["name"] for body in first["bodies"]], ["pitch", "ball"])
        self.assertGreater(first["bodies"][1]["position"][0], 0.1)

    def test_the_playgrounds_own_tests_pass(self):
        done = self.run_to_end(SERVER, "test", "playground")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_the_embedding_example_rains_balls_and_keeps_them_through_a_restart(self):
        server = self.start(EXAMPLE, "0", "0", "data")
        self.assertIn("ball", [body["name"] for body in self.play("--ticks 130")["bodies"]])
        server.terminate()
        self.assertEqual(server.wait(PATIENCE), 0)
        self.start(EXAMPLE, "0", "0", "data")
        self.logged("goes on from its checkpoint")
        self.assertIn("ball", [body["name"] for body in self.play("--ticks 10")["bodies"]])


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[4:]])
