"""What the backend has been told is never undone, and what it has not been told waits for it."""

# mypy: allow-untyped-defs, allow-untyped-calls, no-check-untyped-defs

import contextlib
import http.client
import random
import shutil
import signal
import threading
import unittest
from pathlib import Path

from backend import Backend
from harness import PATIENCE, SECRET, eventually, metrics, run, sign
from scoring import BALL, ROOM, RULES, SCENE, ScoringTest, goals, limit_files, poll, tell, types

FIXTURES = Path(__file__).resolve().parents[1] / "room" / "storage"


class StoredResults(ScoringTest):
    def test_crashes_neither_lose_nor_repeat_a_goal(self):
        api, seen = self.start(), []
        tell(api, "spree")
        for delay in random.Random(1).sample(range(700), 6):
            killer = threading.Timer(delay / 1000, api.server.process.kill)
            killer.start()
            with contextlib.suppress(OSError, http.client.HTTPException):
                while True:
                    seen += poll(api, seen[-1]["cursor"] if seen else "")
            killer.join()
            api = self.restart(api)
            self.assertGreaterEqual(
                api("GET", ROOM)["properties"].get("goals", 0), len(goals(seen))
            )
        api("DELETE", ROOM)
        seen += poll(api, seen[-1]["cursor"])
        self.assertEqual(seen, poll(api))
        self.assertEqual(goals(seen), list(range(1, seen[-1]["properties"]["goals"] + 1)))
        self.assertEqual(len({event["id"] for event in seen}), len(seen))
        self.assertEqual(types(seen).count("room_restored"), 6)
        self.assertFalse(any("undone_after" in event for event in seen))

    def test_a_kick_outlasts_a_crash(self):
        api, token = self.start(FULCRUM_SECRET=SECRET), sign()
        self.tcp(api.server).join(token)
        eventually(lambda: api("GET", ROOM + "/players")["players"])
        api = self.restart(api, FULCRUM_SECRET=SECRET)
        api("DELETE", ROOM + "/players/1")
        api = self.restart(api, FULCRUM_SECRET=SECRET)
        self.assertEqual(api("GET", ROOM + "/players")["players"], [])
        self.tcp(api.server).join(token)
        api.server.logs("ada .* was refused: .*revoked")
        self.assertEqual(types(poll(api)).count("player_kicked"), 1)

    def test_every_kind_of_answer_outlasts_a_crash(self):
        def view(api):
            room = api("GET", ROOM)
            kept = [room[key] for key in ("tick", "paused", "gravity", "properties")]
            return kept, api("GET", ROOM + "/bodies"), len(api("GET", ROOM + "/joints")["joints"])

        api = self.start()
        hinge = {"name": "j", "type": "hinge", "b": "ball", "anchor": [0, 9, 0], "axis": [0, 1, 0]}
        for method, path, body in [
            ("POST", "/pause", None),
            ("PATCH", "", {"gravity": [0, -1, 0], "properties": {"round": 2}}),
            ("POST", "/messages", {"name": "goal"}),
            ("POST", "/bodies", {"name": "new", "shape": BALL}),
            ("POST", "/bodies/new/forces", {"force": [1, 0, 0], "mode": "impulse"}),
            ("POST", "/step", {"ticks": 3}),
            ("POST", "/joints", hinge),
            ("DELETE", "/bodies/new", None),
        ]:
            with self.subTest(method=method, path=path):
                api(method, ROOM + path, body)
                bodies = api("GET", ROOM + "/bodies")
                api.server.process.send_signal(signal.SIGSTOP)
                api = self.restart(api)
                self.assertEqual(view(api)[1], bodies)
        (_, paused, gravity, properties), bodies, joints = view(api)
        self.assertEqual((paused, gravity, joints), (True, [0, -1, 0], 1))
        self.assertEqual((properties, len(bodies["bodies"])), ({"round": 2, "goals": 1}, 1))

    def test_a_score_that_was_read_outlasts_a_crash(self):
        self.edit(SCENE, RULES.replace('room.emit("goal", state.goals)', ""))
        api = self.start()
        tell(api, "spree")
        score = eventually(lambda: api("GET", ROOM)["properties"].get("goals", 0) // 20)
        api = self.restart(api)
        self.assertGreaterEqual(api("GET", ROOM)["properties"]["goals"], score * 20)

    def test_a_request_can_waive_the_wait(self):
        api = self.start()
        api("POST", ROOM + "/checkpoint")
        limit_files(api, 10)
        api("PATCH", ROOM + "/bodies/ball?wait=false", {"mass": 2})
        self.assertEqual(metrics(api.port)["fulcrum_checkpoint_failures_total"], 0)
        api("POST", ROOM + "/pause?wait=no", fails=400)
        api.server.crash()

    def test_closed_rooms_keep_their_events_and_cursors(self):
        api, firsts = self.start(), []
        for count in (1, 2):
            firsts.append(api("POST", "/rooms", {"name": "r", "scene": "scoring"})["first_cursor"])
            for _ in range(count):
                tell(api, "goal", "/rooms/r", "?wait=false")
            api("DELETE", "/rooms/r")
        for _ in range(2):
            api = self.restart(api)
            api("GET", "/rooms/r", fails=404)
            first, second = (poll(api, cursor, "/rooms/r") for cursor in firsts)
            self.assertEqual((goals(first), goals(second)), ([1], [1, 2]))
            self.assertEqual(second[-1]["properties"], {"goals": 2})
            self.assertEqual(list(api.follow("r")), second)
            self.assertTrue(api("GET", "/rooms/r/events?follow=false")["closed"])

    def test_a_stream_goes_on_across_a_shutdown(self):
        api = self.start()
        stream = api.follow("default")
        tell(api, "goal")
        api.server.process.terminate()
        before = list(stream)
        self.assertEqual(api.server.process.wait(PATIENCE), 0)
        self.assertEqual((goals(before), before[-1]["code"]), ([1], "shutting_down"))

        api = self.start()
        tell(api, "goal")
        after = poll(api, before[-1]["cursor"])
        self.assertEqual((types(after), goals(after)), (["room_restored", "rules"], [2]))

    def test_a_crash_in_the_middle_of_a_closing_does_not_undo_it(self):
        api = self.start()
        api("POST", "/rooms", {"name": "r", "scene": "scoring"})
        tell(api, "goal", "/rooms/r")
        checkpoint = self.data / "checkpoints" / "r.checkpoint"
        saved = checkpoint.read_bytes()
        api("DELETE", "/rooms/r")
        api.server.crash()
        # The last part says that the checkpoints have gone.
        (file,) = (self.data / "events").glob("r-*")
        file.write_bytes(file.read_bytes()[:-5])
        checkpoint.write_bytes(saved)

        api = self.start()
        api("GET", "/rooms/r", fails=404)
        self.assertEqual(types(poll(api, room="/rooms/r")), ["room_opened", "rules", "room_closed"])

    def test_a_checkpoint_that_is_put_back_or_copied_gives_no_id_twice(self):
        api = self.start()
        checkpoint = self.data / "checkpoints" / "default.checkpoint"
        tell(api, "goal")
        saved = checkpoint.read_bytes()
        tell(api, "goal")
        api("DELETE", ROOM)
        events = poll(api)
        api.server.crash()
        for name in ("default", "twin"):
            checkpoint.with_stem(name).write_bytes(saved)

        api = self.start()
        for room in (ROOM, "/rooms/twin"):
            tell(api, "goal", room)
            events += poll(api, room=room)
        self.assertEqual(goals(events), [1, 2, 2, 2])
        self.assertEqual(len({event["id"] for event in events}), len(events))

    def test_a_room_that_is_lost_says_so_in_its_events(self):
        api = self.start()
        api("POST", "/rooms", {"name": "r", "scene": "scoring"})
        api("GET", ROOM)
        older = (self.data / "checkpoints" / "default.checkpoint").read_bytes()
        for room in (ROOM, "/rooms/r"):
            tell(api, "goal", room)
        seen = poll(api)
        api.server.crash()
        (self.data / "checkpoints" / "default.checkpoint").write_bytes(older)
        for file in (self.data / "checkpoints").glob("r.*"):
            file.unlink()
        (self.data / "events" / "junk-1.events").write_bytes(b"junk")

        api = self.start()
        *same, restored = eventually(lambda: len(events := poll(api)) > len(seen) and events)
        self.assertEqual((same, restored["undone_after"]), (seen, seen[0]["cursor"]))
        lost = poll(api, room="/rooms/r")
        self.assertEqual((goals(lost), lost[-1]["code"]), ([1], "internal_error"))
        api.server.logs("junk-1.events: is not a Fulcrum event log; set aside")

    def test_a_long_match_keeps_its_file_within_bounds(self):
        noise = """
        function on_message()
          for _ = 1, 10 do
            local words = {}
            for i = 1, 600 do words[i] = math.random(0) end
            room.emit("noise", words)
          end
        end"""
        self.edit(SCENE | {"quotas": {"instructions": 100_000_000}}, noise)
        api, sizes = self.start(), [0]
        cursor = ""
        while len(sizes) < 2 or sizes[-1] >= sizes[-2]:
            tell(api, "noise")
            cursor = poll(api, cursor)[-1]["cursor"]
            sizes.append(sum(f.stat().st_size for f in (self.data / "events").iterdir()))
            self.assertLess(sizes[-1], 9 << 20)
        before = poll(api)
        self.assertEqual(poll(self.restart(api))[1 : len(before)][-100:], before[-100:])

    def test_results_wait_for_a_disk_that_refuses_them(self):
        api = self.start()
        tell(api, "goal")
        limit_files(api, 10)
        self.assertIn("a crash would undo it", tell(api, "goal", fails=507))
        self.assertEqual(goals(poll(api)), [1])
        self.assertIn("File too large", api("GET", ROOM)["unsaved"])
        self.assertEqual(metrics(api.port)["fulcrum_unsaved_rooms"], 1)
        cause = api("POST", "/rooms", {"name": "r", "scene": "scoring"}, fails=507)
        self.assertIn("cannot be saved", cause)
        api("GET", "/rooms/r", fails=404)

        limit_files(api, -1)
        eventually(lambda: goals(poll(api)) == [1, 2])
        api = self.restart(api)
        room = api("GET", ROOM)
        self.assertEqual((room["properties"], "unsaved" in room), ({"goals": 2}, False))

    def test_rules_that_cannot_save_keep_no_result_back_and_undo_none(self):
        api = self.start()
        for name in ("goal", "spoil", "goal"):
            tell(api, name)
        api.server.logs("state.bad is a function.*checkpoints leave all such out")
        api = self.restart(api)
        tell(api, "goal")
        self.assertEqual(goals(poll(api)), [1, 2, 3])
        self.assertEqual(types(poll(api)).count("rules_error"), 1)
        self.assertFalse((self.data / "set-aside").exists())

    def test_a_damaged_checkpoint_undoes_no_result(self):
        api = self.start()
        for count, ending in enumerate(("checkpoint", "previous", "checkpoint"), 1):
            tell(api, "goal")
            api.server.crash()
            (self.data / "checkpoints" / f"default.{ending}").write_bytes(b"damaged")
            api = self.start()
            self.assertEqual(api("GET", ROOM)["properties"], {"goals": count})
        self.assertEqual(goals(poll(api)), [1, 2, 3])
        self.assertFalse(any("undone_after" in event for event in poll(api)))

    def test_a_folder_that_is_put_back_from_a_copy_repeats_no_id_and_skips_no_event(self):
        api, copy = self.start(), self.folder / "copy"
        for _ in range(2):
            tell(api, "goal")
            api = self.restart(api)
        tell(api, "goal")
        shared = poll(api)
        shutil.copytree(self.data, copy)
        for _ in range(3):
            tell(api, "goal")
            api = self.restart(api)
        tell(api, "goal")
        old = poll(api)

        self.data = copy
        api = self.restart(api)
        for _ in range(4):
            tell(api, "goal")
        new = poll(api)[len(shared) :]
        self.assertEqual(goals(new), [4, 5, 6, 7])
        for count, last_seen in enumerate(old, 1):
            seen = {event["id"] for event in old[:count]}
            rest = poll(api, last_seen["cursor"])
            self.assertEqual([e for e in rest if e["id"] not in seen], shared[count:] + new)
            if count <= len(shared) + 1:
                self.assertEqual(rest, shared[count:] + new)

    def test_a_kick_that_the_player_has_heard_of_outlasts_a_crash(self):
        # The ballast makes a checkpoint take far longer than a goodbye.
        rules = """
        function on_message(_, name)
          if name == "kick" then return room.players()[1]:kick("cheat") end
          state.ballast = {}
          for i = 1, 200 do state.ballast[i] = string.rep(tostring(math.random(0)), 2000) end
        end"""
        self.edit(SCENE | {"quotas": {"instructions": 100_000_000, "memory": 1 << 28}}, rules)
        api, token = self.start(FULCRUM_SECRET=SECRET), sign()
        client = self.tcp(api.server)
        client.join(token)
        eventually(lambda: api("GET", ROOM + "/players")["players"])
        tell(api, "load")
        tell(api, "kick", query="?wait=false")
        self.assertEqual(client.receive_link()[0], "Close")
        api = self.restart(api, FULCRUM_SECRET=SECRET)
        self.tcp(api.server).join(token)
        api.server.logs("ada .* was refused: .*revoked")

    def test_unread_results_are_kept_and_more_are_refused(self):
        rules = """
        state.goals = 0
        function on_message()
          for _ = 1, 100 do
            if not room.emit("goal", {state.goals + 1, string.rep(".", 14000)}) then return end
            state.goals = state.goals + 1
            room.set("goals", state.goals)
          end
        end"""
        self.edit(SCENE | {"quotas": {"instructions": 100_000_000}}, rules)
        api = self.start()
        for _ in range(12):
            tell(api, "goals")
        api.server.logs("room.emit is refused")
        api = self.restart(api)
        self.assertIn("until its events are read", tell(api, "goals", fails=503))
        count, events = api("GET", ROOM)["properties"]["goals"], poll(api)
        self.assertTrue(1100 < count < 1200)
        self.assertEqual([goal[0] for goal in goals(events)], list(range(1, count + 1)))
        tell(api, "goals")
        api = self.restart(api)
        tell(api, "goals")
        self.assertEqual(len(goals(poll(api, events[-1]["cursor"]))), 200)

    def test_a_room_that_closes_for_good_tells_its_rules_who_leaves(self):
        rules = """
        function on_join(player) room.set("playing", player.id) end
        function on_leave(player, closing)
          room.set("playing", nil)
          room.emit("goal", {player.id, closing, player.body.exists})
        end"""
        self.edit(SCENE, rules)
        api = self.start("--drain-limit", 0)
        self.tcp(api.server).join()
        eventually(lambda: api("GET", ROOM + "/players")["players"])
        self.assertIn("no on_message", tell(api, "goal", fails=409))
        api.server.stop()
        api = self.start()
        self.assertEqual(goals(poll(api)), [])
        api("DELETE", ROOM)
        *_, result, left, closed = poll(api)
        self.assertEqual((result["data"], left["type"]), ([1, True, True], "player_left"))
        self.assertEqual(closed["properties"], {"playing": 1})


class EditedScenes(ScoringTest):
    NET = {"name": "net", "type": "static", "shape": BALL, "position": [5, 0, 0]}
    EDITED = SCENE | {"bodies": [*SCENE["bodies"], NET]}
    NEW_RULES = RULES.replace("+ 1", '+ 2 * room.body("net").position.x // 1')

    def score(self, api):
        tell(api, "goal")
        return api("GET", ROOM)["properties"]["goals"]

    def test_the_match_goes_on_under_its_own_script_and_the_start_says_so(self):
        api = self.start()
        self.score(api)
        moved = SCENE | {"bodies": [SCENE["bodies"][0] | {"position": [0, 8, 0]}]}
        ruleless = {key: value for key, value in SCENE.items() if key != "rules"}
        edits = [self.EDITED, moved, SCENE | {"gravity": [0, -1, 0]}, SCENE | {"max_players": 3}]
        for count, scene in enumerate([*edits, ruleless], 2):
            self.edit(scene, self.NEW_RULES)
            api = self.restart(api)
            api.server.logs("scene.json differs from .* --on-edit restart")
            self.assertIn("has been edited", api("POST", ROOM + "/rules", {}, fails=409))
            self.assertEqual(self.score(api), count)
        self.assertNotIn("rules_error", types(poll(api)))

    def test_a_scene_that_is_only_spelt_otherwise_or_moved_is_not_edited(self):
        api = self.start()
        self.score(api)
        self.edit(dict(reversed(SCENE.items())), RULES.replace("+ 1", "+ 10"))
        (self.folder / "moved").mkdir()
        self.game = self.game.rename(self.folder / "moved" / "scoring")
        api = self.restart(api, "--on-edit", "restart")
        self.assertEqual(self.score(api), 11)
        self.assertNotIn("warning", api.server.log())

    def test_an_edit_takes_effect_when_asked_and_the_old_match_is_kept(self):
        for flags in (("--on-edit", "restart"), ("--watch",)):
            self.data = self.folder / flags[0]
            self.edit(SCENE, RULES)
            api = self.start()
            self.score(api)
            first = poll(api)[0]["cursor"]
            api.server.stop()
            saved = (self.data / "checkpoints" / "default.checkpoint").read_bytes()

            self.edit(self.EDITED, self.NEW_RULES)
            api = self.start(*flags)
            api.server.logs("from before it was edited; set aside")
            self.assertEqual((self.score(api), goals(poll(api, first))), (10, [1]))
            self.assertIn(saved, [f.read_bytes() for f in (self.data / "set-aside").iterdir()])

    def test_a_match_that_is_set_aside_after_a_crash_ends_with_its_properties(self):
        api = self.start()
        self.score(api)
        first = poll(api)[0]["cursor"]
        self.edit(self.EDITED, self.NEW_RULES)
        api = self.restart(api, "--on-edit", "restart")
        self.assertEqual(poll(api, first)[-1]["properties"], {"goals": 1})

    def test_a_game_that_is_only_renamed_goes_on(self):
        api = self.start()
        self.score(api)
        self.game = self.game.rename(self.folder / "renamed")
        self.assertEqual(self.score(self.restart(api)), 2)

    def test_a_script_that_the_api_sent_stays_until_the_file_changes(self):
        api = self.start()
        api("POST", ROOM + "/rules", {"source": RULES.replace("+ 1", "+ 10")})
        for goals_so_far in (10, 20):
            api = self.restart(api)
            self.assertEqual(self.score(api), goals_so_far)
        for step, goals_so_far in (("+ 100", 120), ("+ 1", 121)):
            self.edit(SCENE, RULES.replace("+ 1", step))
            api = self.restart(api)
            self.assertEqual(self.score(api), goals_so_far)

    def test_a_bundled_game_keeps_a_script_that_the_api_sent(self):
        self.game = "cubes"
        api = self.start()
        for step in ("+ 5", "+ 10"):
            api("POST", ROOM + "/rules", {"source": RULES.replace("+ 1", step)})
        self.assertEqual(self.score(self.restart(api)), 10)

    def test_a_watched_edit_sets_the_old_match_aside_as_it_ended(self):
        api = self.start("--watch")
        self.score(api)
        tick = api("GET", ROOM)["tick"]
        self.edit(self.EDITED, RULES)
        api.server.logs("a new match has taken its room's name; set aside")
        api.server.stop()
        (old,) = (self.data / "set-aside").iterdir()
        old.rename(self.data / "checkpoints" / "old.checkpoint")
        room = self.start()("GET", "/rooms/old")
        self.assertEqual(room["properties"], {"goals": 1})
        self.assertGreaterEqual(room["tick"], tick)

    def test_the_first_releases_match_goes_on(self):
        (self.data / "checkpoints").mkdir(parents=True)
        fixture = FIXTURES / "fixtures" / "format-1.checkpoint"
        shutil.copy(fixture, self.data / "checkpoints" / "default.checkpoint")
        api = Backend(self, FIXTURES / "workshop", "--data", self.data)
        api.server.logs("goes on from its checkpoint at tick 1090")
        self.assertRegex(api.server.log(), "too old to tell|differs from")
        self.assertGreaterEqual(api("GET", ROOM)["properties"]["round"], 5)
        self.assertEqual(types(poll(api))[0], "room_opened")

    def test_a_bad_choice_is_named(self):
        done = run("serve", "door", "--port", 0, "--http-port", 0, "--on-edit", "maybe")
        self.assertEqual(
            (done.returncode, done.stderr), (2, "--on-edit: must be keep or restart\n")
        )


class DrainsWithoutData(ScoringTest):
    def drain(self, *args):
        api = self.start(*args, stores=False)
        tell(api, "goal")
        api.server.process.terminate()
        api.server.logs("waiting for the backend")
        return api

    def test_a_backend_that_polls_gets_the_last_results(self):
        api = self.drain()
        page = api("GET", ROOM + "/events?follow=false")
        self.assertEqual((goals(page["events"]), page["closed"]), ([1], True))
        self.assertEqual(api.server.process.wait(PATIENCE), 0)
        self.assertNotIn("not taken", api.server.log())

    def test_results_that_no_one_takes_are_logged(self):
        for flags in (("--drain-limit", 1), ()):
            server = self.drain(*flags).server
            if not flags:
                server.process.terminate()
            self.assertEqual(server.process.wait(PATIENCE), 0)
            self.assertRegex(server.log(), r'not taken: .*"name":"goal","data":1')
            self.assertRegex(server.log(), r'not taken: .*"properties":{"goals":1}')


if __name__ == "__main__":
    unittest.main()
