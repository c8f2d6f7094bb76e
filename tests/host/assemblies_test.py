"""Seats, prefabs of several bodies and ragdolls, through the API, in the playground."""

# mypy: allow-untyped-defs, allow-untyped-calls, no-check-untyped-defs

import math
import unittest

from backend import Backend
from harness import ServerTest, eventually

ROOM = "/rooms/default"


class Assemblies(ServerTest):
    def setUp(self):
        super().setUp()
        self.api = self.start()

    def start(self):
        return Backend(self, "playground", "--data", self.folder / "data")

    def join(self, count):
        for _ in range(count):
            self.tcp(self.api.server).join()
        players = eventually(lambda: (p := self.players()) and len(p) == count and p)
        self.api("POST", ROOM + "/pause")
        return [f"{ROOM}/bodies/{player['bodies'][0]}" for player in players]

    def players(self):
        return self.api("GET", ROOM + "/players")["players"]

    def test_players_drive_ride_and_exit_across_a_crash(self):
        driver, passenger = self.join(2)
        car = {"vehicle": "Car"}
        self.api("POST", ROOM + "/players/1/drive", car)
        self.api("POST", ROOM + "/players/2/drive", car, fails=409)
        self.api("POST", ROOM + "/players/2/ride", car | {"seat": 5}, fails=400)
        self.api("POST", ROOM + "/players/3/ride", car, fails=404)
        self.api("POST", ROOM + "/players/2/ride", car)
        self.api.server.crash()

        api = self.start()
        self.assertEqual([api("GET", body)["seat"] for body in (driver, passenger)], [1, 2])
        self.assertEqual(api("GET", ROOM + "/bodies/Car")["owner"], 1)
        api("POST", ROOM + "/players/1/exit")
        self.assertIn("in a seat", api("POST", ROOM + "/players/1/exit", fails=400))
        self.assertNotIn("vehicle", api("GET", driver))
        self.assertIsNone(api("GET", ROOM + "/bodies/Car")["owner"])

    def test_a_character_falls_as_a_ragdoll_and_gets_up(self):
        api, (body,) = self.api, self.join(1)
        self.assertEqual(api("POST", body + "/ragdoll")["bodies"][2]["name"], "head")
        api("POST", body + "/pose", {"angles": {"waist": [-0.9, 0, 0], "left_knee": -2}})
        api("POST", ROOM + "/step", {"ticks": 90})
        self.assertTrue(api("GET", body)["ragdolled"])
        api("DELETE", body + "/ragdoll")
        self.assertEqual(len(api("GET", body + "/assembly")["bodies"]), 1)
        self.assertEqual(api("GET", body)["mass"], 80)

    def test_the_dummy_stands_and_is_moved_and_removed_whole(self):
        api, dummy, head = self.api, ROOM + "/bodies/Dummy", ROOM + "/bodies/Dummy.head"
        api("POST", ROOM + "/pause")
        api("POST", ROOM + "/step", {"ticks": 300})
        self.assertGreater(api("GET", head)["position"][1], 1.6)
        api("PATCH", dummy + "/assembly", {"position": [40, 5, 0]})
        self.assertLess(math.dist(api("GET", head)["position"], [40, 5.71, 0]), 0.1)
        api("DELETE", head + "/assembly")
        api("GET", dummy, fails=404)


if __name__ == "__main__":
    unittest.main()
