"""HTTP, and the opening of a WebSocket."""

import http.client
import json
import socket
import unittest

from harness import PATIENCE, SECRET, Server, ServerTest, fetch, run


class HttpTest(ServerTest):
    def exchange(self, server, request):
        connection = self.dial(server.http_port)
        connection.sendall(request)
        with connection.makefile("rb") as answer:
            return answer.read()

    def test_routes_share_one_connection(self):
        server = Server(self)
        client = http.client.HTTPConnection("127.0.0.1", server.http_port, timeout=PATIENCE)
        self.addCleanup(client.close)

        def ask(method, path, **headers):
            client.request(method, path, headers=headers)
            response = client.getresponse()
            return response, response.read()

        self.assertEqual(ask("GET", "/healthz")[1], b"ok\n")
        first_socket = client.sock
        self.assertEqual(ask("GET", "/readyz?probe=1")[0].status, 200)
        page, body = ask("GET", "/?room=default")
        self.assertIn(b"Fulcrum", body)
        self.assertEqual(ask("HEAD", "/")[0].getheader("Content-Length"), str(len(body)))
        self.assertEqual(
            ask("GET", "/", **{"If-None-Match": page.getheader("ETag")})[0].status, 304
        )
        self.assertEqual(ask("POST", "/healthz")[0].getheader("Allow"), "GET, HEAD")
        plain = ask("GET", "/ws")[0]
        self.assertEqual(plain.status, 426)
        self.assertIn("Upgrade", plain.getheader("Connection"))
        missing, body = ask("GET", '/../"CMakeLists.txt')
        self.assertEqual(missing.status, 404)
        self.assertIn('"CMakeLists.txt', json.loads(body)["error"])
        self.assertIs(client.sock, first_socket)

        self.assertEqual(run("health", FULCRUM_HTTP_PORT=str(server.http_port)).returncode, 0)
        self.assertEqual(run("health", "--http-port", server.port).returncode, 1)

    def test_pipelined_requests_are_all_answered_after_a_half_close(self):
        connection = self.dial(Server(self).http_port)
        connection.sendall(b"GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n" * 500)
        connection.shutdown(socket.SHUT_WR)
        with connection.makefile("rb") as answer:
            self.assertEqual(answer.read().count(b"200 OK"), 500)

    def test_oversized_and_malformed_requests_are_refused(self):
        server = Server(self)
        get = b"GET /healthz HTTP/1.1\r\nHost: a\r\n"
        chunked = b"Transfer-Encoding: chunked\r\n\r\n1\r\nx\r\n"
        for status, request in [
            (400, b"\x16\x03\x01 not HTTP\r\n\r\n"),
            (400, get + b"Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n"),
            (400, b"GET /healthz HTTP/1.1\r\n\r\n"),
            (400, get + b"Host: b\r\n\r\n"),
            (400, get + b"Content-Length : 0\r\n\r\n"),
            (400, get + b"Transfer-Encoding: gzip, chunked\r\n\r\n0\r\n\r\n"),
            (400, b"GET /healthz HTTP/1.0\r\n" + chunked),
            (200, b"GET /healthz HTTP/1.0\r\n\r\n"),
            (404, b"POST /nothing HTTP/1.1\r\nHost: a\r\n" + chunked),
            (413, get + b"Content-Length: 99999999999\r\n\r\n"),
            (413, get + chunked),
            (414, b"GET /" + b"x" * 20000 + b" HTTP/1.1\r\n\r\n"),
            (431, get + b"Cookie: " + b"x" * 200000 + b"\r\n\r\n"),
            (431, get + b"".join(b"h%d: 1\r\n" % i for i in range(1000)) + b"\r\n"),
        ]:
            with self.subTest(request[:60]):
                self.assertEqual(self.exchange(server, request)[:12], b"HTTP/1.1 %d" % status)

    def test_slow_and_silent_connections_are_timed_out(self):
        server = Server(self)
        silent, player = self.dial(server.http_port), self.tcp(server)
        self.assertIn(b" 408 ", self.exchange(server, b"GET /healthz HTTP/1.1\r\nHost"))
        self.assertEqual(silent.recv(1), b"")
        self.assertEqual(player.receive_link()[0], "Challenge")
        self.assertEqual(player.receive_link()[1]["code"], "TimedOut")

    def test_origins(self):
        guests = Server(self, FULCRUM_ALLOW_ORIGIN="https://a.example,https://b.example")
        guarded = Server(self, FULCRUM_SECRET=SECRET)
        for server, origin, status in [
            (guests, "https://game.example", 403),
            (guests, "http://localhost:5173", 101),
            (guests, "https://b.example", 101),
            (guests, "https://c.example", 403),
            (guarded, "https://game.example", 101),
            (guarded, "http://localhost:5173", 403),
        ]:
            with self.subTest(origin):
                self.assertEqual(self.websocket(server, {"Origin": origin}).status, status)
        guests.logs("--allow-origin https://c.example")

    def test_a_page_cannot_join_guests_by_pointing_its_name_at_them(self):
        def status(server, host, **headers):
            headers |= {"Host": host, "Origin": f"http://{host}"}
            return self.websocket(server, headers).status

        local = Server(self)
        named = Server(self, "--allow-host", "Game.example", FULCRUM_SECRET=SECRET)
        behind_proxy = Server(self, "--trusted-proxy", "127.0.0.1")
        for server in (local, named, behind_proxy):
            for host in ("evil.example:8080", "127.0.0.1.evil.example", "localhost.evil.example"):
                self.assertEqual(status(server, host), 403, host)
            for host in ("127.0.0.1:8080", "[::1]:8080", "192.0.2.1"):
                self.assertEqual(status(server, host), 101, host)
            self.assertEqual(status(server, "front.example", **{"X-Forwarded-For": "::1"}), 101)
        self.assertEqual(status(local, "localhost:8080"), 101)
        self.assertEqual(status(named, "game.example:8080"), 101)
        local.logs("--allow-origin http://evil.example:8080")

    def test_wrong_admin_tokens_wait_their_turn(self):
        token = SECRET[::-1]
        server = Server(self, FULCRUM_ADMIN_TOKEN=token)
        guesses = [self.dial(server.http_port) for _ in range(80)]
        for number, guess in enumerate(guesses):
            guess.sendall(
                b"POST /v1/rooms HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer %d\r\n"
                b"Content-Length: %d\r\n\r\n" % (number, number % 2)
            )
        right = fetch(server.http_port, "/v1/rooms", {"Authorization": f"Bearer {token}"})
        self.assertEqual(right.status, 200)
        statuses = [int(guess.recv(4096).split()[1]) for guess in guesses]
        self.assertEqual(set(statuses), {401, 429})
        self.assertGreaterEqual(statuses.count(401), 30)

    def test_the_opening_handshake_follows_rfc_6455(self):
        server = Server(self)
        self.assertIn("Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=", self.websocket(server).head)
        self.assertEqual(self.websocket(server, {"Sec-WebSocket-Version": "8"}).status, 426)
        self.assertEqual(self.websocket(server, {"Sec-WebSocket-Key": "short"}).status, 400)
        self.assertEqual(self.websocket(server, {"Sec-WebSocket-Key": "?" * 22 + "=="}).status, 400)
        upgrade = (
            b"Upgrade: websocket\r\nConnection: upgrade, close\r\nSec-WebSocket-Version: 13\r\n"
            b"Sec-WebSocket-Key: " + b"A" * 22 + b"==\r\n\r\n"
        )
        for start, cause in [
            (b"GET /ws HTTP/1.0\r\nHost: a\r\n", b"opens with HTTP/1.1"),
            (b"GET /ws HTTP/1.1\r\n", b"one Host header"),
        ]:
            self.assertIn(cause, self.exchange(server, start + upgrade))

    def test_only_a_trusted_proxy_may_name_the_client(self):
        for args, address in [((), "127.0.0.1"), (("--trusted-proxy", "127.0.0.0/8"), "192.0.2.7")]:
            server = Server(self, *args, "cubes")
            self.websocket(server, {"X-Forwarded-For": "198.51.100.1, 192.0.2.7"}).join()
            self.assertEqual(server.logs(r"\(ws ([\d.]+).*joined")[1], address)


if __name__ == "__main__":
    unittest.main()
