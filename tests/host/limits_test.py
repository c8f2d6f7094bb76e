"""A server that is given too many connections or bodies, or too few descriptors."""

import contextlib
import json
import math
import resource
import select
import socket
import time
import unittest
from pathlib import Path

from backend import Backend
from harness import PATIENCE, PROGRAM, ServerTest, eventually, too_slow_for_tsan

CROWD = 3000
PER_ADDRESS = 1024


class Limits(ServerTest):
    def setUp(self):
        super().setUp()
        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        if most < CROWD + 100:
            self.skipTest("this process may not open enough sockets")
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))

    def crowd(self, port, count, first_address=2):
        """From as few loopback addresses as may have that many."""
        sources = (f"127.0.0.{first_address + n // PER_ADDRESS}" for n in range(count))
        return [
            self.enterContext(socket.create_connection(("127.0.0.1", port), PATIENCE, (source, 0)))
            for source in sources
        ]

    def assert_plays(self, api, transport="udp"):
        player = api.play("default", "--ticks", 5, transport=transport)
        errors = player.communicate(timeout=PATIENCE)[1]
        self.assertEqual(player.returncode, 0, errors)

    def test_thousands_of_idle_and_slow_connections_cost_little_and_time_out(self):
        api = Backend(self, "door")
        server = api.server
        descriptors, memory = server.descriptors(), server.status("RssAnon")[0]
        idle = self.crowd(server.port, CROWD // 3) + self.crowd(server.http_port, CROWD // 3, 3)
        slow_tcp = self.crowd(server.port, CROWD // 6, 4)
        slow_http = self.crowd(server.http_port, CROWD // 6, 5)
        for connection in slow_tcp:
            connection.sendall((16000).to_bytes(4, "little"))
        for connection in slow_http:
            connection.sendall(b"GET / HTTP/1.1\r\nSlow: ")
        eventually(lambda: server.descriptors() >= descriptors + CROWD)
        if not server.is_sanitized():
            self.assertLess(server.status("RssAnon")[0] - memory, 16 * CROWD)  # kB
        for transport in ("udp", "tcp"):
            self.assert_plays(api, transport)
        self.assertEqual(len(api("GET", "/rooms")["rooms"]), 1)

        # A byte now and then buys no more time.
        def all_are_closed():
            for connection in slow_tcp + slow_http:
                with contextlib.suppress(OSError):
                    connection.send(b"z")
            time.sleep(0.5)
            return server.descriptors() <= descriptors

        eventually(all_are_closed)
        self.assertEqual(idle[-1].recv(1), b"")

    def test_one_address_cannot_take_every_connection(self):
        api = Backend(self, "door")
        self.crowd(api.port, PER_ADDRESS)
        self.assertEqual(self.crowd(api.port, 1)[0].recv(1), b"")
        api.server.logs("127.0.0.2.*limit of 1024 connections.*--trusted-proxy")
        api("GET", "/rooms")

    @unittest.skipIf(
        b"__ubsan_vptr_type_cache" in Path(PROGRAM).read_bytes(),
        "UBSan opens a pipe to check an object's type, and calls it invalid if it cannot",
    )
    def test_running_out_of_descriptors_stops_no_match(self):
        api = Backend(self, "door")
        server = api.server
        seated = self.tcp(server)
        seated.join()
        resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (64, 64))
        crowd = self.crowd(server.port, 100) + self.crowd(server.http_port, 100)
        server.logs("cannot accept a connection.*ulimit -n")

        def io_thread_time():
            task = Path(f"/proc/{server.process.pid}/task/{server.process.pid}")
            return sum(map(int, (task / "stat").read_text().split()[13:15])) / 100

        began, used = time.monotonic(), io_thread_time()
        self.assert_plays(api)
        while select.select([seated.socket], [], [], 0)[0]:
            seated.socket.recv(1 << 16)
        self.assertTrue(seated.socket.recv(1), "the seated player still hears from the room")
        if not server.is_sanitized():
            self.assertLess(io_thread_time() - used, (time.monotonic() - began) / 4 + 0.02)

        for connection in crowd:
            connection.close()
        self.assert_plays(api, "tcp")
        api("GET", "/rooms")

    @too_slow_for_tsan
    def test_a_thousand_bodies_on_one_spot_stop_no_other_room(self):
        api = Backend(self, "door")
        if not api.server.is_sanitized():
            resource.prlimit(api.server.process.pid, resource.RLIMIT_DATA, (512 << 20,) * 2)
        grid = {"count": [1000, 1, 1], "spacing": [0, 0, 0]}
        scene = {"bodies": [{"shape": {"type": "sphere", "radius": 0.5}, "grid": grid}]}
        api("POST", "/rooms", {"name": "heap", "scene": scene})
        self.assert_plays(api)
        eventually(lambda: api("GET", "/rooms/heap")["tick"] >= 10)
        api("POST", "/rooms/heap/pause")
        bodies = json.load(api.open("GET", "/rooms/heap/bodies"))["bodies"]
        self.assertEqual(len(bodies), 1000)
        self.assertLess(max(math.hypot(*body["velocity"]) for body in bodies), 100)

    def test_a_full_server_names_its_setting(self):
        api = Backend(self, "door", "--max-clients", 2, "--max-rooms", 2)
        api("POST", "/rooms", {"name": "duel", "scene": "door", "max_players": 0})
        self.assertIn(
            "--max-rooms", api("POST", "/rooms", {"name": "c", "scene": "door"}, fails=503)
        )
        self.assertIn("max_players", api.play("duel", "--ticks", 1).communicate()[1])
        eventually(lambda: "--max-clients" in self.tcp(api.server).join().get("reason", ""))


if __name__ == "__main__":
    unittest.main()
