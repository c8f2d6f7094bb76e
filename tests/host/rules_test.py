"""A backend sees a script in trouble, and mends it without losing the match."""

import unittest

from backend import Backend
from harness import SECRET, ServerTest, eventually, metrics, sign

ROOM = "/rooms/r"
SCENE = {
    "rules": "rules.lua",
    "gravity": [0, 0, 0],
    "bodies": [{"name": "flag", "shape": {"type": "sphere", "radius": 1}, "position": [9, 0, 0]}],
    "player": {"body": {"shape": {"type": "sphere", "radius": 1}}},
}
COUNTS = """
function on_message(_, name)
  state.count = (state.count or 0) + 1
  while name == "loop" do end
  room.set("count", state.count)
end
"""


class Rules(ServerTest):
    def start(self, script, *args, **variables):
        self.script = self.folder / "rules.lua"
        self.script.write_text(script)
        api = Backend(self, "--games", self.folder, *args, **variables)
        api("POST", "/rooms", {"name": "r", "scene": SCENE, "paused": True})
        return api

    def test_trouble_shows_and_a_reload_ends_it(self):
        api = self.start(COUNTS)
        for _ in range(4):
            error = api("POST", ROOM + "/messages", {"name": "loop"}, fails=422)
            self.assertIn("rules.lua:4: ran out of", error)
        self.assertEqual(
            api("GET", ROOM)["rules"],
            {"status": "failing", "errors": 4, "overruns": 4, "waiting": 0, "last_error": error},
        )
        self.assertEqual(metrics(api.port)['fulcrum_rules{status="failing"}'], 1)
        self.assertEqual(metrics(api.port)["fulcrum_rule_overruns_total"], 4)

        self.assertIn("rules.lua:1:", api("POST", ROOM + "/rules", {"source": "x ="}, fails=400))
        self.script.write_text(COUNTS.replace('name == "loop"', "false"))
        self.assertEqual(api("POST", ROOM + "/rules")["status"], "ok")
        api("POST", ROOM + "/messages", {"name": "loop"})
        self.assertEqual(api("GET", ROOM)["properties"], {"count": 5})
        self.assertEqual(metrics(api.port)['fulcrum_rules{status="failing"}'], 0)

        self.script.unlink()
        self.assertIn("send the script as", api("POST", ROOM + "/rules", fails=409))

    def test_a_match_comes_back_with_the_script_that_it_was_sent(self):
        data = ("--data", self.folder / "data", "--checkpoint-interval", 0)
        home = 'local home = room.body("flag").position\n'
        api = self.start(home, *data)
        api("DELETE", ROOM + "/bodies/flag")
        source = home + 'function on_message() room.set("home", home) end'
        api("POST", ROOM + "/rules", {"source": source})
        api.server.crash()

        api = Backend(self, *data)
        api("POST", ROOM + "/messages", {"name": "look"})
        self.assertEqual(api("GET", ROOM)["properties"], {"home": [9, 0, 0]})

    def test_a_second_connection_is_an_event(self):
        api = self.start("", FULCRUM_SECRET=SECRET)
        flags = ("--token", sign(sub="ann", room="r"), "--ticks", 1000)
        api.play("r", *flags)
        eventually(lambda: api("GET", ROOM)["players"] == 1)
        api.play("r", *flags)
        event = next(e for e in api.follow("r") if e["type"] == "player_reconnected")
        self.assertEqual((event["player"]["subject"], event["replaced"]), ("ann", True))


if __name__ == "__main__":
    unittest.main()
