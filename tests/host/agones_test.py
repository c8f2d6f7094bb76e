"""A server's life in an Agones fleet, against a stand-in for the sidecar."""

import unittest

from backend import Backend
from harness import PATIENCE, ServerTest, eventually, fetch
from sidecar import PORTS, SPECS, Sidecar, conform

SCENE = {"player": {"body": {"shape": {"type": "sphere", "radius": 1}}}, "reconnect_grace": 0}


class AgonesTest(ServerTest):
    def start(self, sidecar, *args):
        self.sidecar = sidecar
        limits = ("--max-rooms", 4, "--max-clients", 50)
        variables = {"FULCRUM_AGONES": "true", "AGONES_SDK_HTTP_PORT": str(sidecar.port)}
        return Backend(self, *limits, *args, **variables)

    def start_ready(self, *args, **options):
        api = self.start(Sidecar(self, **options).listen(), *args)
        eventually(lambda: self.sidecar.state == "Ready")
        return api

    def counts(self, name, count, capacity):
        eventually(lambda: self.sidecar.counters[name] == {"count": count, "capacity": capacity})

    def wait_for_rounds(self, count):
        before = self.sidecar.calls.count("/health")
        eventually(lambda: self.sidecar.calls.count("/health") > before + count)

    def test_from_a_late_sidecar_through_a_match_to_a_drain(self):
        sidecar = Sidecar(self)
        api = self.start(sidecar, "--no-default-room")
        api.server.logs("waiting for Agones: .*refused")
        self.assertEqual(fetch(api.port, "/healthz").status, 200)
        self.assertNotIn("address", api("GET", "/server"))
        sidecar.listen()
        eventually(lambda: sidecar.state == "Ready")
        self.counts("rooms", 0, 4)
        self.counts("players", 0, 50)
        server = api("GET", "/server")
        self.assertEqual((server["address"], server["ports"]), ("203.0.113.7", PORTS))

        # Two places are taken, and only one room has opened so far.
        sidecar.allocate()
        sidecar.allocate()
        api("POST", "/rooms", {"name": "a", "scene": SCENE})
        player = self.tcp(api.server)
        player.join(room="a")
        self.counts("players", 1, 50)
        self.wait_for_rounds(1)
        self.assertEqual(sidecar.counters["rooms"]["count"], 2)
        api("POST", "/rooms", {"name": "b", "scene": SCENE})
        api("DELETE", "/rooms/b")
        self.counts("rooms", 1, 4)

        api.server.process.terminate()
        self.counts("rooms", 1, 1)
        self.wait_for_rounds(1)
        self.assertEqual(sidecar.state, "Allocated")
        player.close()
        self.assertEqual(api.server.process.wait(PATIENCE), 0)
        self.assertEqual((sidecar.calls.count("/ready"), sidecar.calls[-1]), (1, "/shutdown"))

    def test_an_unused_allocation_lapses_and_an_emptied_server_retires(self):
        api = self.start_ready("--no-default-room", "--agones-hold", 1)
        api("POST", "/rooms", {"name": "a", "scene": SCENE})
        eventually(lambda: self.sidecar.state == "Allocated")
        self.counts("rooms", 1, 4)
        self.sidecar.allocate()
        self.counts("rooms", 1, 4)
        self.sidecar.labels = {"fulcrum-retiring": "true"}
        self.counts("rooms", 1, 1)
        self.wait_for_rounds(2)
        api("DELETE", "/rooms/a")
        self.assertEqual(api.server.process.wait(PATIENCE), 0)
        self.assertEqual(self.sidecar.state, "Shutdown")

    def test_the_default_room_is_in_use_only_with_a_player(self):
        api = self.start_ready("--agones-hold", 0, counters=())
        self.wait_for_rounds(2)
        self.assertEqual(self.sidecar.state, "Ready")
        self.tcp(api.server).join()
        eventually(lambda: self.sidecar.state == "Allocated")

    def test_a_broken_sidecar_is_reported_and_outlasted(self):
        api = self.start_ready("--no-default-room")
        ok = b"HTTP/1.0 200 OK\r\n\r\n"
        self.sidecar.garble = ok + b'{"status": {"ports": 7}}'
        api.server.logs("warning.*Agones: /gameserver.*status.ports")
        self.sidecar.garble = b"HTTP/1.0 503 Unavailable\r\n\r\nnot yet"
        api.server.logs("warning.*Agones: .*503 not yet")
        api("POST", "/rooms", {"name": "a", "scene": SCENE})
        self.sidecar.garble = None
        self.counts("rooms", 1, 4)

    @unittest.skipUnless(SPECS, "FULCRUM_TEST_DATA has no agones/*.swagger.json")
    def test_the_stand_in_notices_what_agones_would_not_take(self):
        path = "/v1beta1/counters/rooms"
        conform("PATCH", path, {"countDiff": "-1"}, {"name": "rooms"})
        for call in (
            ("PUT", path, {"count": "1"}, None),
            ("PATCH", path, {"diff": "1"}, None),
            ("PATCH", path, {"count": 1}, None),
            ("POST", "/ready", None, None),
            ("GET", "/gameserver", None, {"objectMeta": {}}),
        ):
            with self.subTest(call), self.assertRaises(Exception):  # noqa: B017
                conform(*call)


if __name__ == "__main__":
    unittest.main()
