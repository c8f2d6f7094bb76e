"""/metrics tells what really happened, in a form that Prometheus takes."""

import json
import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from backend import Backend
from harness import PATIENCE, SECRET, ServerTest, eventually, fetch, metrics, sign

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "fulcrum")
PROMTOOL = shutil.which("promtool") or shutil.which("promtool", path=CACHE / "promtool/bin")
MANUAL = Path(__file__).resolve().parents[2] / "docs" / "monitoring.md"
BALL = {"type": "sphere", "radius": 0.5}
SCENE = {
    "gravity": [0, 0, 0],
    "bodies": [{"shape": BALL, "position": [9, 0, 0], "asleep": True}],
    "player": {"body": {"shape": BALL, "can_sleep": False}},
}


class MetricsTest(ServerTest):
    def start(self, **variables):
        self.api = Backend(self, "--no-default-room", "--threads", 3, **variables)
        self.api("POST", "/rooms", {"name": "r", "scene": SCENE})
        return self.api

    def reaches(self, series, value):
        eventually(lambda: metrics(self.api.port)[series] == value)
        return metrics(self.api.port)

    def test_a_match_is_counted(self):
        api = self.start()
        series = set(metrics(api.port))
        player = api.play("r", "--ticks", 200, "--force", "1e6,0,0", "--hold", 5, "--delay", 100)
        self.reaches('fulcrum_players{state="connected"}', 1)
        self.reaches('fulcrum_bodies{state="resting"}', 1)
        report = json.loads(player.communicate(timeout=PATIENCE)[0])
        self.reaches('fulcrum_disconnects_total{reason="left"}', 1)
        api("POST", "/rooms/r/pause")
        ticks = api("GET", "/rooms/r")["tick"]
        api("DELETE", "/rooms/r")

        now = self.reaches("fulcrum_rooms", 0)
        self.assertEqual(set(now), series)
        self.assertEqual((now["fulcrum_threads"], now["fulcrum_rooms_opened_total"]), (3, 1))
        self.assertEqual(now["fulcrum_tick_seconds_count"], ticks)
        self.assertGreaterEqual(now["fulcrum_tick_lateness_seconds_count"], ticks)
        phases = [v for k, v in now.items() if k.startswith("fulcrum_tick_phase_seconds_sum")]
        self.assertTrue(len(phases) == 5 and all(phases))
        self.assertLessEqual(sum(phases), now["fulcrum_tick_seconds_sum"])
        self.assertEqual(now["fulcrum_clamped_inputs_total"], 5)
        self.assertGreaterEqual(now["fulcrum_snapshots_total"], report["snapshots"])

        # The client made its report before the last few packets.
        for ours, theirs in (("sent", "received"), ("received", "sent")):
            counted = now[f'fulcrum_{ours}_bytes_total{{transport="udp"}}']
            self.assertAlmostEqual(counted / report["network"]["bytes_" + theirs], 1, delta=0.3)
            self.assertEqual(now[f'fulcrum_{ours}_bytes_total{{transport="tcp"}}'], 0)
        self.assertEqual(now['fulcrum_round_trip_seconds_bucket{transport="udp",le="0.075"}'], 0)
        self.assertGreater(now['fulcrum_round_trip_seconds_count{transport="udp"}'], 0)

    def test_a_bad_network_shows_as_loss_and_late_inputs(self):
        api = self.start()
        api.play("r", "--ticks", 3000, "--loss", 30)

        def shows():
            now = metrics(api.port)
            lossy = now["fulcrum_loss_ratio_count"] > now['fulcrum_loss_ratio_bucket{le="0.05"}']
            return lossy and now["fulcrum_late_inputs_total"] > 0

        eventually(shows)

    def test_a_room_that_cannot_send_it_all_sheds_snapshots_and_says_so(self):
        api = self.start()
        swarm = {"shape": BALL, "velocity": [0, 9, 0], "position": [9, 0, 0], "can_sleep": False}
        swarm["grid"] = {"count": [20, 1, 20], "spacing": [2, 0, 2]}
        scene = SCENE | {"tick_rate": 1000, "bodies": [swarm]}
        api("POST", "/rooms", {"name": "busy", "scene": scene})
        self.assertEqual(api("GET", "/rooms/busy")["snapshot_rate"], 1000)
        bots = api.play("busy", "--bots", 200, "--spectate", "--plain", "--ticks", 30000)

        eventually(lambda: api("GET", "/rooms/busy")["snapshot_rate"] < 1000)
        self.reaches("fulcrum_overloaded_rooms", 1)
        eventually(lambda: metrics(api.port)["fulcrum_shed_snapshots_total"])
        self.assertFalse(api("GET", "/rooms/r")["overloaded"])
        bots.terminate()
        eventually(lambda: not api("GET", "/rooms/busy")["overloaded"])

    def test_refusals_are_counted_by_reason(self):
        api = self.start(FULCRUM_SECRET=SECRET)
        api("POST", "/rooms", {"name": "full", "scene": SCENE, "max_players": 0})
        for reason, token in {
            "token_required": "",
            "token_expired": sign(room="r", exp=1),
            "no_such_room": sign(room='x"} 1'),
            "room_full": sign(room="full"),
        }.items():
            self.websocket(api.server).join(token)
            self.reaches(f'fulcrum_refused_clients_total{{reason="{reason}"}}', 1)
        client = self.tcp(api.server)
        client.join(sign(room="r"))
        client.send(b"not a FlatBuffer")
        self.reaches('fulcrum_refused_commands_total{reason="malformed"}', 1)
        api("GET", "/rooms", headers={"Authorization": "Bearer wrong"}, fails=401)
        self.reaches("fulcrum_refused_requests_total", 1)

    def test_the_manual_has_every_metric(self):
        page = fetch(self.start().port, "/metrics").text
        names = set(re.findall(r"^# TYPE (\w+)", page, re.M))
        self.assertEqual(set(re.findall(r"`((?:fulcrum|process)_\w+)`", MANUAL.read_text())), names)

    @unittest.skipUnless(PROMTOOL, "`tools/install.sh promtool` installs promtool")
    def test_promtool_finds_no_fault(self):
        api = self.start()
        self.assertEqual(api.play("r", "--ticks", 10).wait(PATIENCE), 0)
        page = fetch(api.port, "/metrics").text
        command = [PROMTOOL, "check", "metrics"]
        result = subprocess.run(command, input=page, text=True, capture_output=True, check=False)
        self.assertEqual((result.returncode, result.stdout + result.stderr), (0, ""))


if __name__ == "__main__":
    unittest.main()
