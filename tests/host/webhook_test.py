"""Events are posted to the backend: signed, in order, and until it has taken them."""

# mypy: allow-untyped-defs, allow-untyped-calls, no-check-untyped-defs

import base64
import hmac
import http.server
import json
import ssl
import threading
import time
import unittest

from backend import SPEC, validate_answer
from harness import PATIENCE, SECRET, Server, eventually, make_certificate, metrics, run
from scoring import ROOM, ScoringTest, goals, poll, tell, types

BODY = SPEC["webhooks"]["events"]["post"]["requestBody"]["content"]["application/json"]["schema"]


class Receiver(http.server.ThreadingHTTPServer):
    """`answer` gives the status for a request's body, or None to hang up."""

    def __init__(self, test, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.answer, self.key = lambda _: 204, SECRET.encode()
        self.requests, self.taken, self.forged = [], [], 0
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        test.addCleanup(self.server_close)
        test.addCleanup(self.shutdown)

    def url(self, scheme="http", host="127.0.0.1"):
        return f"{scheme}://{host}:{self.server_port}/hook?key=hidden"

    def events(self, room="default"):
        return [event for body in self.taken if body["room"] == room for event in body["events"]]


class Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        receiver, text = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        stamp = self.headers["webhook-timestamp"]
        signed = f"{self.headers['webhook-id']}.{stamp}.".encode() + text
        signature = "v1," + base64.b64encode(hmac.digest(receiver.key, signed, "sha256")).decode()
        if signature != self.headers["webhook-signature"] or abs(int(stamp) - time.time()) > 300:
            receiver.forged += 1
            return self.send_error(401)
        body = json.loads(text)
        validate_answer(body, BODY)
        receiver.requests.append((self.path, self.headers["webhook-id"], text))
        if status := receiver.answer(body):
            receiver.taken += [body] if status < 300 else []
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
        return None

    def log_message(self, *_):
        pass


class Webhooks(ScoringTest):
    def setUp(self):
        super().setUp()
        self.receiver = Receiver(self)

    def start(self, *args, url=None, **options):
        flags = ("--webhook", url or self.receiver.url())
        return super().start(*flags, *args, **{"FULCRUM_WEBHOOK_SECRET": SECRET} | options)

    def test_each_event_comes_once_and_in_order_whatever_the_backend_answers_first(self):
        statuses = [500, None, 302, 404]
        self.receiver.answer = lambda _: statuses.pop(0) if statuses else 200
        api = self.start("--server-name", "eu-1", stores=False)
        for _ in range(3):
            tell(api, "goal")
        api("DELETE", ROOM)
        eventually(lambda: "room_closed" in types(self.receiver.events()))
        self.assertEqual(self.receiver.events(), poll(api))
        self.assertEqual((self.receiver.forged, self.receiver.taken[0]["server"]), (0, "eu-1"))
        paths, ids, bodies = zip(*self.receiver.requests, strict=True)
        self.assertEqual(set(paths), {"/hook?key=hidden"})
        self.assertEqual(len(set(ids)), len(set(bodies)))
        self.assertEqual(metrics(api.port)['fulcrum_webhook_requests_total{outcome="failed"}'], 4)
        api.server.logs("the webhook failed: 127.0.0.1: status 500")
        self.assertNotIn("hidden", api.server.log())

    def test_a_room_that_the_backend_refuses_or_ignores_holds_up_no_other(self):
        released = threading.Event()
        self.addCleanup(released.set)
        answers = {"default": lambda: 400, "slow": released.wait, "good": lambda: 204}
        self.receiver.answer = lambda body: answers[body["room"]]()
        api = self.start(stores=False)
        for name in ("slow", "good"):
            api("POST", "/rooms", {"name": name, "scene": "scoring"})
        tell(api, "goal", "/rooms/good")
        eventually(lambda: goals(self.receiver.events("good")) == [1])
        api.server.stop()

    def test_what_a_crash_left_unsent_is_sent_by_the_next_server(self):
        api = self.start()
        tell(api, "goal")
        eventually(lambda: goals(self.receiver.events()) == [1])
        self.receiver.answer = lambda _: 503
        tell(api, "goal")
        api("DELETE", ROOM)
        api.server.logs("the webhook failed")
        api("POST", "/rooms", {"name": "default", "scene": "scoring"})
        api.server.crash()

        self.receiver.answer = lambda _: 204
        self.start()
        eventually(lambda: "room_closed" in types(self.receiver.events()))
        self.assertEqual(goals(self.receiver.events()), [1, 2])

    def test_a_drain_waits_for_a_backend_that_is_away(self):
        self.receiver.answer = lambda _: 503
        api = self.start(stores=False)
        tell(api, "goal")
        poll(api)
        api.server.process.terminate()
        api.server.logs("waiting for the backend")
        self.receiver.answer = lambda _: 204
        self.assertEqual(api.server.process.wait(PATIENCE), 0)
        self.assertEqual(self.receiver.events()[-1]["properties"], {"goals": 1})

    def test_it_needs_no_api_and_its_secret_can_be_rotated(self):
        file, key = self.folder / "secret", bytes(range(224, 256))
        file.write_text(SECRET[::-1])
        server = Server(
            self, "door", "--webhook", self.receiver.url(), "--webhook-secret-file", file
        )
        eventually(lambda: self.receiver.forged)
        self.receiver.key = key
        file.write_text("whsec_" + base64.b64encode(key).decode() + "\n")
        server.logs("reloaded the webhook secret")
        eventually(lambda: types(self.receiver.events()) == ["room_opened"])

    def test_https_needs_a_trusted_certificate_for_that_name(self):
        certificate = self.folder / "cert.pem"
        make_certificate(self.folder)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(certificate, self.folder / "key.pem")
        receiver, trust = Receiver(self, tls), {"SSL_CERT_FILE": str(certificate)}
        for host, variables in (("localhost", {}), ("127.0.0.1", trust)):
            api = self.start(url=receiver.url("https", host), stores=False, **variables)
            api.server.logs("the TLS handshake failed: certificate verify failed")
            api.server.crash()
        self.assertEqual(receiver.requests, [])
        self.start(url=receiver.url("https", "localhost"), stores=False, **trust)
        eventually(receiver.events)

    def test_bad_settings_are_named(self):
        good = self.receiver.url()
        for url, secret, cause in [
            (good, "", "--webhook: needs FULCRUM_WEBHOOK_SECRET"),
            (good, "short", "at least 32 bytes"),
            (good, "whsec_" + "!" * 40, "in base64"),
            ("localhost/hook", SECRET, "must be an http or https URL"),
            ("ftp://localhost/", SECRET, "must be an http or https URL"),
            ("http://localhost:99999/", SECRET, "must be an http or https URL"),
            (good + "\r\nX: y", SECRET, "must be an http or https URL"),
            (good.replace("//", "//ada:pw@"), SECRET, "no user name or password"),
        ]:
            flags = ("--port", 0, "--http-port", 0, "--webhook", url)
            done = run("serve", "door", *flags, FULCRUM_WEBHOOK_SECRET=secret)
            self.assertEqual(done.returncode, 2, url)
            self.assertIn(cause, done.stderr)


if __name__ == "__main__":
    unittest.main()
