"""`require`, through `fulcrum check` and `fulcrum test`."""

import json
import unittest

from game_folder import GameFolderTest


class Modules(GameFolderTest):
    def test_every_way_to_name_a_module_runs_it_once(self):
        calls = [
            'require "lib.maths"',
            "require('lib/maths')",
            'require(\n  "lib.maths"\n)',
            "require [[lib.maths]]",
            'require("lib." .. "maths")',
            'select(2, pcall(require, "lib.maths"))',
            '(function() local use = require; return use("lib.maths") end)()',
        ]
        for call in calls:
            with self.subTest(call):
                self.write(
                    {
                        "rules.lua": f"assert({call} == {call})",
                        "lib/maths.lua": 'state.runs = (state.runs or 0) + require "mes règles"\n'
                        "return {}",
                        "mes règles.lua": "return 1",
                        "tests/t.lua": "expect.equal(game.state.runs, 1)",
                    }
                )
                self.run_tests()

    def test_a_module_saved_on_windows_loads(self):
        for encoding in ("utf-8-sig", "utf-16"):
            files = {"b.lua": 'return "é"', "tests/t.lua": "game.step()"}
            self.write(files | {"rules.lua": 'assert(require "a" == "é")'})
            (self.game / "a.lua").write_text('\nreturn require\n"b"', encoding, newline="\r\n")
            self.run_tests()

    def test_nothing_outside_the_folder_is_loaded(self):
        self.write({"lib/inside.lua": "return 1"})
        for folder in (self.outside, self.outside / "game2"):
            folder.mkdir(exist_ok=True)
            (folder / "secret.lua").write_text("error('ESCAPED')")
        links = {
            "link.lua": "../secret.lua",
            "absolute.lua": self.outside / "secret.lua",
            "chain.lua": "link.lua",
            "up": "..",
            "twin": "../game2",
            "lib/out": "../up",
            "loop": ".",
        }
        for name, target in links.items():
            (self.game / name).symlink_to(target)
        names = ["../secret", "..secret", "lib/../../secret", "..\\secret", "secret", "", "a\0"]
        names += [f"{self.outside}/secret", "link", "absolute", "chain", "up.secret", "twin.secret"]
        names += ["lib.out.secret", "loop.up.secret", "loop.link", "*"]
        for name in names:
            literal = json.dumps(name).replace("\\u0000", "\\0")
            for call in (f"require {literal}", f"local name = {literal} require(name)"):
                with self.subTest(call):
                    self.write({"rules.lua": call})
                    cause = self.check_refused("rules.lua:1: .*no module")
                    self.assertNotIn("ESCAPED", cause)

    def test_a_link_within_the_folder_is_followed(self):
        self.write(
            {"rules.lua": 'require "alias"', "lib/real.lua": "", "tests/t.lua": "game.step()"}
        )
        (self.game / "alias.lua").symlink_to("lib/real.lua")
        self.game = self.outside / "shortcut"
        self.game.symlink_to("game")
        self.run_tests()

    def test_an_error_names_the_module_and_its_line(self):
        for source, cause in {
            "\nx = = 1": "lib/a.lua:2: ",
            "\n\nerror('at the top')": "lib/a.lua:3: at the top",
            "function on_join(p)\n p.body:jump() end": 'lib/a.lua:2: a body has no "jump"',
            "function on_tick()\n while true do end end": "lib/a.lua:2: ran out of",
            "function on_join(p)\n p.body.position.y = 1 end": "lib/a.lua:2: .*copy",
            "\nrequire 'gone'": "lib/a.lua:2: .*has no gone.lua",
            "require 'b.lua'": 'leave out ".lua"',
            "require 'b'": "lib/a.lua -> b.lua -> lib/a.lua",
            "require 'rules'": "cannot require its own",
            "function on_start() require 'b' end": "lib/a.lua:1: .*at the top level first",
        }.items():
            with self.subTest(source):
                files = {"lib/a.lua": source, "b.lua": "require 'lib.a'"}
                self.write(files | {"rules.lua": "require 'lib.a'"})
                self.check_refused(cause)

    def test_a_module_that_is_not_text_is_named(self):
        self.write({"rules.lua": 'require "bots"', "bots.lua": "\x1bLuaT"})
        self.check_refused("bots.lua: is compiled")

    def test_a_checkpoint_keeps_each_modules_variables(self):
        counter = """
            local counter, steps = { total = 0 }, 0
            function counter.add() steps = steps + 1; counter.total = counter.total + 10 end
            function counter.read() return steps + counter.total end
            return counter"""
        rules = """
            local counter = require "counter"
            function on_tick() counter.add(); room.set("count", require("counter").read()) end"""
        test = """
            for round = 1, 3 do
              game.step(5)
              expect.equal(room.get("count"), 55 * round)
              game.restart()
            end"""
        self.write({"counter.lua": counter, "rules.lua": rules, "tests/t.lua": test})
        self.run_tests()


if __name__ == "__main__":
    unittest.main()
