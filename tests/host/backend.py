"""A game's backend, which holds every request and answer to docs/openapi.json."""

# mypy: allow-untyped-defs, allow-untyped-calls, no-check-untyped-defs, ignore-errors

import http.client
import json
import os
import re
import subprocess
from pathlib import Path

import jsonschema
from harness import PATIENCE, Server, environment

SPEC = json.loads((Path(__file__).resolve().parents[2] / "docs" / "openapi.json").read_text())
OPERATIONS = {
    (method.upper(), path): operation
    for path, entry in SPEC["paths"].items()
    for method, operation in entry.items()
    if method != "parameters"
}
TOKEN = "an-admin-token-for-tests"
JSON = "application/json"


def closed(schema):
    """The file lets answers grow, but must describe all that they hold today."""
    if not isinstance(schema, dict):
        return schema
    lists_members = schema.get("type") == "object" and "properties" in schema
    result = {key: closed(value) for key, value in schema.items()}
    return result | {"additionalProperties": False} if lists_members else result


CLOSED_COMPONENTS = closed(SPEC["components"])


def validate(value, schema, components=SPEC["components"]):
    jsonschema.Draft202012Validator(schema | {"components": components}).validate(value)


def validate_answer(value, schema):
    validate(value, closed(schema), CLOSED_COMPONENTS)


def operation_of(method, path):
    path = path.split("?")[0]
    return next(
        key
        for key in OPERATIONS
        if key[0] == method and re.fullmatch(re.sub(r"{\w+}", "[^/]+", key[1]), path)
    )


class Backend:
    succeeded = set()  # The operations that any test has seen work.

    def __init__(self, test, *args, **variables):
        self.test = test
        self.server = Server(test, *args, **{"FULCRUM_ADMIN_TOKEN": TOKEN} | variables)
        self.port = self.server.http_port

    @classmethod
    def at(cls, test, port):
        """For a server that the test has started in a way of its own."""
        backend = cls.__new__(cls)
        backend.test, backend.port = test, port
        return backend

    def open(self, method, path, body=None, headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        text = body if isinstance(body, bytes | None) else json.dumps(body)
        headers = {"Authorization": f"Bearer {TOKEN}", "Connection": "close"} | (headers or {})
        self.test.addCleanup(connection.close)
        connection.request(method, "/v1" + path, text, headers)
        response = connection.getresponse()
        self.test.addCleanup(response.close)
        return response

    def __call__(self, method, path, body=None, *, fails=None, headers=None):
        """Gives the answer; or, with the status that it `fails` with, the cause."""
        response = self.open(method, path, body, headers)
        text = response.read()
        assert response.status == fails if fails else response.status < 300, (response.status, text)
        key = operation_of(method, "/v1" + path)
        operation = OPERATIONS[key]
        described = operation["responses"][str(response.status)]
        if fails:
            described = SPEC["components"]["responses"][described["$ref"].split("/")[-1]]
        else:
            self.succeeded.add(key)
            if body is not None:
                validate(body, operation["requestBody"]["content"][JSON]["schema"])
        if "content" not in described:
            assert not text
            return None
        assert response.getheader("Content-Type") == JSON
        answer = json.loads(text)
        validate_answer(answer, described["content"][JSON]["schema"])
        return answer["error"] if fails else answer

    def follow(self, room, query="", headers=None):
        """The events of a stream that is open by the time this returns."""
        response = self.open("GET", f"/rooms/{room}/events{query}", headers=headers)
        assert response.getheader("Content-Type") == "text/event-stream", response.status

        def events():
            for line in response:
                if line.startswith(b"id: "):
                    event = json.loads(response.readline().removeprefix(b"data: "))
                    validate_answer(event, {"$ref": "#/components/schemas/Event"})
                    assert event["cursor"] == line[4:].decode().strip()
                    yield event

        return events()

    def play(self, room, *args, transport="udp"):
        address = f"{transport}://127.0.0.1:{self.server.port}"
        command = [os.environ["FULCRUM_CLIENT"], "--connect", address, "--room", room, "--json"]
        client = subprocess.Popen(
            # Real players have processors of their own.
            ["nice", "-n", "4", *command, *map(str, args)],
            env=environment(),
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.test.enterContext(client)
        self.test.addCleanup(client.kill)
        return client
