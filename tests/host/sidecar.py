"""A stand-in for the Agones sidecar, on loopback.

Where FULCRUM_TEST_DATA has Agones's own OpenAPI files, every request and answer is held to them.
"""

# mypy: allow-untyped-defs, allow-untyped-calls, no-check-untyped-defs, ignore-errors

import json
import os
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import jsonschema

FOLDER = Path(os.environ.get("FULCRUM_TEST_DATA", "/nonexistent"), "agones")
SPECS = [json.loads(path.read_text()) for path in sorted(FOLDER.glob("*.swagger.json"))]
PORTS = {"game-tcp": 7001, "game-udp": 7001, "web": 7002}


def closed(schema):
    """Agones drops a member that it does not know, so a misspelt one must fail here."""
    if not isinstance(schema, dict):
        return schema
    result = {key: closed(value) for key, value in schema.items()}
    if schema.get("type") == "object":
        result.setdefault("additionalProperties", False)
    if schema.get("format") == "int64":
        result["pattern"] = r"^-?\d+$"
    return result


def conform(method, path, body, answer):
    """`answer` is None for a refusal, which the files do not describe."""
    [(spec, operation)] = [
        (spec, entry[method.lower()])
        for spec in SPECS
        for pattern, entry in spec["paths"].items()
        if method.lower() in entry and re.fullmatch(re.sub(r"{.*}", "[^/]+", pattern), path)
    ]
    bodies = [p["schema"] for p in operation.get("parameters", []) if p["in"] == "body"]
    checks = [(body, bodies[0] if bodies else {"type": "null"})]
    if answer is not None:
        checks.append((answer, operation["responses"]["200"]["schema"]))
    for value, schema in checks:
        whole = closed(schema | {"definitions": spec["definitions"]})
        jsonschema.Draft4Validator(whole).validate(value)


class Sidecar:
    """Its port is taken from the start, but refuses connections until `listen`."""

    def __init__(self, test, counters=("rooms", "players")):
        self.state = "Scheduled"
        self.counters = {name: {"count": 0, "capacity": 1000} for name in counters}
        self.labels = {}
        self.calls = []
        self.faults = []
        self.garble = None  # Bytes to send in place of every answer.
        self.lock = threading.Lock()
        self.test = test
        sidecar = self

        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                size = int(self.headers.get("Content-Length", 0))
                body = json.loads(self.rfile.read(size)) if size else None
                self.wfile.write(sidecar.garble or sidecar.respond(self.command, self.path, body))

            do_GET = do_POST = do_PATCH = answer  # noqa: N815

        self.server = HTTPServer(("127.0.0.1", 0), Handler, bind_and_activate=False)
        self.server.server_bind()
        self.port = self.server.server_address[1]
        test.addCleanup(lambda: test.assertEqual(self.faults, []))
        test.addCleanup(self.server.server_close)

    def listen(self):
        self.server.server_activate()
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()
        self.test.addCleanup(self.server.shutdown)
        return self

    def allocate(self):
        """As an allocation that takes one room's place."""
        with self.lock:
            self.state = "Allocated"
            self.counters["rooms"]["count"] += 1

    def respond(self, method, path, body):
        with self.lock:
            try:
                answer = self.act(path, body)
                if SPECS:
                    conform(method, path, body, answer)
            except (ValueError, KeyError, jsonschema.ValidationError) as error:
                self.faults.append((method, path, body, error))
                return b"HTTP/1.1 500 Internal Server Error\r\nContent-Length: 0\r\n\r\n"
            self.calls.append(path)
        # In chunks, as Go sends what is long.
        text = json.dumps(answer).encode()
        chunks = (b"%x\r\n%s\r\n" % (len(part), part) for part in (text[:1], text[1:], b""))
        return b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n" + b"".join(chunks)

    def act(self, path, body):
        if path == "/gameserver":
            status = {
                "state": self.state,
                "address": "203.0.113.7",
                "ports": [{"name": name, "port": port} for name, port in PORTS.items()],
                "counters": {name: self.counter(name) for name in self.counters},
            }
            return {"object_meta": {"name": "fleet-abc12", "labels": self.labels}, "status": status}
        if path.startswith("/v1beta1/counters/"):
            name = path.split("/")[-1]
            if body is not None:
                self.change(name, {key: int(value) for key, value in body.items()})
            return {"name": name} | self.counter(name)
        states = {"/ready": "Ready", "/allocate": "Allocated", "/shutdown": "Shutdown"}
        self.state = (states | {"/health": self.state})[path]
        return {}

    def counter(self, name):
        return {key: str(value) for key, value in self.counters[name].items() if value}

    def change(self, name, request):
        old = self.counters[name]
        capacity = request.get("capacity", old["capacity"])
        count = request.get("count", min(old["count"], capacity)) + request.get("countDiff", 0)
        if len(request) != 1 or request == {"countDiff": 0} or not 0 <= count <= capacity:
            raise ValueError("Agones takes exactly one change, and no count out of range")
        self.counters[name] = {"count": count, "capacity": capacity}
