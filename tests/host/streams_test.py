"""Clients on TCP and WebSocket, written from the schemas."""

import json
import re
import signal
import socket
import unittest
from pathlib import Path

from harness import SECRET, Server, ServerTest, decode, encode, eventually, sign


class StreamsTest(ServerTest):
    def test_a_guest_joins_and_is_sent_the_world(self):
        server = Server(self)
        for client in (self.tcp(server), self.websocket(server)):
            self.assertTrue(client.join()["guest"])
            self.assertEqual(decode(client.receive_game())[0], "Welcome")
            eventually(lambda client=client: decode(client.receive_game())[0] == "Snapshot")
            client.send(encode("Ping", id=7))
            self.assertEqual(client.receive_link(), ("Pong", {"id": 7}))

    def test_a_resume_key_takes_the_seat_over(self):
        server = Server(self, FULCRUM_SECRET=SECRET)
        first, second = self.tcp(server), self.websocket(server)
        key = first.join(sign())["resume_key"]
        player = decode(first.receive_game())[1]["player"]
        self.assertTrue(second.join(key)["resumed"])
        self.assertEqual(decode(second.receive_game())[1]["player"], player)
        self.assertEqual(first.receive_link()[1]["code"], "Replaced")
        self.assertNotIn(key.rsplit(".", 1)[1], server.log())

    def test_each_refusal_is_told_to_the_client_and_the_log(self):
        server = Server(self, FULCRUM_SECRET=SECRET)
        for code, token, fields in [
            ("TokenRequired", "", {}),
            ("BadToken", sign("another secret"), {}),
            ("TokenExpired", sign(exp=1), {}),
            ("WrongRoom", sign(), {"room": "x\nforged"}),
            ("NoSuchRoom", sign(room="attic"), {}),
            ("VersionMismatch", sign(), {"version": 2}),
        ]:
            for client in (self.tcp(server), self.websocket(server)):
                answer = client.join(token, **fields)
                self.assertEqual(answer["code"], code)
                eventually(lambda answer=answer: answer["reason"] in server.log())
        self.assertNotIn("\nforged", server.log())

    def test_a_broken_websocket_is_closed_and_harms_no_other(self):
        server = Server(self)
        bystander = self.websocket(server)
        bystander.join()
        frame = bystander.frame
        for status, data in [
            (4003, frame(b"text", 1)),
            (1002, b"\x82\x01x"),  # Not masked.
            (1002, frame(b"continues nothing", 0)),
            (1009, frame(bytes(9000), 2, final=False) + frame(bytes(9000), 0)),
            (1000, frame(b"\x03\xe8", 8)),
        ]:
            for joined in (False, True):
                client = self.websocket(server)
                if joined:
                    client.join()
                client.socket.sendall(data)
                self.assertEqual(client.closing_status(), status, data[:8])
        bystander.send(encode("Ping", id=1))
        self.assertEqual(bystander.receive_link()[0], "Pong")

    def test_a_client_that_stops_reading_holds_little_and_disturbs_no_one(self):
        scene = self.folder / "drift.json"
        ball = {"shape": {"type": "sphere", "radius": 0.1}, "velocity": [0, 1, 0]}
        grid = {"count": [20, 1, 20], "spacing": [1, 0, 1]}
        scene.write_text(json.dumps({"gravity": [0, 0, 0], "bodies": [ball | {"grid": grid}]}))
        server = Server(self, scene, "--threads", 1)
        reader = self.tcp(server)
        reader.join()

        def read(size):
            while size > 0:
                size -= len(reader.receive_game())

        read(300_000)
        before = server.status("RssAnon")[0]
        stalled = self.tcp(server)
        stalled.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 32768)
        stalled.join()
        read(2_500_000)  # The stalled client is owed as much.
        if not server.is_sanitized():
            self.assertLess(server.status("RssAnon")[0] - before, 1024)

        # What waited for it is a moment's worth, and then it is in the present again.
        stalled.send(encode("Ping", id=1))
        backlog = 0
        while (message := stalled.receive())[4:8] != b"FLNK" or decode(message)[0] != "Pong":
            backlog += len(message)
        self.assertLess(backlog, 600_000)

    def test_a_quiet_connection_is_probed(self):
        server = Server(self)
        client = self.tcp(server)
        client.receive_link()
        ports = f":{server.port:04X} \\w+:{client.socket.getsockname()[1]:04X}"
        keepalive_timer = ports + r" 01 \S+ 02:"
        eventually(lambda: re.search(keepalive_timer, Path("/proc/net/tcp").read_text()))

    def test_a_signal_ends_the_server_cleanly_and_clients_are_told(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            server = Server(self, "--drain-limit", 0)
            tcp, websocket = self.tcp(server), self.websocket(server)
            for client in (tcp, websocket):
                client.join()
            server.process.send_signal(number)
            for client in (tcp, websocket):
                self.assertEqual(client.receive_link()[1]["code"], "ShuttingDown")
            self.assertEqual(websocket.closing_status(), 4021)
            self.assertEqual(server.process.wait(), 0)
            self.assertEqual(server.log().count("(shutting_down)"), 2)


if __name__ == "__main__":
    unittest.main()
