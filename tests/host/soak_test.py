"""Players come and go, and rooms open and close, while memory and descriptors are watched.

FULCRUM_SOAK_MINUTES sets the length. The first two fifths are not judged: a closed room's events
are kept for five minutes, and those of the room that stays open have their bound to reach.
"""

import http.client
import json
import os
import socket
import statistics
import subprocess
import time
import unittest
from collections import Counter

from backend import TOKEN
from harness import PATIENCE, Server, ServerTest, WebSocketClient, encode, environment, eventually

MINUTES = float(os.environ.get("FULCRUM_SOAK_MINUTES", "20"))
ALLOWED_GROWTH = 512  # kB
BOTS = 4
EVENTS = "/v1/rooms/default/events?follow=false"
GAMES = ("football", "space", "playground", "door")
ROCK = {"type": "hull", "points": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]}
YARD = {
    "tick_rate": 30,
    "reconnect_grace": 1,
    "rules": "yard.lua",
    "bodies": [{"type": "static", "shape": {"type": "plane"}}],
    "prefabs": {"rock": {"shape": ROCK}},
    "player": {"body": {"shape": {"type": "sphere", "radius": 0.5}}, "spawn_points": [[0, 1, 0]]},
}
RULES = """
function on_join(player)
  room.spawn("rock", {position = {player.id % 9, 2, 3}, owner = player}):set("by", player.id)
  room.send("joined", player.id)
end
"""


class Soak(ServerTest):
    events_are_full = False

    def api(self, method, path, body=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.server.http_port, PATIENCE)
        headers = {"Authorization": f"Bearer {TOKEN}"}
        connection.request(method, path, body and json.dumps(body), headers)
        response = connection.getresponse()
        text = response.read()
        connection.close()
        self.assertLess(response.status, 300, text)
        return text

    def players(self, room):
        return json.loads(self.api("GET", f"/v1/rooms/{room}/players"))["players"]

    def bots(self, room, transport, ticks, count=BOTS):
        address = f"{transport}://127.0.0.1:{self.server.port}"
        flags = ["--connect", address, "--room", room, "--bots", count, "--ticks", ticks]
        self.done["bots"] += count
        return subprocess.Popen(
            [os.environ["FULCRUM_CLIENT"], *map(str, flags), "--decode-every", str(BOTS)],
            env=environment(),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )

    def play_a_round(self, number):
        """One match, which ends in one of four ways, beside the room that is never closed."""
        room, ending = f"match-{number}", number // len(GAMES) % 4
        transports = ("udp", "tcp") if number % 3 else ("tcp", "udp")
        self.api("POST", "/v1/rooms", {"name": room, "scene": GAMES[number % len(GAMES)]})
        with self.bots("default", transports[0], 30) as regulars:
            with self.bots(room, transports[1], 9999 if ending else 45) as visitors:
                eventually(lambda: visitors.poll() is not None or len(self.players(room)) == BOTS)
                if ending == 1:
                    visitors.kill()
                elif ending == 2:
                    self.api("DELETE", f"/v1/rooms/{room}/players/{self.players(room)[0]['id']}")
                elif ending == 0:
                    self.assertEqual(visitors.wait(PATIENCE), 0, visitors.stderr.read())
                self.api("DELETE", f"/v1/rooms/{room}")
            browser = WebSocketClient(
                socket.create_connection(("127.0.0.1", self.server.http_port)), {}
            )
            browser.send(self.hello)
            while browser.receive()[4:8] != b"FGAM":
                pass
            browser.close()  # Without a goodbye.
            self.assertEqual(regulars.wait(PATIENCE), 0, regulars.stderr.read())
        self.api("GET", "/metrics")
        self.done.update(rooms=1, browsers=1)

    def fill_the_events(self):
        """A crowd passes through the default room, until its oldest events have had to go."""
        self.events_are_full = self.events_are_full or b'"lost"' in self.api("GET", EVENTS)
        if not self.events_are_full:
            with self.bots("default", "tcp", 1, count=32) as crowd:
                self.assertEqual(crowd.wait(PATIENCE), 0, crowd.stderr.read())

    def test_memory_and_descriptors_stay_flat(self):
        (self.folder / "yard.lua").write_text(RULES)
        (self.folder / "yard.json").write_text(json.dumps(YARD))
        storing = ("--data", self.folder / "data", "--record", "--recording-quota", 20)
        self.server = Server(self, self.folder / "yard.json", *storing, FULCRUM_ADMIN_TOKEN=TOKEN)
        self.hello, self.done = encode("Hello", version=1), Counter()
        descriptors = self.server.descriptors() + 1  # The default room's recording is yet to open.
        threads = len(self.server.status("Pid"))

        began, memory = time.monotonic(), {}
        while (minute := (time.monotonic() - began) / 60) < MINUTES:
            self.fill_the_events()
            self.play_a_round(self.done["rooms"])
            eventually(lambda: self.server.descriptors() <= descriptors)
            if not memory or int(minute) > int(max(memory)):
                print(f"minute {minute:.0f}: {self.server.status('RssAnon')[0]} kB", flush=True)
            memory[minute] = self.server.status("RssAnon")[0]

        def median(fifth):
            return statistics.median(v for t, v in memory.items() if 5 * t // MINUTES == fifth)

        print(f"{dict(self.done)}; at most {descriptors} descriptors after every round")
        print(f"{median(2)} kB in the third fifth, and {median(4)} kB in the last")
        self.assertLessEqual(median(4), median(2) + ALLOWED_GROWTH)
        self.assertEqual(len(self.server.status("Pid")), threads)
        self.assertNotRegex(self.server.log(), r"\[error\]")


if __name__ == "__main__":
    unittest.main()
