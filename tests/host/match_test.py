"""A served match: its modules, its levels and its end."""

# mypy: allow-untyped-defs, allow-untyped-calls, no-check-untyped-defs

import http.client
import json
import re
import shutil
import unittest
from pathlib import Path

from backend import Backend
from harness import PATIENCE, ServerTest, eventually

LEVEL = Path(__file__).resolve().parents[2] / "server/games/playground/level.gltf"
ROOM = "/rooms/default"
ASSET = re.compile(rb"assets/\w+\.glb")
SCENE = {
    "rules": "rules.lua",
    "gravity": [0, 0, 0],
    "prefabs": {"park": "level.gltf"},
    "player": {"body": {"shape": {"type": "sphere", "radius": 0.5}}},
}
RULES = """
local words = require "lib.words"
function on_start() state.count = 0 end
function on_leave(player, closing) room.emit("left", closing) end
function on_message(_, name, data)
  if name == "speak" then
    state.count = state.count + 1
    room.set("said", { words.word, state.count })
  else
    room[name](data)
  end
end
"""


class Match(ServerTest):
    def setUp(self):
        super().setUp()
        self.game, self.data = self.folder / "duel", self.folder / "data"
        (self.game / "lib").mkdir(parents=True)
        level = json.loads(LEVEL.read_text()) | {"materials": [{}]}
        level["meshes"][0]["primitives"][0]["material"] = 0
        self.save("level.gltf", json.dumps(level))
        self.save("scene.json", json.dumps(SCENE))
        self.save("rules.lua", RULES)
        self.save("lib/words.lua", "return { word = 'first' }")

    def save(self, name, text):
        (self.game / name).write_text(text)

    def start(self, *args):
        self.api = Backend(self, self.game, *args)

    def tell(self, name, data=None, room=ROOM):
        self.api("POST", room + "/messages", {"name": name, "data": data})

    def speak(self, room=ROOM):
        self.tell("speak", room=room)
        return self.api("GET", room)["properties"]["said"]

    def await_next_match(self):
        eventually(lambda: self.api("GET", "/rooms")["rooms"])

    def test_the_result_reaches_the_backend_and_the_next_match_opens(self):
        self.start()
        for result in ({"winner": "ada"}, False):
            client, events = self.tcp(self.api.server), self.api.follow("default")
            client.join()
            client.receive_game()
            self.assertEqual(self.speak(), ["first", 1])
            self.tell("close", result)
            self.assertEqual(client.receive_link()[1]["code"], "RoomClosed")
            *earlier, last = events
            self.assertEqual((last["type"], last["result"]), ("room_closed", result))
            self.assertEqual([e["data"] for e in earlier if e.get("name") == "left"], [True])
            self.await_next_match()

    def test_a_stored_result_outlasts_a_crash_and_its_room_stays_closed(self):
        self.start("--data", self.data)
        room = "/rooms/" + self.api("POST", "/join", {"game": "duel", "sub": "ada"})["room"]
        self.tell("close", [1, 2], room)
        self.assertEqual(list(self.api.follow(room.split("/")[-1]))[-1]["result"], [1, 2])
        self.api.server.crash()
        self.start("--data", self.data)
        self.api("GET", room, fails=404)
        page = self.api("GET", room + "/events?follow=false")
        self.assertEqual((page["closed"], page["events"][-1]["result"]), (True, [1, 2]))

    def test_a_saved_module_is_reloaded_in_every_room_and_in_the_next_match(self):
        self.start("--watch")
        self.assertEqual(self.speak(), ["first", 1])
        self.save("lib/words.lua", "\nreturn = 1")
        self.api.server.logs("not reloaded: .*lib/words.lua:2")
        self.save("lib/words.lua", "return require 'later'")
        self.api.server.logs("not reloaded: .*has no later.lua")
        self.assertEqual(self.speak(), ["first", 2])
        self.save("later.lua", "return { word = 'second' }")
        self.api.server.logs("default: reloaded")
        self.assertEqual(self.speak(), ["second", 3])

        events = self.api.follow("default")
        self.tell("close")
        list(events)
        self.await_next_match()
        self.assertEqual(self.speak(), ["second", 1])
        self.tell("lock")
        other = "/rooms/" + self.api("POST", "/join", {"game": "duel", "sub": "ada"})["room"]
        self.save("later.lua", "return { word = 'third' }")
        for room in (ROOM, other):
            eventually(lambda room=room: self.speak(room)[0] == "third")

    def test_a_checkpoint_needs_no_file_for_its_modules_and_levels(self):
        self.start("--data", self.data, "--games", self.folder)
        self.api("POST", "/rooms", {"name": "r", "scene": "duel"})
        self.assertEqual(self.speak("/rooms/r"), ["first", 1])
        self.tell("load_level", "park", "/rooms/r")
        bodies = self.api("GET", "/rooms/r")["bodies"]
        self.api.server.crash()
        shutil.rmtree(self.game)

        self.api = Backend(self, "--data", self.data, "--no-default-room")
        self.assertEqual(self.speak("/rooms/r"), ["first", 2])
        self.tell("load_level", "park", "/rooms/r")
        self.assertGreater(bodies, 1)
        self.assertEqual(self.api("GET", "/rooms/r")["bodies"], bodies)

    def test_the_api_reloads_a_script_with_its_modules(self):
        self.start()
        self.save("lib/words.lua", "return { word = 'second' }")
        self.api("POST", ROOM + "/rules", {})
        self.assertEqual(self.speak(), ["second", 1])
        self.api("POST", ROOM + "/rules", {"source": RULES.replace("+ 1", "+ 10")})
        self.assertEqual(self.speak(), ["second", 11])

    def test_the_api_reloads_movement_scripts_too(self):
        mover = {"name": "mover", "shape": SCENE["player"]["body"]["shape"]}
        mover["controller"] = {"type": "script", "file": "move.lua"}
        self.save("scene.json", json.dumps(SCENE | {"bodies": [mover]}))
        self.save("move.lua", "return function() end")
        self.start()
        self.save("lib/words.lua", "return { word = 'second' }")
        self.save("move.lua", "return = 1")
        self.api("POST", ROOM + "/rules", {}, fails=400)
        self.assertEqual(self.speak(), ["first", 1])
        self.save("move.lua", "return function(body) body:set_velocity(vec(2, 0, 0)) end")
        self.api("POST", ROOM + "/rules", {})
        eventually(lambda: self.api("GET", ROOM + "/bodies/mover")["velocity"][0] > 1)

    def test_a_levels_art_is_served_once_clients_are_told_of_it(self):
        self.start()
        self.tell("load_level", "park")
        client = self.tcp(self.api.server)
        client.join()
        url = eventually(lambda: ASSET.search(client.receive_game()))
        connection = http.client.HTTPConnection("127.0.0.1", self.api.port, timeout=PATIENCE)
        self.addCleanup(connection.close)
        connection.request("GET", "/" + url[0].decode())
        self.assertEqual(connection.getresponse().read(4), b"glTF")


if __name__ == "__main__":
    unittest.main()
