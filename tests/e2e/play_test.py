"""Plays against the real server with the real client, over loopback.

Usage: play_test.py FULCRUM FULCRUM_CLIENT [unittest arguments]
"""

import json
import math
import os
import pty
import re
import select
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

SERVER, CLIENT = sys.argv[1:3]
PATIENCE = 60  # s
STEP = 1 / 512
CLEAN = {key: value for key, value in os.environ.items() if not key.startswith("FULCRUM_")}

# A box of 1 kg with these half extents has a moment of (0.5^2 + 0.25^2) / 3 about y.
MOMENT = (0.5**2 + 0.25**2) / 3
SPACE = {
    "gravity": [0, 0, 0],
    "bodies": [{"name": "buoy", "shape": {"type": "sphere", "radius": 1}, "position": [0, 50, 0]}],
    "player": {
        "body": {"shape": {"type": "box", "half_extents": [0.5, 0.1, 0.25]}, "mass": 1},
        "spawn_points": [[0, 0, 0], [0, 0, 10], [0, 0, 20]],
    },
}
# A player pushes the crate along, and friction then stops both.
YARD = {
    "bodies": [
        {"name": "ground", "type": "static", "shape": {"type": "plane"}},
        {
            "name": "crate",
            "shape": {"type": "box", "half_extents": [0.5, 0.5, 0.5]},
            "position": [1.5, 0.5, 0.2],
        },
    ],
    "player": {
        "body": {"shape": {"type": "box", "half_extents": [0.5, 0.5, 0.5]}},
        "spawn_points": [[0, 0.5, 0], [0, 0.5, 10]],
    },
}


def own_body(view):
    return next(body for body in view["bodies"] if body["id"] == view["own_body"])


def has_ipv6():
    try:
        with socket.socket(socket.AF_INET6, socket.SOCK_DGRAM) as probe:
            probe.bind(("::1", 0))
    except OSError:
        return False
    return True


class Play(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def spawn(self, command, env=None, **streams):
        process = subprocess.Popen(command, env=CLEAN | (env or {}), text=True, **streams)
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def serve(self, scene, *flags, env=None):
        if isinstance(scene, dict):
            (self.folder / "scene.json").write_text(json.dumps(scene))
            scene = self.folder / "scene.json"
        command = [SERVER, "serve", scene, "--port", "0", "--http-port", "0", *flags]
        self.server = self.spawn(command, env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.address = re.search(r"udp://(\S+)", self.server.stdout.readline())[1]

    def start(self, scheme, flags, env=None):
        command = [CLIENT, "--connect", f"{scheme}://{self.address}", "--json", *flags.split()]
        return self.spawn(command, env, stdout=subprocess.PIPE, stderr=subprocess.PIPE)

    def view(self, client):
        out, err = client.communicate(timeout=PATIENCE)
        self.assertEqual(client.returncode, 0, err)
        return json.loads(out)

    def refusal(self, client):
        out, err = client.communicate(timeout=PATIENCE)
        self.assertEqual((client.returncode, out), (1, ""))
        return err

    def watch_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition(view := self.view(self.start("tcp", "--spectate --ticks 3"))):
            self.assertLess(time.monotonic(), deadline, view)
        return view

    def assert_near(self, actual, expected, margin):
        for got, wanted in zip(actual, expected, strict=True):
            self.assertAlmostEqual(got, wanted, delta=margin, msg=f"{actual} is not {expected}")

    def test_axes_and_buttons_drive_a_character(self):
        player = {
            "body": {"shape": {"type": "capsule", "radius": 0.3, "half_height": 0.6}, "mass": 80},
            "spawn_points": [[0, 0.9, 0]],
            "controller": {"type": "character", "run_speed": 6},
        }
        self.serve({"bodies": YARD["bodies"][:1], "player": player})
        running = self.view(self.start("udp", "--move 0,0,-1 --buttons run,3 --ticks 90"))
        self.assert_near(own_body(running)["velocity"], [0, 0, -6], 0.01)
        stopped = own_body(self.view(self.start("tcp", "--move 1,0,0 --hold 60 --ticks 150")))
        self.assert_near(stopped["velocity"], [0, 0, 0], 0.01)
        self.assertGreater(stopped["position"][0], 1)

    def test_force_and_torque_give_what_mass_and_inertia_predict(self):
        self.serve(SPACE)
        script = "--force 10,0,0 --torque 0,0.5,0 --hold 60 --ticks 150"
        clients = [self.start("udp", script), self.start("tcp", script + " --plain")]
        views = [self.view(client) for client in clients]
        self.assertNotEqual(views[0]["own_body"], views[1]["own_body"])
        for view in views:
            self.assert_near(own_body(view)["velocity"], [10, 0, 0], 1e-3)
            self.assert_near(own_body(view)["angular_velocity"], [0, 0.5 / MOMENT, 0], 1e-3)
            self.assertEqual(view["bodies"][0]["name"], "buoy")
            self.assertGreaterEqual(view["snapshots"], 140)

    def test_the_result_is_the_same_on_a_bad_network(self):
        self.serve(SPACE)
        script = "--force 10,0,0 --hold 60 --impulse 5,0,0 --ticks 180"
        script += " --delay 100 --jitter 20 --loss 5"
        for client in [self.start(scheme, script) for scheme in ("udp", "tcp")]:
            view = self.view(client)
            self.assert_near(own_body(view)["velocity"], [15, 0, 0], 1e-3)
            self.assertGreater(view["network"]["round_trip_ms"], 80)

    def test_clients_on_both_transports_agree_with_the_server(self):
        self.serve(YARD)
        script = "--force 20,0,0 --hold 40 --ticks 240"
        clients = [self.start("udp", script), self.start("tcp", script)]
        self.watch_until(lambda view: len(view["bodies"]) == 4)
        # The watcher is told by snapshots, and a player has the server's exact state of its body.
        watcher = self.view(self.start("udp", "--spectate --ticks 180"))
        # A late joiner is told every body's exact state.
        exact = self.view(self.start("tcp", "--spectate --ticks 1"))["bodies"][1]
        self.assertGreater(exact["position"][0], 2)
        self.assertIsNone(watcher["own_body"])
        watched = {body["id"]: body for body in watcher["bodies"]}
        for view in [self.view(client) for client in clients]:
            own = own_body(view)
            self.assert_near(own["position"], watched[own["id"]]["position"], STEP)
            self.assert_near(view["bodies"][1]["position"], exact["position"], STEP)
            self.assert_near(view["bodies"][1]["rotation"], exact["rotation"], 0.003)
        self.watch_until(lambda view: len(view["bodies"]) == 2)

    def test_a_token_gets_its_body_back_in_a_new_process(self):
        secret = {"FULCRUM_SECRET": "s" * 32}
        self.serve(SPACE, env=secret)
        self.assertIn("token_required", self.refusal(self.start("udp", "--ticks 1")))
        command = [SERVER, "token", "--sub", "ada", "--room", "default"]
        token = subprocess.check_output(command, env=CLEAN | secret, text=True).strip()
        first = self.view(self.start("udp", f"--token {token} --impulse 2,0,0 --ticks 60"))
        second = self.view(self.start("tcp", f"--token {token} --impulse 1,0,0 --ticks 60"))
        self.assertEqual(first["own_body"], second["own_body"])
        self.assert_near(own_body(second)["velocity"], [3, 0, 0], 1e-4)
        bots = self.view(self.start("udp", "--bots 2 --ticks 5", secret))
        self.assertEqual(bots["network"]["clients"], 2)

    def test_a_client_that_is_refused_or_cut_off_says_why(self):
        self.serve(SPACE | {"max_players": 2})
        schemes = ("udp", "tcp")
        clients = [self.start(scheme, "--ticks 100000") for scheme in schemes]
        self.watch_until(lambda view: len(view["bodies"]) == 3)
        for scheme in schemes:
            self.assertIn("room_full", self.refusal(self.start(scheme, "--ticks 1")))
            self.assertIn("no_such_room", self.refusal(self.start(scheme, "--room x --ticks 1")))

        self.server.send_signal(signal.SIGINT)
        self.assertEqual(self.server.wait(PATIENCE), 0)
        for scheme, client in zip(schemes, clients, strict=True):
            self.assertIn("shutting_down", self.refusal(client))
            self.assertIn("cannot reach", self.refusal(self.start(scheme, "--ticks 1")))

    @unittest.skipUnless(has_ipv6(), "this machine has no IPv6")
    def test_ipv6(self):
        self.serve(SPACE, "--bind", "::1")
        script = "--impulse 1,0,0 --ticks 60"
        for client in [self.start(scheme, script) for scheme in ("udp", "tcp")]:
            self.assert_near(own_body(self.view(client))["velocity"], [1, 0, 0], 1e-4)

    @unittest.skipUnless(shutil.which("openssl"), "openssl is not installed")
    def test_tls_checks_the_certificate(self):
        cert, key = self.folder / "cert.pem", self.folder / "key.pem"
        request = "req -x509 -newkey ed25519 -nodes -subj /CN=test"
        request += f" -addext subjectAltName=IP:127.0.0.1 -keyout {key} -out {cert}"
        subprocess.run(["openssl", *request.split()], check=True, capture_output=True)
        self.serve("cubes", "--tls-cert", cert, "--tls-key", key)
        self.assertIn("not trusted", self.refusal(self.start("tls", "--ticks 1")))
        view = self.view(self.start("tls", f"--ca {cert} --ticks 60"))
        self.assertEqual(len(view["bodies"]), 902)
        self.address = self.address.replace("127.0.0.1", "localhost")
        self.assertIn("mismatch", self.refusal(self.start("tls", f"--ca {cert} --ticks 1")))

    def test_bots_move_about_in_cubes(self):
        self.serve("cubes")
        view = self.view(self.start("udp", "--bots 8 --ticks 90"))
        self.assertEqual(len(view["bodies"]), 909)
        self.assertGreater(math.hypot(*own_body(view)["velocity"]), 0.1)

    def test_keys_push_the_body_in_a_terminal(self):
        self.serve(SPACE)
        terminal, program_side = pty.openpty()
        self.addCleanup(os.close, terminal)
        self.addCleanup(os.close, program_side)
        command = [CLIENT, "--connect", f"udp://{self.address}"]
        client = self.spawn(command, stdin=program_side, stdout=program_side)

        def read_until(text):
            shown = b""
            while text.encode() not in shown:
                self.assertTrue(select.select([terminal], [], [], PATIENCE)[0], shown)
                shown += os.read(terminal, 65536)

        read_until("█")
        os.write(terminal, b"\x1b[C")
        self.watch_until(lambda view: view["bodies"][1]["position"][0] > 1)
        os.write(terminal, b"q")
        read_until("\x1b[?1049l")
        self.assertEqual(client.wait(PATIENCE), 0)


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[3:]])
