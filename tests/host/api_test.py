"""/v1, as a backend uses it."""

import json
import math
import re
import unittest
from pathlib import Path

from backend import OPERATIONS, TOKEN, Backend
from harness import PATIENCE, SECRET, ServerTest, eventually, run, sign

BALL = {"type": "sphere", "radius": 0.5}
SPACE = {
    "gravity": [0, 0, 0],
    "bodies": [
        {"name": "wall", "type": "static", "shape": BALL, "position": [10, 0, 0]},
        {"name": "ball", "shape": BALL, "mass": 2},
    ],
    "prefabs": {
        "pair": {
            "bodies": [
                {"name": "left", "shape": BALL},
                {"name": "right", "shape": BALL, "position": [2, 0, 0]},
            ],
            "joints": [{"type": "fixed", "a": "left", "b": "right", "anchor": [1, 0, 0]}],
        }
    },
    "player": {"body": {"shape": BALL}, "spawn_points": [[0, 0, 20]]},
}
RULES = """
function on_start() room.emit("ready") end
function on_message(player, name, data)
  if name == "flood" then
    for i = 1, 10 do room.emit("filler", string.rep("x", 10000)) end
  else
    room.set("score", data.score)
    room.emit(name, data)
  end
end
"""
TRIANGLE = "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n"
ROOM = "/rooms/r"
FOR_EVER = ("--ticks", 100_000)
# assemblies_test.py tries these.
ASSEMBLY_OPERATIONS = {
    key for key in OPERATIONS if re.search("/(assembly|drive|exit|pose|ragdoll|ride)$", key[1])
}


def types(events):
    return [event["type"] for event in events]


class Api(ServerTest):
    def start(self, *args, scene=SPACE, **variables):
        """A server with the paused room `r`."""
        self.games = self.folder / "games"
        self.games.mkdir()
        (self.games / "rules.lua").write_text(RULES)
        api = Backend(self, "--games", self.games, *args, **variables)
        self.opened = api("POST", "/rooms", {"name": "r", "scene": scene, "paused": True})
        return api

    def assert_near(self, found, wanted, margin=1e-4):
        self.assertLess(math.dist(found, wanted), margin, found)

    def test_every_route_is_described_and_needs_the_token(self):
        api = self.start(FULCRUM_SECRET=SECRET)
        self.assertCountEqual(api("GET", "")["routes"], map(" ".join, OPERATIONS))
        for method, path in OPERATIONS:
            path = re.sub(r"{\w+}", "r", path.removeprefix("/v1"))
            for header in ("", "Bearer", "Bearer wrong", "Basic x"):
                cause = api(method, path, fails=401, headers={"Authorization": header})
                self.assertIn("FULCRUM_ADMIN_TOKEN", cause)

    def test_a_request_may_come_in_chunks_and_is_still_refused_for_its_token(self):
        api = Backend(self)
        body = json.dumps({"name": "a", "scene": {}}).encode()
        chunks = b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body)
        for token, status in (("wrong", 401), (" " + TOKEN, 201)):
            headers = {"Transfer-Encoding": "chunked", "Authorization": "Bearer " + token}
            self.assertEqual(api.open("POST", "/rooms", chunks, headers).status, status)

    def test_the_manuals_examples_work(self):
        api = Backend(self)
        manual = (Path(__file__).resolve().parents[2] / "docs" / "api.md").read_text("utf-8")
        examples = re.findall(r"^api (\S+)(?: -X (\w+))?(?: -d '(.*)')?$", manual, re.M)
        self.assertEqual(len(examples), manual.count("\napi "))
        for path, method, body in examples:
            if path.endswith("/events"):
                self.assertEqual(types(api.follow(path.split("/")[2]))[-1], "room_closed")
            else:
                api(method or "POST", path, json.loads(body) if body else None)

    def test_it_is_off_without_a_token(self):
        api = Backend(self, FULCRUM_ADMIN_TOKEN="")
        self.assertIn("is off", api("GET", "/rooms", fails=404))
        self.assertIn("is off", api("POST", "/rooms", {"name": "r", "scene": "cubes"}, fails=404))

    def test_the_admin_port_takes_it_from_the_players(self):
        api = Backend(self, FULCRUM_ADMIN_PORT="0")
        api("GET", "/rooms", fails=404)
        api.port = int(re.search(r":(\d+)/", api.server.process.stdout.readline())[1])
        self.assertEqual([room["name"] for room in api("GET", "/rooms")["rooms"]], ["default"])

    def test_rooms_have_their_own_settings(self):
        api = self.start("--max-rooms", 3)
        wanted = {"name": "a", "tick_rate": 20, "max_players": 2}
        room = api("POST", "/rooms", wanted | {"scene": "cubes"})
        self.assertEqual(room, room | wanted)
        self.assertEqual(api("GET", "/rooms/default")["tick_rate"], 60)
        self.assertIn("already", api("POST", "/rooms", {"name": "a", "scene": {}}, fails=409))
        self.assertIn("--max-rooms", api("POST", "/rooms", {"name": "b", "scene": {}}, fails=503))
        api("DELETE", "/rooms/a")
        api("DELETE", "/rooms/a", fails=404)
        self.assertEqual([room["name"] for room in api("GET", "/rooms")["rooms"]], ["default", "r"])

    def test_a_bad_room_is_refused_with_its_cause(self):
        api = self.start()
        (self.games / "bad.lua").write_text("\nfunction (")
        for request, cause in (
            (b"{", "request:1"),
            (b"[]", "must be an object"),
            ({"name": "a"}, "scene"),
            ({"name": "a/b", "scene": {}}, "name"),
            ({"name": "a", "scene": 3}, "a game's name"),
            ({"name": "a", "scene": "chess"}, "cubes"),
            ({"name": "a", "scene": {}, "tick_rat": 1}, "tick_rate"),
            ({"name": "a", "scene": {"bodies": [{"shape": BALL, "mass": -1}]}}, "bodies[0].mass"),
            ({"name": "a", "scene": {"rules": "bad.lua"}}, "bad.lua:2"),
        ):
            self.assertIn(cause, api("POST", "/rooms", request, fails=400))

    def test_scenes_read_the_games_folder_alone(self):
        api = self.start()
        outside = self.folder / "outside.obj"
        for file in (outside, self.games / "inside.obj"):
            file.write_text(TRIANGLE)
        (self.games / "link.obj").symlink_to(outside)
        api("POST", "/rooms", {"name": "a", "scene": {"levels": ["inside.obj"]}})
        for file in ("../outside.obj", str(outside), "link.obj"):
            body = {"type": "static", "shape": {"type": "mesh", "file": file}}
            for scene in (file, {"levels": [file]}, {"bodies": [body]}, {"rules": file}):
                cause = api("POST", "/rooms", {"name": "b", "scene": scene}, fails=400)
                self.assertRegex(cause, "outside the")
            self.assertIn("outside the", api("POST", ROOM + "/bodies", body, fails=400))
            self.assertIn("outside the", api("PATCH", ROOM + "/bodies/wall", body, fails=400))
        request = {"name": "a", "scene": {"levels": [str(outside)]}}
        self.assertIn("--games", Backend(self)("POST", "/rooms", request, fails=400))

    def test_a_game_is_read_again_when_it_has_changed(self):
        api = self.start()
        (self.games / "game").mkdir()
        for name, rate in (("a", 30), ("b", 120)):
            (self.games / "game" / "scene.json").write_text(json.dumps({"tick_rate": rate}))
            room = api("POST", "/rooms", {"name": name, "scene": "game"})
            self.assertEqual(room["tick_rate"], rate)

    def test_steps_give_what_simulate_does(self):
        scene = SPACE | {"gravity": [1, -2, 0]}
        api = self.start(scene=scene)
        self.assertEqual(api("POST", ROOM + "/step")["tick"], 1)
        self.assertEqual(api("POST", ROOM + "/step", {"ticks": 99})["tick"], 100)
        (self.folder / "scene.json").write_text(json.dumps(scene))
        alone = json.loads(run("simulate", self.folder, "--ticks", 100, "--json").stdout)
        bodies = [body | {"id": id} for id, body in enumerate(alone["bodies"])]
        self.assertEqual(api("GET", ROOM + "/bodies"), {"tick": 100, "bodies": bodies})

        api("POST", ROOM + "/resume")
        api("POST", ROOM + "/step", fails=409)
        eventually(lambda: api("GET", ROOM)["tick"] > 105)
        tick = api("POST", ROOM + "/pause")["tick"]
        self.assertEqual(api("POST", ROOM + "/step")["tick"], tick + 1)

    def test_only_a_character_can_be_stunned(self):
        walker = {"name": "walker", "shape": BALL, "controller": {"type": "character"}}
        api = self.start(scene={"bodies": [walker, {"name": "ball", "shape": BALL}]})
        api("POST", ROOM + "/bodies/walker/stun", {"seconds": 1})
        self.assertIn(
            "character", api("POST", ROOM + "/bodies/ball/stun", {"seconds": 1}, fails=400)
        )

    def test_forces_act_as_newton_says(self):
        api = self.start()
        ball = ROOM + "/bodies/ball"
        api("POST", ball + "/forces", {"force": [0, 4, 0], "torque": [1, 0, 0], "mode": "impulse"})
        api("POST", ball + "/forces", {"force": [0, 0, 120]})
        api("POST", ROOM + "/step", {"ticks": 2})
        self.assert_near(api("GET", ball)["velocity"], [0, 4 / 2, 120 / 2 / 60])
        self.assert_near(api("GET", ball)["angular_velocity"], [1 / (0.4 * 2 * 0.5**2), 0, 0])
        api("PATCH", ball, {"position": [0, 0, 0], "velocity": [0, 0, 0]})
        blast = {"centre": [-2, 0, 0], "radius": 3, "impulse": 6, "falloff": False}
        api("POST", ROOM + "/blasts", blast)
        self.assert_near(api("GET", ball)["velocity"], [3, 0, 0])
        api("POST", ROOM + "/bodies/wall/forces", {"force": [1, 0, 0]}, fails=409)
        api("POST", ball + "/forces", {}, fails=400)

    def test_bodies_come_change_and_go(self):
        api = self.start()
        bodies = ROOM + "/bodies"
        made = api("POST", bodies, {"shape": BALL, "position": [0, 5, 0], "properties": {"a": 1}})
        path = f"{bodies}/{made['id']}.{made['generation']}"
        changes = {
            "mass": 3,
            "position": [1, 2, 3],
            "velocity": [0, 0, 1],
            "properties": {"b": [2]},
        }
        changed = api("PATCH", path, changes | {"properties": {"a": None, "b": [2]}})
        self.assertEqual(changed, changed | changes)

        refused = {"mass": 9, "position": [9, 9, 9], "properties": {"b": 0, "c": 0}, "owner": 7}
        self.assertIn("owner", api("PATCH", path, refused, fails=400))
        self.assertEqual(api("GET", path), changed)
        api("POST", bodies, {"shape": BALL, "properties": {"a": "x" * 20000}}, fails=400)
        self.assertEqual(api("GET", ROOM)["bodies"], 3)
        self.assertEqual(api("PATCH", path, {"type": "static"})["type"], "static")

        api("DELETE", path)
        pair = api("POST", bodies, {"prefab": "pair", "position": [0, 7, 0]})
        self.assertEqual((len(pair["bodies"]), len(pair["joints"])), (2, 1))
        self.assertIn(made["id"], pair["bodies"])
        api("GET", path, fails=404)
        self.assertEqual(api("GET", bodies + "/right")["position"], [2, 7, 0])
        self.assertIn("no prefab", api("POST", bodies, {"prefab": "trio"}, fails=400))

    def test_a_room_at_rest_wakes_for_a_request(self):
        api = self.start(scene={})
        api("POST", ROOM + "/resume")
        api("PATCH", ROOM, {"gravity": [0, 5, 0]})
        api("POST", ROOM + "/bodies", {"shape": BALL})
        eventually(lambda: api("GET", ROOM + "/bodies/0")["position"][1] > 0.1)

    def test_a_joint_is_driven_and_broken(self):
        api = self.start()
        joints = ROOM + "/joints"
        hinge = {"type": "hinge", "name": "pivot", "anchor": [0, 0, 0], "axis": [0, 1, 0]}
        self.assertIn("no body", api("POST", joints, hinge | {"b": "bell"}, fails=400))
        api("POST", joints, hinge | {"b": "ball"})
        api("PATCH", joints + "/pivot", {"motor": {"speed": 2, "max_torque": 1000}})
        api("POST", ROOM + "/step", {"ticks": 30})
        self.assert_near(api("GET", joints + "/pivot")["angles"], [1, 0, 0], 0.02)
        api("PATCH", joints + "/pivot", {"cone": 1}, fails=400)
        api("PATCH", joints + "/pivot", {"break_force": 10})
        api("POST", ROOM + "/bodies/1/forces", {"force": [100, 0, 0]})
        api("POST", ROOM + "/step")
        self.assertIn("joint_broke", types(api("GET", ROOM + "/events?follow=false")["events"]))
        made = api("POST", joints, hinge | {"a": "wall", "b": 1})
        self.assertEqual([(j["a"], j["b"]) for j in api("GET", joints)["joints"]], [(0, 1)])
        api("DELETE", f"{joints}/{made['id']}")
        api("GET", joints + "/pivot", fails=404)

    def test_queries_find_what_geometry_says(self):
        api = self.start()

        def hits(**query):
            return api("POST", ROOM + "/queries", {"origin": [-5, 0, 0]} | query)["hits"]

        along = {"translation": [20, 0, 0]}
        for found, name, distance in (
            (hits(type="ray", **along), "ball", 4.5),
            (hits(type="ray", ignore=["ball"], **along), "wall", 14.5),
            (hits(type="shape", shape=BALL, **along), "ball", 4),
        ):
            self.assertEqual(found[0]["name"], name)
            self.assertAlmostEqual(found[0]["distance"], distance, delta=0.01)
        self.assertEqual(hits(type="ray", mask=[5], **along), [])
        large = {"type": "sphere", "radius": 6}
        self.assertEqual(hits(type="overlap", shape=large), [{"body": 1, "name": "ball"}])
        flat = {"type": "overlap", "origin": [0, 0, 0], "shape": {"type": "plane"}}
        self.assertIn("convex", api("POST", ROOM + "/queries", flat, fails=400))

    def test_private_properties_are_set_read_and_undone(self):
        api = self.start(FULCRUM_SECRET=SECRET)
        api.play("r", "--token", sign(room="r"), *FOR_EVER)
        eventually(lambda: api("GET", ROOM + "/players")["players"])
        private = {"owner": {"coins": 4}, "team": {"health": 8}, "teams": {"red": {"seen": True}}}
        for path in (ROOM + "/players/1", ROOM + "/bodies/1"):
            api("PATCH", path, {"properties": {"rank": 3}, "private_properties": private})
            mixed = {"private_properties": {"owner": {"rank": 1, "seen": 2}}, "properties": {"": 1}}
            api("PATCH", path, mixed, fails=400)
            read = api("GET", path)
            self.assertEqual(read["properties"], {"rank": 3})
            self.assertEqual(read["private_properties"], private)
            changed = api("PATCH", path, {"properties": {"coins": 5}})
            self.assertEqual(changed["private_properties"]["owner"], {"coins": 5})
        self.assertIn("no owner", api("PATCH", ROOM, {"private_properties": private}, fails=400))
        api("PATCH", ROOM + "/players/9", {}, fails=404)

    def test_a_kick_revokes_the_token(self):
        api = self.start(FULCRUM_SECRET=SECRET)
        token = sign(room="r")
        client = api.play("r", "--token", token, *FOR_EVER)
        (player,) = eventually(lambda: api("GET", ROOM + "/players?subject=ada")["players"])
        self.assertEqual(api("GET", ROOM + "/players?subject=bob")["players"], [])
        self.assertEqual(api("PATCH", ROOM + "/bodies/1", {"owner": player["id"]})["owner"], 1)
        api("DELETE", f"{ROOM}/players/{player['id']}?reason=too+rough")
        self.assertIn("too rough", client.communicate(timeout=PATIENCE)[1])
        again = api.play("r", "--token", token, *FOR_EVER, transport="tcp")
        self.assertIn("revoked", again.communicate(timeout=PATIENCE)[1])
        api("DELETE", f"{ROOM}/players/{player['id']}", fails=404)
        events = api("GET", ROOM + "/events?follow=false")["events"]
        self.assertEqual(types(events[1:]), ["player_joined", "player_kicked", "player_left"])

    def test_a_client_sees_single_steps(self):
        api = self.start()
        client = api.play("r", "--ticks", 20)
        eventually(lambda: api("GET", ROOM)["players"])
        api("PATCH", ROOM + "/bodies/ball", {"position": [0, 3, 0]})
        eventually(lambda: api("POST", ROOM + "/step") and client.poll() is not None)
        seen = {body["name"]: body for body in json.loads(client.stdout.read())["bodies"]}
        self.assert_near(seen["ball"]["position"], [0, 3, 0], 0.01)

    def test_the_server_describes_itself(self):
        api = Backend(self, "--server-name", "eu-1")
        self.tcp(api.server).join()
        expected = {"name": "eu-1", "draining": False, "rooms": 1, "players": 1}
        eventually(lambda: api("GET", "/server") == expected)

    def test_an_empty_room_closes_by_itself(self):
        api = self.start()
        scene = SPACE | {"reconnect_grace": 0}
        api("POST", "/rooms", {"name": "unused", "scene": scene, "close_when_empty": 0.1})
        self.assertEqual(list(api.follow("unused"))[-1]["reason"], "the room was empty")
        api("GET", "/rooms/unused", fails=404)

        api("POST", "/rooms", {"name": "used", "scene": scene, "close_when_empty": 3})
        self.assertEqual(api.play("used", "--ticks", 200).wait(PATIENCE), 0)
        self.assertEqual(types(api.follow("used"))[-2:], ["player_left", "room_closed"])

    def test_events_resume_and_outlive_their_room(self):
        api = self.start(scene={"rules": "rules.lua"})
        live = api.follow("r")
        self.assertEqual([next(live)["type"], next(live)["name"]], ["room_opened", "ready"])
        api("POST", ROOM + "/messages", {"name": "goal", "data": {"score": 1}})
        goal = next(live)
        self.assertEqual((goal["name"], goal["data"]), ("goal", {"score": 1}))
        api("POST", ROOM + "/messages", {"name": "won", "data": {"score": 2}})
        api("DELETE", ROOM)
        rest = list(live)
        self.assertEqual(types(rest), ["rules", "room_closed"])
        self.assertEqual(rest[-1]["properties"], {"score": 2})
        self.assertEqual(list(api.follow("r"))[3:], rest)

        api("POST", "/rooms", {"name": "r", "scene": {}})
        api("POST", ROOM + "/messages", {"name": "goal"}, fails=409)
        first = "?cursor=" + self.opened["first_cursor"]
        self.assertEqual(len(list(api.follow("r", first))), 5)
        self.assertEqual(list(api.follow("r", first, {"Last-Event-ID": goal["cursor"]})), rest)
        self.assertIsNone(api("GET", f"{ROOM}/events?cursor={rest[-1]['cursor']}"))
        api("GET", ROOM + "/events?cursor=1-1", fails=410)
        api("GET", ROOM + "/events?cursor=soon", fails=400)
        api("GET", "/rooms/never/events", fails=404)

        last = api.follow("r")
        api.server.process.terminate()
        self.assertEqual(list(last)[-1]["code"], "shutting_down")
        api.server.process.wait(PATIENCE)

    def test_events_that_were_read_make_room_and_are_counted(self):
        api = self.start(scene={"rules": "rules.lua"})
        for _ in range(50):
            api("POST", ROOM + "/messages", {"name": "flood"})
        api("DELETE", ROOM)
        self.assertEqual(len(list(api.follow("r"))), 503)
        lost, *kept = api.follow("r")
        self.assertEqual(lost["type"], "lost")
        self.assertEqual(lost["count"] + len(kept), 503)
        self.assertGreater(len(kept), 400)

    def test_checkpoints_and_recordings(self):
        data = self.folder / "data"
        api = self.start("--data", data)
        api("POST", ROOM + "/step", {"ticks": 3})
        saved = api("POST", ROOM + "/checkpoint")
        self.assertEqual((saved["file"], saved["tick"]), ("checkpoints/r.checkpoint", 3))
        self.assertEqual((data / saved["file"]).stat().st_size, saved["bytes"])

        api("GET", ROOM + "/recording", fails=404)
        started = api("POST", ROOM + "/recording")
        self.assertIn(started["file"], api("POST", ROOM + "/recording", fails=409))
        api("POST", ROOM + "/step", {"ticks": 4})
        self.assertEqual(api("GET", ROOM + "/recording")["tick"], 7)
        stopped = api("DELETE", ROOM + "/recording")
        self.assertEqual((data / started["file"]).stat().st_size, stopped["bytes"])
        api("DELETE", ROOM + "/recording", fails=404)

    def test_a_seat_is_found_in_a_bundled_game(self):
        api = Backend(self)
        seat = api("POST", "/join", {"game": "football", "sub": "ada"})
        self.assertEqual(api("GET", f"/rooms/{seat['room']}")["game"], "football")

    def test_a_script_is_reloaded_only_where_there_is_one(self):
        api = self.start(scene=SPACE | {"rules": "rules.lua"})
        self.assertEqual(api("POST", ROOM + "/rules", {})["status"], "ok")
        self.assertIsNone(api("POST", "/rooms", {"name": "bare", "scene": SPACE})["rules"])
        self.assertIn("no script", api("POST", "/rooms/bare/rules", fails=409))


if __name__ == "__main__":
    tests = unittest.main(exit=False)
    if not tests.result.wasSuccessful():
        raise SystemExit(1)
    if tests.result.testsRun == len(unittest.defaultTestLoader.getTestCaseNames(Api)):
        untried = set(OPERATIONS) - ASSEMBLY_OPERATIONS - Backend.succeeded
        assert not untried, untried
