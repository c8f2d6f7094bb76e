"""`fulcrum serve` and `fulcrum token` as an operator meets them."""

import re
import signal
import socket
import ssl
import time
import unittest

from harness import (
    SECRET,
    Server,
    ServerTest,
    encode,
    eventually,
    fetch,
    make_certificate,
    run,
    sign,
)

NEXT_SECRET = SECRET[::-1]


class ServeTest(ServerTest):
    def certificate(self, name):
        """Writes cert.pem and key.pem anew, and gives a context that trusts only them."""
        make_certificate(self.folder, name)
        return ssl.create_default_context(cafile=self.folder / "cert.pem")

    def assert_alive(self, client):
        client.send(encode("Ping", id=1))
        self.assertEqual(client.receive_link()[0], "Pong")

    def test_bad_settings_are_named(self):
        other = Server(self)
        (self.folder / "empty").touch()
        udp = socket.socket(type=socket.SOCK_DGRAM)
        self.addCleanup(udp.close)
        udp.bind(("127.0.0.1", 0))
        for expected, args, variables in [
            ("--port: .*TCP.*in use", ["--port", other.port], {}),
            ("--port: .*in use", ["--port", udp.getsockname()[1]], {}),
            ("--http-port: .*in use", ["--http-port", other.http_port], {}),
            ("--port", ["--port", 70000], {}),
            ("--port", [], {"FULCRUM_PORT": "tcp://127.0.0.1:7777"}),
            ("FULCRUM_SECRET.*--allow-guests", ["--bind", "0.0.0.0"], {}),
            ("--allow-guests", ["--bind", "::"], {"FULCRUM_ALLOW_GUESTS": "false"}),
            ("FULCRUM_SECRET: .*32 bytes", [], {"FULCRUM_SECRET": "short"}),
            ("needs FULCRUM_SECRET", [], {"FULCRUM_PREVIOUS_SECRET": SECRET}),
            ("empty: .*32 bytes", ["--secret-file", self.folder / "empty"], {}),
            ("absent: No such file", ["--secret-file", self.folder / "absent"], {}),
            ("absent: No such file", ["--tls-cert", self.folder / "absent"], {}),
            ("empty: .*PEM certificate", ["--tls-cert", self.folder / "empty"], {}),
            ("--allow-origin: 'example.com'", ["--allow-origin", "example.com"], {}),
            ("--allow-host: 'a.example:80'", ["--allow-host", "a.example:80"], {}),
            ("--trusted-proxy: '10/8'", ["--trusted-proxy", "10/8"], {}),
            ("--max-clients: must be from 1", ["--max-clients", 0], {}),
            # Later releases of CLI11 refuse a negative count themselves.
            ("--max-clients(: must be from 1| = -1)", ["--max-clients", -1], {}),
            ("--max-rooms(: must be from 1| = -1)", [], {"FULCRUM_MAX_ROOMS": "-1"}),
            ("--threads: must be from 0 to 256", ["--threads", 257], {}),
            ("--log-level", [], {"FULCRUM_LOG_LEVEL": "loud"}),
            ("--log-format", ["--log-format", "xml"], {}),
            ("--drain-limit", ["--drain-limit", "-1"], {}),
            ("--drain-limit", [], {"FULCRUM_DRAIN_LIMIT": "nan"}),
            ("AGONES_SDK_HTTP_PORT", ["--agones"], {}),
            ("--watch: .*--no-default-room", ["--watch", "--no-default-room"], {}),
            ("--admin-bind: needs --admin-port", ["--admin-bind", "127.0.0.1"], {}),
            ("empty: is empty", ["--admin-token-file", self.folder / "empty"], {}),
            ("chess", [], {"FULCRUM_SCENE": "chess"}),
        ]:
            with self.subTest(expected):
                defaults = {"FULCRUM_PORT": "0", "FULCRUM_HTTP_PORT": "0"}
                result = run("serve", *args, **defaults | variables)
                self.assertEqual(result.returncode, 2)
                self.assertRegex(result.stderr, expected)

    def test_ipv6(self):
        try:
            socket.create_server(("::1", 0), family=socket.AF_INET6).close()
        except OSError:
            self.skipTest("this machine has no IPv6")
        server = Server(self, FULCRUM_BIND="::1")
        self.assertIn("Open http://[::1]:", server.greeting)
        self.assertTrue(self.tcp(server, host="::1").join()["guest"])
        self.assertTrue(self.websocket(server, host="::1").join()["guest"])

    def test_an_idle_server_never_wakes(self):
        server = Server(self)
        if server.is_sanitized():
            self.skipTest("a sanitizer has threads of its own")

        def sleeps_for_a_second():
            before = server.status("voluntary_ctxt_switches")
            time.sleep(1)
            return server.status("voluntary_ctxt_switches") == before

        eventually(sleeps_for_a_second)
        self.assertTrue(self.tcp(server).join()["guest"])

    def test_a_signed_token_opens_the_named_server(self):
        variables = {"FULCRUM_SECRET": SECRET, "FULCRUM_SERVER_NAME": "eu-1"}
        token = run("token", "zoë", "--role", "debugger", **variables).stdout.strip()
        answer = self.tcp(Server(self, **variables)).join(token)
        self.assertEqual((answer["subject"], answer["role"]), ("zoë", "Debugger"))
        self.assertIn("FULCRUM_SECRET", run("token", "ada").stderr)
        self.assertIn("`sub`", run("token", "x" * 200, **variables).stderr)

    def test_a_secret_with_something_invisible_in_it_is_refused(self):
        def check(cause, *args, **variables):
            for command in (["serve", "--port=0", "--http-port=0"], ["token", "ada"]):
                done = run(*command, *args, **variables)
                self.assertEqual(done.returncode, 2, (args, variables))
                self.assertIn(cause, done.stderr)
                self.assertNotIn(SECRET, done.stderr)

        for blank in " ", "\t", "\n", "\r", "\r\n", "\u00a0", "\u200b", "\ufeff":
            for secret in (SECRET + blank, blank + SECRET):
                check("FULCRUM_SECRET: starts or ends with", FULCRUM_SECRET=secret)
        file = self.folder / "secret"
        for cause, contents in [
            ("starts or ends with", f"{SECRET} \r\n".encode()),
            ("must be one line", f"{SECRET}\n{SECRET}\n".encode()),
            ("must be one line", f"{SECRET}\u00e9".encode("latin-1")),
            *(("is UTF-16", f"{SECRET}\r\n".encode(e)) for e in ("utf-16", "utf-16-be", "utf-32")),
        ]:
            file.write_bytes(contents)
            check(f"secret: {cause}", "--secret-file", file)
        previous = run("serve", FULCRUM_SECRET=SECRET, FULCRUM_PREVIOUS_SECRET=NEXT_SECRET + " ")
        self.assertIn("FULCRUM_PREVIOUS_SECRET: starts or ends with", previous.stderr)

        phrase = "a phrase with spaces, and caf\u00e9 in it"
        server = Server(self, FULCRUM_SECRET=phrase)
        self.assertEqual(self.tcp(server).join(sign(phrase))["subject"], "ada")

    def test_secret_files_reload_without_ending_sessions(self):
        current, previous = self.folder / "current", self.folder / "previous"
        current.write_bytes(b"\xef\xbb\xbf" + SECRET.encode() + b"\r\n")
        server = Server(self, "--secret-file", current, "--previous-secret-file", previous)
        early = self.tcp(server)
        early.join(sign(sub="early"))

        def admits(secret):
            return "subject" in self.tcp(server).join(sign(secret))

        previous.write_text(SECRET)
        current.write_text(NEXT_SECRET + "\n")
        eventually(lambda: admits(NEXT_SECRET))
        self.assertTrue(admits(SECRET))
        previous.unlink()
        server.process.send_signal(signal.SIGHUP)
        eventually(lambda: not admits(SECRET))

        current.write_text("")
        server.logs("kept the old secrets")
        self.assertTrue(admits(NEXT_SECRET))
        self.assertEqual(self.tcp(server).join()["code"], "TokenRequired")
        self.assert_alive(early)

    def test_the_admin_port_has_its_own_address_and_tls_and_its_token_reloads(self):
        tls = self.certificate("admin")
        token = self.folder / "token"
        token.write_text("the-first-admin-token\n")
        server = Server(
            self,
            *("--admin-port", 0, "--admin-bind", "127.0.0.2", "--admin-token-file", token),
            *("--tls-cert", self.folder / "cert.pem", "--tls-key", self.folder / "key.pem"),
        )
        port = int(re.search(r"https://127.0.0.2:(\d+)/", server.process.stdout.readline())[1])

        def status(path, token="the-first-admin-token", port=port, host="127.0.0.2"):
            return fetch(port, path, {"Authorization": f"Bearer {token}"}, host, tls).status

        for path in ("/v1/rooms", "/metrics"):
            self.assertEqual(status(path), 200)
            self.assertEqual(status(path, port=server.http_port, host="127.0.0.1"), 404)
        # That the port is free at the players' address shows that nothing listens there.
        socket.create_server(("127.0.0.1", port)).close()

        token.write_text("the-second-admin-token")
        eventually(lambda: status("/v1/rooms", "the-second-admin-token") == 200)
        self.assertEqual(status("/v1/rooms"), 401)
        token.write_text("")
        server.logs("kept the old admin token")
        self.assertEqual(status("/v1/rooms", "the-second-admin-token"), 200)

    def test_tls_serves_a_slow_reader_that_has_closed_its_own_direction(self):
        tls = self.certificate("slow")
        server = Server(
            self, "--tls-cert", self.folder / "cert.pem", "--tls-key", self.folder / "key.pem"
        )
        ask = b"GET /metrics HTTP/1.1\r\nHost: localhost\r\n\r\n"
        quitter, reader = (self.dial(server.http_port, tls) for _ in range(2))
        for connection in (quitter, reader):
            connection.sendall(ask * 200)
        socket.socket.shutdown(reader, socket.SHUT_WR)
        quitter.recv(1)
        quitter.close()
        self.assertEqual(fetch(server.http_port, "/healthz", tls=tls).status, 200)

        reader.suppress_ragged_eofs = False  # The end must be TLS's own.
        answers = b"".join(iter(lambda: reader.recv(1 << 16), b""))
        self.assertEqual(answers.count(b"HTTP/1.1 200 "), 200)
        self.assertGreater(len(answers), 500_000)

    def test_tls_covers_both_ports_and_reloads(self):
        old = self.certificate("old")
        cert, key = self.folder / "cert.pem", self.folder / "key.pem"
        server = Server(self, "--tls-cert", cert, "--tls-key", key)
        clients = [self.tcp(server, tls=old), self.websocket(server, tls=old)]
        for client in clients:
            self.assertTrue(client.join()["guest"])
        health = ("health", "--http-port", server.http_port)
        self.assertEqual(run(*health, "--tls-cert", cert).returncode, 0)
        self.assertEqual(run(*health).returncode, 1)
        server.logs("no TLS with 127.0.0.1")

        new = self.certificate("new")
        server.logs("reloaded the certificate")
        key.write_text("garbage")
        server.logs("reloaded the certificate\n(?s:.*)kept the old certificate: .*key.pem")
        self.assertTrue(self.tcp(server, tls=new).join()["guest"])
        for client in clients:
            self.assert_alive(client)
        server.process.send_signal(signal.SIGINT)
        self.assertEqual(clients[0].receive_link()[1]["code"], "ShuttingDown")
        server.process.wait()


if __name__ == "__main__":
    unittest.main()
