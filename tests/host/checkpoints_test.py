"""Rooms outlive the process, whatever becomes of it and of its disk."""

import contextlib
import http.client
import json
import os
import pty
import random
import resource
import shutil
import signal
import subprocess
import threading
import time
import unittest

from backend import Backend
from harness import PATIENCE, SECRET, ServerTest, environment, eventually, metrics, run, sign

BALL = {"type": "sphere", "radius": 0.5}
SPACE = {
    "gravity": [0, 0, 0],
    "rules": "rules.lua",
    "reconnect_grace": 600,
    "bodies": [{"name": "ball", "shape": BALL, "position": [0, 9, 0]}],
    "player": {"body": {"shape": BALL}, "spawn_points": [[0, 0, 0], [0, 0, 9]]},
}
RULES = """
state.count = 0
function on_message(_, name)
  state.count = state.count + 1
  state.bad = name == "spoil" and print or nil
  room.set("count", state.count)
end
"""
ROOM = "/rooms/default"


class Checkpoints(ServerTest):
    def setUp(self):
        super().setUp()
        self.data, self.game = self.folder / "data", self.folder / "space"
        self.newest = self.data / "checkpoints" / "default.checkpoint"
        self.game.mkdir()
        (self.game / "scene.json").write_text(json.dumps(SPACE))
        (self.game / "rules.lua").write_text(RULES)

    def start(self, *args, scene=None, interval=0, **variables):
        flags = ("--data", self.data, "--games", self.folder, "--checkpoint-interval", interval)
        return Backend(self, scene or self.game, *flags, *args, **variables)

    def restart(self, api, *args, **options):
        api.server.crash()
        return self.start(*args, **options)

    @staticmethod
    def count(api, room=ROOM, name="count", **options):
        """Adds one to what the rules remember, and gives that."""
        api("POST", room + "/messages", {"name": name}, **options)
        return api("GET", room)["properties"]["count"]

    @staticmethod
    def names(api):
        return [room["name"] for room in api("GET", "/rooms")["rooms"]]

    def set_aside(self):
        return sorted(path.read_bytes() for path in (self.data / "set-aside").iterdir())

    def play(self, api, *args, transport="udp"):
        client = api.play("default", *args, transport=transport)
        output, errors = client.communicate(timeout=PATIENCE)
        self.assertEqual(client.returncode, 0, errors)
        return json.loads(output)

    def test_rooms_rules_and_ownership_come_back_after_a_crash(self):
        api = self.start(FULCRUM_SECRET=SECRET)
        ada, bob, eve = (sign(sub=name) for name in ("ada", "bob", "eve"))
        bodies = [self.play(api, "--token", t, "--ticks", 5)["own_body"] for t in (ada, bob, eve)]
        api("DELETE", ROOM + "/players/3")
        api("PATCH", ROOM + "/bodies/ball", {"owner": 2, "position": [1, 2, 3]})
        self.assertEqual(self.count(api), 1)
        api("POST", "/rooms", {"name": "match:1.a", "scene": "space", "paused": True})

        api = self.restart(api, FULCRUM_SECRET=SECRET)
        self.assertEqual(self.names(api), ["default", "match:1.a"])
        self.assertTrue(api("GET", "/rooms/match:1.a")["paused"])
        self.assertEqual(self.count(api), 2)
        ball = api("GET", ROOM + "/bodies/ball")
        self.assertEqual((ball["owner"], ball["position"]), (2, [1, 2, 3]))
        seen = self.play(api, "--token", bob, "--impulse", "1,0,0", "--ticks", 30)
        self.assertEqual(seen["own_body"], bodies[1])
        self.assertAlmostEqual(api("GET", f"{ROOM}/bodies/{bodies[1]}")["velocity"][0], 1, 3)
        seen = self.play(api, "--token", ada, "--ticks", 5, transport="tcp")
        self.assertEqual(seen["own_body"], bodies[0])
        self.assertEqual(self.tcp(api.server).join(eve)["subject"], "eve")
        api.server.logs("eve .* was refused: .*revoked")

    def test_a_guest_on_udp_comes_back_to_their_body_by_themselves(self):
        api = self.start()
        screen, terminal = pty.openpty()
        address = f"udp://127.0.0.1:{api.server.port}"
        client = subprocess.Popen(
            [os.environ["FULCRUM_CLIENT"], "--connect", address],
            env=environment(TERM="xterm"),
            stdin=terminal,
            stdout=terminal,
        )
        os.close(terminal)
        self.enterContext(client)
        self.addCleanup(client.kill)

        shown = bytearray()

        def watch():
            with contextlib.suppress(OSError), open(screen, "rb") as output:
                while text := output.read1():
                    shown.extend(text)

        threading.Thread(target=watch, daemon=True).start()
        eventually(lambda: "█".encode() in shown)
        (before,) = api("GET", ROOM + "/players")["players"]
        api("POST", ROOM + "/checkpoint")
        api = self.restart(api, "--port", api.server.port)
        api.server.logs(before["subject"] + ".* came back")
        (after,) = api("GET", ROOM + "/players")["players"]
        self.assertEqual((after["id"], after["bodies"]), (before["id"], before["bodies"]))

    def test_a_restored_world_goes_on_as_the_original_did(self):
        api = self.start("--no-default-room")
        room = "/rooms/r"
        api("POST", "/rooms", {"name": "r", "scene": "cubes", "paused": True})
        api("POST", room + "/blasts", {"centre": [0, -1, 0], "radius": 5, "impulse": 3})
        api("POST", room + "/step", {"ticks": 40})
        self.assertEqual(api("POST", room + "/checkpoint")["tick"], 40)
        at_40 = api("GET", room + "/bodies")
        api("POST", room + "/step?wait=false", {"ticks": 60})
        at_100 = api("GET", room + "/bodies")
        self.assertNotEqual(at_100["bodies"], at_40["bodies"])

        api = self.restart(api, "--no-default-room")
        self.assertEqual(api("GET", room + "/bodies"), at_40)
        api("POST", room + "/step", {"ticks": 60})
        self.assertEqual(api("GET", room + "/bodies"), at_100)

    def test_a_large_room_is_saved_rightly_time_after_time(self):
        grid = {"count": [50, 1, 50], "spacing": [2, 0, 2]}
        crowd = {"shape": BALL, "position": [9, 0, 9], "asleep": True, "grid": grid}
        large = SPACE | {"bodies": [*SPACE["bodies"], crowd]}
        (self.game / "scene.json").write_text(json.dumps(large))
        api = self.start()
        for height in range(6):
            api("PATCH", ROOM + "/bodies/ball", {"position": [0, height, 0]})
            for response in [api.open("POST", ROOM + "/checkpoint") for _ in range(2)]:
                self.assertEqual(response.status, 200)
            if height % 3 == 2:
                api = self.restart(api)
                self.assertEqual(api("GET", ROOM + "/bodies/ball")["position"], [0, height, 0])
                self.assertEqual(api("GET", ROOM)["bodies"], 2501)

    def test_a_room_is_saved_on_a_period_but_only_when_it_has_changed(self):
        api = self.start(interval=0.1)

        def saves():
            return metrics(api.port)["fulcrum_checkpoints_total"]

        def is_quiet():
            before = saves()
            time.sleep(0.5)
            return saves() == before

        eventually(is_quiet)
        before = saves()
        api("POST", ROOM + "/messages?wait=false", {"name": "count"})
        eventually(lambda: saves() > before)
        self.assertEqual(self.count(self.restart(api)), 2)

    def test_a_room_is_saved_as_draining_starts_and_at_shutdown(self):
        api = self.start()
        self.tcp(api.server).join()
        eventually(lambda: api("GET", ROOM)["players"])
        events = api.follow("default")
        api("POST", ROOM + "/messages?wait=false", {"name": "count"})
        api.server.process.terminate()
        next(event for event in events if event["type"] == "draining")

        api = self.restart(api)
        self.assertEqual(self.count(api), 2)
        api("POST", ROOM + "/messages?wait=false", {"name": "count"})
        api.server.stop()
        api = self.start()
        self.assertEqual(self.count(api), 4)
        self.assertEqual(api("GET", ROOM)["players"], 1)

    def test_impatient_signals_cost_no_last_checkpoint(self):
        # The room is nearly always in the middle of a tick.
        (self.game / "scene.json").write_text(json.dumps(SPACE | {"tick_rate": 1000}))
        (self.game / "rules.lua").write_text(RULES + "function on_tick() for _ = 1, 8e5 do end end")
        for count in (1, 2, 3):
            api = self.start()
            api("PATCH", ROOM + "/bodies/ball", {"velocity": [1, 0, 0]})
            self.assertEqual(self.count(api), count)
            # Stopped, it takes both at once.
            for number in (signal.SIGSTOP, signal.SIGINT, signal.SIGTERM, signal.SIGCONT):
                api.server.process.send_signal(number)
            self.assertEqual(api.server.process.wait(PATIENCE), 0)

    def test_a_crash_at_any_moment_keeps_what_was_promised(self):
        api, promised = self.start(interval=0.1), 0
        for delay in random.Random(1).sample(range(60), 8):
            killer = threading.Timer(delay / 1000, api.server.process.kill)
            killer.start()
            with contextlib.suppress(OSError, http.client.HTTPException):
                while True:
                    promised = self.count(api)
            killer.join()
            api = self.restart(api, interval=0.1)
            self.assertGreater(self.count(api), promised)
        self.assertFalse((self.data / "set-aside").exists())

    def test_a_torn_file_is_set_aside_and_its_copy_serves(self):
        api = self.start()
        for _ in range(2):
            self.count(api)
        api.server.crash()
        torn = self.newest.read_bytes()[:-20]
        self.newest.write_bytes(torn)
        self.newest.with_suffix(".partial").write_bytes(torn)

        api = self.start()
        api.server.logs("default.checkpoint: is cut short; set aside as ")
        self.assertEqual(self.count(api), 3)
        self.assertEqual(metrics(api.port)["fulcrum_checkpoints_set_aside_total"], 1)
        api.server.stop()
        self.assertEqual(self.set_aside(), [torn])
        self.assertFalse(self.newest.with_suffix(".partial").exists())

    def test_files_that_cannot_be_used_are_kept_and_cost_no_other_room(self):
        api = self.start()
        api("POST", "/rooms", {"name": "r", "scene": "space"})
        api.server.crash()
        later = self.newest.read_bytes()[:28] + b"\x09\0\0\0 of a later release"
        self.newest.write_bytes(later)
        self.newest.with_name("junk.checkpoint").write_bytes(b"junk")

        api = self.start()
        api.server.logs("is of format 9, and this release reads up to format")
        api.server.logs("junk.checkpoint: is not a Fulcrum checkpoint")
        self.assertEqual(self.names(api), ["default", "r"])
        self.assertEqual(self.set_aside(), sorted([later, b"junk"]))

    def test_a_full_disk_is_reported_and_costs_no_checkpoint(self):
        api = self.start(scene="cubes")
        api("POST", ROOM + "/pause")
        api("PATCH", ROOM, {"properties": {"kept": True}})
        size = api("POST", ROOM + "/checkpoint")["bytes"]
        good = self.newest.read_bytes()

        def limit_files_to(limit):
            resource.prlimit(api.server.process.pid, resource.RLIMIT_FSIZE, (limit, -1))

        limit_files_to(size // 2)
        api("PATCH", ROOM, {"properties": {"kept": False}}, fails=507)
        for _ in range(2):
            self.assertIn("File too large", api("POST", ROOM + "/checkpoint", fails=507))
        api.server.logs("not saved: .*File too large")
        self.assertEqual(metrics(api.port)["fulcrum_checkpoint_failures_total"], 3)
        self.assertEqual(self.newest.read_bytes(), good)
        self.assertFalse(self.newest.with_suffix(".partial").exists())

        limit_files_to(-1)
        api("POST", ROOM + "/checkpoint")
        api.server.logs("saved again")

        limit_files_to(size // 2)
        api("PATCH", ROOM, {"properties": {"kept": None}}, fails=507)
        api.server.exit_status = 1
        api.server.stop()
        self.assertRegex(api.server.log(), "has closed unsaved: .*File too large")
        self.assertIs(self.start(scene="cubes")("GET", ROOM)["properties"]["kept"], False)

    def test_rules_that_cannot_save_are_named_and_the_match_goes_on(self):
        api = self.start()
        self.count(api, name="spoil")
        api.server.logs("state.bad is a function")
        api.server.stop()
        self.assertEqual(self.count(self.start()), 2)

    def test_a_room_that_is_deleted_or_closes_by_itself_stays_away(self):
        api = self.start(interval=0.1)
        api("POST", "/rooms", {"name": "empty", "scene": "space", "close_when_empty": 0.1})
        for name in ("deleted", "reused"):
            api("POST", "/rooms", {"name": name, "scene": "cubes"})
            api("POST", f"/rooms/{name}/checkpoint")
        eventually(lambda: "empty" not in self.names(api))
        api("DELETE", "/rooms/reused")
        api("POST", "/rooms", {"name": "reused", "scene": "space"})
        self.count(api)
        api("POST", ROOM + "/checkpoint")
        api("DELETE", ROOM)
        api("DELETE", "/rooms/deleted")

        api = self.restart(api)
        self.assertEqual(self.names(api), ["default", "reused"])
        self.assertEqual([self.count(api), self.count(api, "/rooms/reused")], [1, 1])

    def test_a_checkpoint_needs_none_of_the_games_files_and_can_be_copied(self):
        api = self.start()
        self.count(api)
        api.server.stop()
        shutil.rmtree(self.game)
        shutil.copy(self.newest, self.newest.with_name("twin.checkpoint"))
        api = self.start("--no-default-room", scene="cubes")
        self.assertEqual([self.count(api), self.count(api, "/rooms/twin")], [2, 2])

    def test_the_default_room_takes_up_a_new_script_but_not_another_games_match(self):
        api = self.start()
        self.count(api)
        api.server.stop()
        (self.game / "rules.lua").write_text(RULES.replace("+ 1", "+ 10"))
        api = self.start()
        self.assertEqual(self.count(api), 11)
        api.server.stop()
        saved = self.newest.read_bytes()

        api = self.start(scene="door")
        api.server.logs("is a match of space, not of door; set aside")
        self.assertEqual(api("GET", ROOM)["scene"], "door/scene.json")
        self.assertIn(saved, self.set_aside())

    def test_bad_settings_are_named(self):
        self.start()
        (self.folder / "file").touch()
        other = ("--data", self.folder / "other")
        for flags, cause in [
            (("--data", self.data), "--data: another server is using"),
            (("--data", self.folder / "file"), "--data: cannot write in"),
            (("--record",), "--record: needs --data"),
            ((*other, "--checkpoint-interval", "nan"), "--checkpoint-interval: must be from"),
            ((*other, "--recording-quota", 0), "--recording-quota: must be a positive"),
        ]:
            done = run("serve", "door", "--port", 0, "--http-port", 0, *flags)
            self.assertEqual(done.returncode, 2)
            self.assertIn(cause, done.stderr)

        api = Backend(self, "door")
        self.assertIn("--data", api("POST", ROOM + "/checkpoint", fails=409))
        api("POST", "/rooms", {"name": "r", "scene": "door", "record": True}, fails=409)


if __name__ == "__main__":
    unittest.main()
