"""`fulcrum test`: what it prints, how it exits, and that it repeats."""

import re
import unittest

from game_folder import GameFolderTest
from program import ROOT, fulcrum

WANDERERS = """
function on_start()
  for _ = 1, 3 do room.add_bot {} end
  room.every(0.25, "turn")
end
function turn()
  for _, player in ipairs(room.players()) do
    if player.bot then
      player:hold { x = math.random() - 0.5, z = math.random() - 0.5 }
      player:press("jump")
    end
  end
end
"""
PLAY = """
local ann = game.join("Ann")
for second = 1, 4 do
  ann:hold { x = second % 2 - 0.5, run = true }
  game.step(37)
  INTERRUPTION
  game.step(23)
end
for _, player in ipairs(room.players()) do
  local p = player.body.position
  print(("at %.17g %.17g %.17g"):format(p.x, p.y, p.z))
end
"""


class GameTests(GameFolderTest):
    def places(self, *flags, interruption=""):
        test = PLAY.replace("INTERRUPTION", interruption)
        self.write({"rules.lua": WANDERERS, "tests/play.lua": test})
        found = re.findall(r": at (.*)", self.run_tests("--verbose", *flags))
        self.assertEqual(len(found), 4)
        return found

    def test_a_failure_says_what_and_where_and_the_rest_still_run(self):
        for check, cause in {
            "assert(false, 'no luck')": "no luck",
            "assert(1 == 2)": "assertion failed",
            "error({ code = 7 })": "",
            "expect.equal({ a = { 1 } }, { a = { 2 } })": 'expected {"a":[2]}, but got {"a":[1]}',
            "expect.equal({ a = 1 }, { a = 1, b = 2 })": "expected",
            "expect.equal('1', 1)": 'expected 1, but got "1"',
            "expect.near(1, 2, 0.5)": "expected 2 within 0.5, but got 1",
            "expect.near(0 / 0, 0)": "expected 0",
            "expect.near(vec(0, 0, 1), { 0, 0, 2 })": "within 0.01",
            "expect.error(function() end)": "there was none",
            "expect.error(error, 'this')": 'expected an error with "this"',
            "game.run_until(function() end, 0.5)": "did not hold within 0.5 s",
            "game.stepp()": 'did you mean "step"',
            "game.join('Ann'):hold { jmp = true }": 'did you mean "jump"',
            "game.state.score = 1": "is a copy",
            "game.call('nothing')": 'no global function "nothing"',
            "print(state.score)": "as game.state",
            "game.join('Ann'):hold { aim_pitch = 45 }": "in radians",
            "room.spawn('ragdoll'):hold_pose { left_elbow = 90 }": "in radians",
        }.items():
            with self.subTest(check):
                tests = f"test('bad', function()\n{check}\nend)\ntest('good', function() end)"
                self.write({"tests/t.lua": tests})
                told = self.run_tests(status=1)
                self.assertRegex(
                    told, f"(?s)FAIL  tests/t.lua: bad\n.*t.lua:2: .*{re.escape(cause)}"
                )
                self.assertTrue(
                    told.endswith("ok    tests/t.lua: good\n1 passed, 1 failed\n"), told
                )

    def test_a_fault_of_the_rules_fails_the_test(self):
        for rules, cause in {
            "function on_tick()\nerror('no') end": "t.lua:2: the rules failed: .*rules.lua:2: no",
            "function on_tick()\nwhile true do end end": "rules.lua:2: ran out of",
            "function on_join()\nroom.add_bot() end": "rules.lua:2: .*keeps adding bots",
            "function on_tick() state.f = print end": "state.f is a function",
            "function on_tick() room.close() end\nfunction on_leave() error('bye') end": "2: bye",
        }.items():
            with self.subTest(rules):
                self.write({"rules.lua": rules, "tests/t.lua": "game.join('Ann')\ngame.step()"})
                self.assertRegex(self.run_tests(status=1), cause)

    def test_an_empty_file_does_not_pass(self):
        self.write({"tests/t.lua": "\r\n"})
        self.assertIn("t.lua: is empty", self.run_tests(status=1))

    def test_what_cannot_be_run_gets_status_2(self):
        self.write({})
        self.assertIn("has no .lua file", self.run_tests(status=2))
        self.write({"tests/helpers.lua": "return {}"})
        self.assertIn("has no test", self.run_tests(status=2))
        self.write({"tests/t.lua": "test('one', function() end)"})
        self.assertIn('"two"', self.run_tests("--filter", "two", status=2))
        self.assertIn("--seed", self.run_tests("--seed", "x", status=2))
        self.write({"rules.lua": "function on_start() print('so far')\nerror('boom') end"})
        self.assertRegex(self.run_tests(status=2), "so far\n.*rules.lua:2: boom")
        self.write({"scene.json": "{"})
        self.assertIn("scene.json:1", self.run_tests(status=2))
        self.game = self.outside
        self.assertIn("scene.json", self.run_tests(status=2))

    def test_each_test_starts_afresh_and_may_be_chosen(self):
        tests = """
            local helpers = require "tests.helpers"
            for _, name in ipairs { "first", "second" } do
              test(name, function()
                assert(not seen and #room.players() == 0 and room.tick == 0)
                seen = helpers.seat()
                game.step()
              end)
            end"""
        helpers = "return { seat = function() return game.join('Ann') end }"
        self.write({"tests/a.lua": tests, "tests/b.lua": "x = = 1", "tests/helpers.lua": helpers})
        self.assertRegex(self.run_tests(status=1), "b.lua:1: .*\n.*\n2 passed, 1 failed")
        self.write({"tests/b.lua": "test('third', error)"})
        self.assertIn("2 passed, 0 failed", self.run_tests("--filter", "a.lua"))
        self.assertIn("second\n1 passed", self.run_tests("--filter", "second"))

    def test_a_seed_fixes_the_match_and_a_restart_changes_no_bit_of_it(self):
        ends = [self.places("--seed", seed) for seed in range(3)]
        self.assertEqual(len({tuple(end) for end in ends}), 3)
        for seed, end in enumerate(ends):
            self.assertEqual(self.places("--seed", seed, interruption="game.restart()"), end)

    def test_a_recording_repeats_the_test_through_its_restarts(self):
        self.places("--record", self.outside / "out", interruption="game.restart()")
        done = fulcrum("replay", "--verify", self.outside / "out/play.recording")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertIn("240", done.stdout)

    def test_every_recording_of_a_game_with_levels_and_bots_verifies(self):
        self.game = ROOT / "tests/cli/rounds"
        told = self.run_tests("--record", self.outside)
        files = re.findall("fulcrum replay --serve (.*)", told)
        self.assertEqual(len(files), told.count("ok  "))
        for file in files:
            done = fulcrum("replay", "--verify", file)
            self.assertEqual(done.returncode, 0, file + done.stdout + done.stderr)


if __name__ == "__main__":
    unittest.main()
