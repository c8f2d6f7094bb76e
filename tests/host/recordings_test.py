"""Matches are recorded within a quota, and `fulcrum replay` verifies and serves them."""

import json
import os
import resource
import struct
import subprocess
import unittest
from pathlib import Path

from backend import Backend
from harness import PATIENCE, SCHEMAS, Server, ServerTest, eventually, fetch, metrics, run

FIXTURE = Path(__file__).resolve().parents[1] / "room/storage/fixtures/format-1.recording"
HEADER_SIZE = 32
ROOM = "/rooms/r"
BALL = {"type": "sphere", "radius": 0.5}
SWARM = {
    "gravity": [0, 0, 0],
    "bodies": [
        {
            "shape": BALL,
            "position": [0, 0, 2 * n],
            "velocity": [n / 7, 1, 0],
            "angular_velocity": [n, 3, 1],
        }
        for n in range(10)
    ],
}


def zstd(data, *flags):
    return subprocess.run(["zstd", *flags], input=data, capture_output=True, check=True).stdout


def parts_of(file):
    """As docs/storage.md tells it: each is a size, and then a buffer of that size."""
    rest = zstd(file.read_bytes(), "-d")
    while rest:
        size = 4 + struct.unpack_from("<I", rest)[0]
        yield rest[:size]
        rest = rest[size:]


class Recordings(ServerTest):
    def start(self, *args, scene=SWARM, **room):
        self.data = self.folder / "data"
        api = Backend(self, "--no-default-room", "--data", self.data, *args)
        if scene is not None:
            api("POST", "/rooms", {"name": "r", "scene": scene, "paused": True} | room)
        return api

    def files(self):
        return sorted((self.data / "recordings").iterdir())

    def replay(self, file, *flags, status=0):
        done = run("replay", file, "--json", *flags)
        self.assertEqual(done.returncode, status, done.stderr)
        return json.loads(done.stdout)

    def record(self, ticks):
        api = self.start(record=True)
        api("POST", ROOM + "/step", {"ticks": ticks})
        return self.data / api("DELETE", ROOM + "/recording")["file"]

    def flatc(self, *args):
        schema = SCHEMAS / "recording.fbs"
        command = ["flatc", "--strict-json", "--size-prefixed", args[0], schema, *args[1:]]
        subprocess.run(command, cwd=self.folder, check=True)

    def test_a_match_that_was_played_repeats_its_hashes(self):
        api = self.start("--record", scene="football", paused=False)
        players = [
            api.play("r", "--ticks", 90, "--impulse", "0,50,0", transport=transport)
            for transport in ("udp", "tcp")
        ]
        api("POST", ROOM + "/bodies/ball/forces", {"force": [9, 9, 0], "mode": "impulse"})
        for player in players:
            self.assertEqual(player.wait(PATIENCE), 0, player.stderr.read())
        api.server.stop()

        (file,) = self.files()
        summary = self.replay(file)
        self.assertIsNone(summary["difference"])
        self.assertEqual((summary["room"], summary["players"]), ("r", 2))
        self.assertEqual(summary["reason"], "the server is shutting down")
        self.assertGreater(summary["last_tick"], 89)
        self.assertIn(f"All {summary['last_tick']} ticks repeat", run("replay", file).stdout)

    def test_the_first_tick_that_differs_is_named(self):
        file = self.record(180)
        parts = list(parts_of(file))
        (self.folder / "part.bin").write_bytes(parts[2])
        self.flatc("--json", "--", "part.bin")
        stretch = json.loads((self.folder / "part.json").read_text())
        for entry in stretch["entries"][4:]:
            entry["what"]["hash"] ^= 1
        (self.folder / "part.json").write_text(json.dumps(stretch))
        self.flatc("--binary", "part.json")
        parts[2] = (self.folder / "part.bin").read_bytes()
        packed = (zstd(part, f"--stream-size={len(part)}") for part in parts)
        file.write_bytes(file.read_bytes()[:HEADER_SIZE] + b"".join(packed))

        tick = stretch.get("tick", 0) + 5
        self.assertEqual(self.replay(file, status=1)["difference"]["tick"], tick)
        self.assertIn(f"Tick {tick} is the first that differs", run("replay", file).stdout)
        self.assertEqual(self.replay(file, "--inspect")["last_tick"], 180)

    def test_a_recording_that_a_crash_cut_off_plays_and_the_next_goes_on(self):
        api = self.start(record=True, paused=False)
        eventually(lambda: api("GET", ROOM)["tick"] > 61)
        opening = api("GET", ROOM + "/recording")
        eventually(lambda: api("GET", ROOM + "/recording")["bytes"] > opening["bytes"])
        saved = api("POST", ROOM + "/checkpoint")["tick"]
        api.server.crash()
        summary = self.replay(self.data / opening["file"])
        self.assertEqual(summary["ending"], "cut_off")
        self.assertGreaterEqual(summary["last_tick"], 60)

        api = self.start(scene=None)
        second = api("DELETE", ROOM + "/recording")["file"]
        self.assertNotEqual(second, opening["file"])
        self.assertEqual(self.replay(self.data / second)["first_tick"], saved)

    def test_damage_and_other_files_are_named(self):
        file = self.record(180)
        whole = file.read_bytes()
        file.write_bytes(whole[:-300] + bytes(300))
        summary = self.replay(file, status=1)
        self.assertEqual((summary["ending"], summary["difference"]), ("damaged", None))
        self.assertTrue(60 <= summary["last_tick"] < 180)

        file.write_bytes(b"")
        for path, cause in [
            (file, "is empty"),
            (self.data / "checkpoints/r.checkpoint", "is a checkpoint, not a recording"),
            (Path(__file__), "is not a Fulcrum recording"),
            (self.data, "is not a regular file"),
            (self.data / "absent", "No such file or directory"),
        ]:
            done = run("replay", path)
            self.assertEqual((done.returncode, done.stderr), (2, f"{path}: {cause}\n"))

    def test_the_oldest_recordings_go_to_keep_within_the_quota(self):
        quota = 100_000
        api = self.start("--record", "--recording-quota", quota / 1e6)
        first = self.data / api("GET", ROOM + "/recording")["file"]
        notes = self.data / "recordings" / "notes.txt"
        notes.write_text("not the server's")

        def first_is_gone():
            api("POST", ROOM + "/step", {"ticks": 60})
            api("GET", ROOM + "/recording")
            return first_written and not first.exists()

        first_written = eventually(first.exists)
        eventually(first_is_gone)
        last_tick = api("DELETE", ROOM + "/recording")["tick"]
        self.assertTrue(notes.exists())
        notes.unlink()
        self.assertTrue(quota / 2 < sum(file.stat().st_size for file in self.files()) <= quota)
        summaries = [self.replay(file) for file in self.files()]
        ends = [summary["last_tick"] for summary in summaries]
        self.assertEqual(ends, [s["first_tick"] for s in summaries[1:]] + [last_tick])

    def test_a_recording_that_cannot_fit_deletes_nothing(self):
        api = self.start("--recording-quota", 0.004, scene={}, record=True)
        kept = self.data / api("DELETE", ROOM + "/recording")["file"]
        api("POST", "/rooms", {"name": "large", "scene": "cubes"})
        self.assertIn("--recording-quota", api("POST", "/rooms/large/recording", fails=507))
        self.assertEqual(self.files(), [kept])

    def test_a_full_disk_ends_the_recording_and_not_the_match(self):
        api = self.start(record=True)
        file = api("GET", ROOM + "/recording")["file"]
        resource.prlimit(api.server.process.pid, resource.RLIMIT_FSIZE, (20_000, -1))
        api("POST", ROOM + "/step", {"ticks": 3600})
        api.server.logs("stopped recording: .*File too large")
        self.assertEqual(metrics(api.port)["fulcrum_recording_failures_total"], 1)
        api("GET", ROOM + "/recording", fails=404)
        summary = self.replay(self.data / file)
        self.assertEqual(summary["ending"], "cut_off")
        self.assertGreaterEqual(summary["last_tick"], 60)

    def test_a_recording_of_any_revision_is_served_from_a_tick_and_then_again(self):
        self.assertEqual(self.replay(FIXTURE, "--inspect")["last_tick"], 1165)
        self.assertIn("1090 to 1165", run("replay", FIXTURE, "--serve", "--from", 5).stderr)

        server = Server(self, FIXTURE, "--serve", "--from", 1150, command="replay")
        self.assertEqual(fetch(server.http_port, "/healthz").status, 200)
        address = f"udp://127.0.0.1:{server.port}"
        command = [os.environ["FULCRUM_CLIENT"], "--connect", address, "--ticks", "40", "--json"]
        seen = json.loads(subprocess.check_output(command, timeout=PATIENCE))
        moon = next(body for body in seen["bodies"] if body["name"] == "moon")
        self.assertAlmostEqual(moon["position"][2], 2.75, delta=8 / 60)

        watcher = self.tcp(server)
        watcher.join()
        while (message := watcher.receive())[4:8] != b"FLNK" or b"starts again" not in message:
            pass
        self.assertIn("subject", self.tcp(server).join())


if __name__ == "__main__":
    unittest.main()
