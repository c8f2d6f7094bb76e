"""`--watch`, for the rooms that /v1 opens."""

# mypy: allow-untyped-defs, allow-untyped-calls, no-check-untyped-defs

import json
import unittest

from backend import Backend
from harness import ServerTest


def scene(body, rules="rules.lua"):
    bodies = [{"name": body, "type": "static", "shape": {"type": "plane"}}]
    return {"rules": rules, "bodies": bodies}


class Watch(ServerTest):
    def setUp(self):
        super().setUp()
        self.game = self.folder / "games" / "duel"
        self.game.mkdir(parents=True)
        self.save_scene("old")
        self.save_script("first")

    def start(self, *args):
        return Backend(self, "--watch", "--games", self.game.parent, *args)

    def save_scene(self, body):
        (self.game / "scene.json").write_text(json.dumps(scene(body)))

    def save_script(self, word):
        (self.game / "rules.lua").write_text(
            "function on_start() state.count = 0 end\n"
            f"function on_message() state.count = state.count + 1 print('{word}', state.count) end"
        )

    def check_says(self, api, room, word, count):
        api("POST", f"/rooms/{room}/messages", {"name": "speak"})
        api.server.logs(rf"room {room}: .*{word}\W+{count}")

    def bodies(self, api, room):
        return [body["name"] for body in api("GET", f"/rooms/{room}/bodies")["bodies"]]

    def test_each_room_of_a_game_takes_up_its_script_and_keeps_its_state(self):
        api = self.start()
        rooms = {"a": "duel", "b": "duel", "inline": scene("own", "duel/rules.lua")}
        for name, source in rooms.items():
            api("POST", "/rooms", {"name": name, "scene": source})
            self.check_says(api, name, "first", 1)
        (self.game / "rules.lua").write_text("function (")
        api.server.logs("room a: not reloaded: duel/rules.lua:1")
        self.check_says(api, "a", "first", 2)
        self.save_script("first")
        api.server.logs("room a: duel/rules.lua is as it runs already")
        self.save_script("second")
        for name in rooms:
            api.server.logs(f"room {name}: reloaded duel/rules.lua")
            self.check_says(api, name, "second", 3 if name == "a" else 2)

    def test_an_edited_scene_opens_its_rooms_anew_as_they_were_asked_for(self):
        api = self.start("--no-default-room")
        for name in ("deleted", "replaced", "ours"):
            api("POST", "/rooms", {"name": name, "scene": "duel", "tick_rate": 30, "paused": True})
        api("DELETE", "/rooms/deleted")
        api("DELETE", "/rooms/replaced")
        api("POST", "/rooms", {"name": "replaced", "scene": {}})
        for times, body in enumerate(("new", "newer"), 1):
            self.save_scene(body)
            api.server.logs(f"(?s)(room ours: reloaded duel/scene.json.*){{{times}}}")
            self.assertEqual(self.bodies(api, "ours"), [body])
        room = api("GET", "/rooms/ours")
        self.assertEqual((room["tick_rate"], room["paused"]), (30, True))
        self.assertEqual(self.bodies(api, "replaced"), [])
        api("GET", "/rooms/deleted", fails=404)

    def test_a_room_is_still_watched_after_a_restart(self):
        api = self.start("--data", self.folder / "data")
        api("POST", "/rooms", {"name": "a", "scene": "duel", "max_players": 3})
        self.check_says(api, "a", "first", 1)
        api.server.stop()
        api = self.start("--data", self.folder / "data")
        self.save_script("second")
        api.server.logs("room a: reloaded duel/rules.lua")
        self.check_says(api, "a", "second", 2)
        self.save_scene("new")
        api.server.logs("room a: reloaded duel/scene.json")
        self.assertEqual(self.bodies(api, "a"), ["new"])
        self.assertEqual(api("GET", "/rooms/a")["max_players"], 3)


if __name__ == "__main__":
    unittest.main()
