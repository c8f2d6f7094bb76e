"""SIGTERM lets matches finish."""

import signal
import unittest

from backend import Backend
from harness import PATIENCE, SECRET, Server, ServerTest, decode, encode, eventually, fetch, sign

EMPTY = {"player": {"body": {"shape": {"type": "sphere", "radius": 1}}}, "snapshots": {"rate": 5}}


def drain_notice(client):
    """The seconds that the client is told it has left."""
    while True:
        kind, fields = decode(client.receive_game())
        for event in fields.get("events", []) if kind == "Update" else []:
            if event["what_type"] == "Draining":
                return event["what"]["seconds"]


class DrainTest(ServerTest):
    def start(self, *args, grace=0.2, **variables):
        api = Backend(self, "--no-default-room", *args, **variables)
        for name in ("match", "unused"):
            api("POST", "/rooms", {"name": name, "scene": EMPTY | {"reconnect_grace": grace}})
        return api

    def join(self, server, **fields):
        client = self.tcp(server)
        self.assertIn("subject", client.join(room="match", **fields))
        return client

    def test_what_the_last_leaving_sets_off_is_waited_for(self):
        (self.folder / "rules.lua").write_text(
            'function on_leave() room.after(0.5, "forfeit") room.after(500, "forfeit") end\n'
            'function forfeit() room.emit("forfeit") end'
        )
        api = Backend(self, "--no-default-room", "--games", self.folder, "--drain-limit", 600)
        scene = EMPTY | {"rules": "rules.lua", "reconnect_grace": 0}
        api("POST", "/rooms", {"name": "match", "scene": scene})
        client, events = self.join(api.server), api.follow("match")
        api.server.process.terminate()
        drain_notice(client)
        client.close()
        self.assertEqual([event.get("name") for event in events][-2:], ["forfeit", None])

    def test_a_match_goes_on_until_its_players_leave(self):
        api = self.start("--drain-limit", 600)
        server = api.server
        first = self.join(server)
        events, unused = api.follow("match"), api.follow("unused")
        self.assertEqual(fetch(server.http_port, "/readyz").status, 200)

        server.process.terminate()
        self.assertTrue(500 < drain_notice(first) <= 600)
        self.assertEqual(fetch(server.http_port, "/readyz").status, 503)
        self.assertEqual(fetch(server.http_port, "/healthz").status, 200)
        self.assertTrue(api("GET", "/server")["draining"])
        api("POST", "/rooms", {"name": "new", "scene": EMPTY}, fails=503)
        self.assertEqual(list(unused)[-1]["code"], "shutting_down")
        self.assertEqual(self.tcp(server).join(room="unused")["code"], "ShuttingDown")

        second = self.join(server)
        self.assertTrue(500 < drain_notice(second) <= 600)
        first.close()
        tick = api("GET", "/rooms/match")["tick"]
        eventually(lambda: api("GET", "/rooms/match")["tick"] > tick + 30)
        second.send(encode("Close", code="Left"))
        self.assertEqual(server.process.wait(PATIENCE), 0)
        types = [event["type"] for event in events]
        self.assertEqual((types.count("draining"), types[-1]), (1, "room_closed"))

    def test_a_lost_connection_is_waited_for_and_a_goodbye_is_not(self):
        api = self.start(grace=600, FULCRUM_SECRET=SECRET)
        token = sign(room="match")
        lost = self.join(api.server, token=token)
        player = decode(lost.receive_game())[1]["player"]
        lost.close()
        api.server.logs("connection_lost")
        events = api.follow("match")
        api.server.process.terminate()
        next(event for event in events if event["type"] == "draining")
        tick = api("GET", "/rooms/match")["tick"]
        eventually(lambda: api("GET", "/rooms/match")["tick"] > tick + 10)

        back = self.join(api.server, token=token)
        self.assertEqual(decode(back.receive_game())[1]["player"], player)
        back.send(encode("Close", code="Left"))
        self.assertEqual(api.server.process.wait(PATIENCE), 0)

    def test_a_seat_from_before_a_restart_keeps_no_server(self):
        api = self.start("--data", self.folder / "data", grace=600)
        self.join(api.server).receive_game()
        api.server.stop()
        api = Backend(self, "--no-default-room", "--data", self.folder / "data")
        self.assertEqual(api("GET", "/rooms/match")["players"], 1)
        api.server.process.terminate()
        self.assertEqual(api.server.process.wait(PATIENCE), 0)

    def test_a_match_on_udp_is_played_to_its_end(self):
        api = self.start()
        player = api.play("match", "--ticks", 120)
        eventually(lambda: api("GET", "/rooms/match")["players"])
        api.server.process.terminate()
        self.assertEqual(player.wait(PATIENCE), 0, player.stderr.read())
        self.assertEqual(api.server.process.wait(PATIENCE), 0)

    def test_the_limit_ends_a_match(self):
        server = self.start("--drain-limit", 1.5).server
        client = self.join(server)
        server.process.terminate()
        self.assertEqual(client.receive_link()[1]["code"], "ShuttingDown")
        self.assertEqual(server.process.wait(PATIENCE), 0)

    def test_a_paused_match_is_told_and_a_second_signal_ends_it(self):
        for number in (signal.SIGTERM, signal.SIGINT):
            api = self.start()
            client = self.join(api.server)
            client.receive_game()
            api("POST", "/rooms/match/pause")
            api.server.process.terminate()
            self.assertGreater(drain_notice(client), 200)
            api.server.process.send_signal(number)
            self.assertEqual(client.receive_link()[1]["code"], "ShuttingDown")
            self.assertEqual(api.server.process.wait(PATIENCE), 0)

    def test_neither_spectators_nor_moving_bodies_keep_a_server(self):
        server = Server(self, "tumbler")
        spectator = self.tcp(server)
        spectator.join(spectate=True)
        server.process.terminate()
        self.assertEqual(spectator.receive_link()[1]["code"], "ShuttingDown")
        self.assertEqual(server.process.wait(PATIENCE), 0)


if __name__ == "__main__":
    unittest.main()
