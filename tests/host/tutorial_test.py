"""Follows docs/tutorial.md. In place of the container, it does what the game's Dockerfile says."""

# mypy: allow-untyped-defs, allow-untyped-calls, no-check-untyped-defs

import contextlib
import json
import re
import shlex
import shutil
import unittest
from pathlib import Path

from backend import Backend
from harness import SECRET, Server, ServerTest, run

PAGE = (Path(__file__).resolve().parents[2] / "docs/tutorial.md").read_text("utf-8")


class Tutorial(ServerTest):
    def run_command(self, block):
        command, output = block.split("\n", 1)
        done = run(*shlex.split(command.removeprefix("$ fulcrum ")))
        self.assertEqual(done.stdout + done.stderr, output)
        self.assertEqual(done.returncode, int("FAIL" in output))

    def patch(self, file, block):
        lines = block.splitlines(keepends=True)
        old, new = ("".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
        self.assertEqual(file.read_text().count(old), 1)
        file.write_text(file.read_text().replace(old, new))

    def build_image(self):
        """Gives the image's variables."""
        recipe = Path("coins/Dockerfile").read_text().replace("/games", f"{self.folder}/games")
        steps = dict(re.findall(r"^([A-Z]+) (.*)", recipe, re.M))
        self.assertEqual(list(steps), ["FROM", "COPY", "RUN", "ENV"])
        shutil.copytree("coins", steps["COPY"].removeprefix(". "))
        self.assertIn("4 passed, 0 failed", run(*json.loads(steps["RUN"])[1:]).stdout)
        return dict([steps["ENV"].split("=")])

    def test_its_steps_lead_to_a_match_that_reports_its_winner(self):
        self.enterContext(contextlib.chdir(self.folder))
        watched = None
        for kind, file, block in re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```", PAGE, re.M | re.S):
            if kind == "console":
                self.run_command(block)
            elif kind == "lua":
                Path(file).write_text(block)
            elif kind == "diff":
                self.patch(Path(file), block)
            watched = watched or Server(self, *re.search("    fulcrum serve (.*)", PAGE)[1].split())
        watched.logs("reloaded coins/rules.lua")

        api = Backend(self, FULCRUM_SECRET=SECRET, **self.build_image())
        seat = api("POST", "/join", json.loads(re.search("-d '(.*)'", PAGE)[1]))
        self.tcp(api.server).join(seat["token"])
        # Ann stands still, so the bot wins.
        self.assertRegex(list(api.follow(seat["room"]))[-1]["result"]["winner"], "^bot-")


if __name__ == "__main__":
    unittest.main()
