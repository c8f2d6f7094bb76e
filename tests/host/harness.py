"""Runs the real server, and talks to it through the schemas, flatc and the standard library."""

# mypy: allow-untyped-defs, allow-untyped-calls, no-check-untyped-defs

import base64
import contextlib
import functools
import hmac
import http.client
import json
import os
import re
import signal
import socket
import struct
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

PROGRAM = os.environ["FULCRUM_PROGRAM"]
SCHEMAS = Path(__file__).resolve().parents[2] / "protocol" / "schemas"
SECRET = "0123456789abcdef0123456789abcdef"
SANITIZED = bool(re.search(b"__[at]san_init", Path(PROGRAM).read_bytes()))
PATIENCE = 180 if SANITIZED else 30
too_slow_for_tsan = unittest.skipIf(
    b"__tsan_init" in Path(PROGRAM).read_bytes(),
    "under TSan this load outlasts the server's timeouts",
)


def environment(**variables):
    settings = ("FULCRUM_", "AGONES_")
    return {k: v for k, v in os.environ.items() if not k.startswith(settings)} | variables


def run(*args, **variables):
    return subprocess.run(
        [PROGRAM, *map(str, args)],
        env=environment(**variables),
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        check=False,
    )


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return result


def fetch(port, path, headers=None, host="127.0.0.1", tls=None):
    """The response to a GET, with its body as `text`."""
    connection = http.client.HTTPConnection(host, port, timeout=PATIENCE)
    with contextlib.closing(connection):
        connection.connect()
        if tls:
            connection.sock = tls.wrap_socket(connection.sock, server_hostname="localhost")
        connection.request("GET", path, headers=headers or {})
        response = connection.getresponse()
        response.text = response.read().decode()
        return response


def metrics(port):
    """Each series' value, under its name and labels as they are written."""
    lines = (line.split() for line in fetch(port, "/metrics").text.splitlines())
    return {words[0]: float(words[1]) for words in lines if words[0] != "#"}


def base64url(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def sign(secret=SECRET, **claims):
    """A token as any backend would sign it."""
    claims = {"sub": "ada", "room": "default", "exp": int(time.time()) + 600} | claims
    parts = ({"alg": "HS256", "typ": "JWT"}, claims)
    text = ".".join(base64url(json.dumps(part).encode()) for part in parts)
    return text + "." + base64url(hmac.digest(secret.encode(), text.encode(), "sha256"))


def make_certificate(folder, name="test"):
    """Writes cert.pem and key.pem anew, for localhost."""
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1"
    names = f"-subj /CN={name} -addext subjectAltName=DNS:localhost"
    command = f"{request} {names} -keyout key.pem -out cert.pem"
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)


def flatc(options, source, schema):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "message.in").write_bytes(source)
        command = ["flatc", options[0], "--strict-json", "--defaults-json", SCHEMAS / schema]
        subprocess.run([*command, *options[1:], "message.in"], cwd=folder, check=True)
        return next(p for p in Path(folder).iterdir() if p.suffix != ".in").read_bytes()


def encode(kind, **fields):
    return flatc(["--binary"], json.dumps({"body_type": kind, "body": fields}).encode(), "link.fbs")


@functools.cache
def decode(message):
    """Gives the kind of a link or game message, and its fields."""
    schema, key = ("link.fbs", "body") if message[4:8] == b"FLNK" else ("game.fbs", "content")
    root = json.loads(flatc(["--json", "--"], message, schema))
    return root[key + "_type"], root[key]


class Server:
    def __init__(self, test, *args, command="serve", **variables):
        self.exit_status = 0
        self.log_path = test.folder / f"log{len(list(test.folder.glob('log*')))}"
        with self.log_path.open("w") as log:
            self.process = subprocess.Popen(
                [PROGRAM, command, *map(str, args)],
                env=environment(**{"FULCRUM_PORT": "0", "FULCRUM_HTTP_PORT": "0"} | variables),
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        test.addCleanup(self.stop)
        if "json" in args:
            self.greeting = self.logs(r"Serving.*\n.*Open.*\n")[0]
        else:
            self.greeting = self.process.stdout.readline() + self.process.stdout.readline()
        ports = re.search(r"udp://\S+:(\d+) .*\n.*:(\d+)/", self.greeting)
        assert ports, self.log()
        self.port, self.http_port = map(int, ports.groups())

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.stdout.close()
        assert self.process.wait(PATIENCE) == self.exit_status, self.log()

    def crash(self):
        self.exit_status = -signal.SIGKILL
        self.process.kill()
        self.process.wait()

    def log(self):
        return self.log_path.read_text()

    def logs(self, pattern):
        return eventually(lambda: re.search(pattern, self.log()))

    def is_sanitized(self):
        """A sanitizer hoards freed memory, and may keep a thread of its own awake."""
        return SANITIZED

    def descriptors(self):
        return len(os.listdir(f"/proc/{self.process.pid}/fd"))

    def status(self, field):
        """A number from /proc, for each thread."""
        tasks = Path(f"/proc/{self.process.pid}/task").iterdir()
        pattern = rf"^{field}:\s+(\d+)"
        return [int(re.search(pattern, (t / "status").read_text(), re.M)[1]) for t in tasks]


class TcpClient:
    def __init__(self, connection):
        self.socket = connection
        self.file = connection.makefile("rb")

    def close(self):
        self.file.close()
        self.socket.close()

    def send(self, message):
        self.socket.sendall(struct.pack("<I", len(message)) + message)

    def receive(self):
        return self.file.read(struct.unpack("<I", self.file.read(4))[0])

    def receive_link(self):
        """The next link message that is not a ping."""
        while True:
            message = self.receive()
            if message[4:8] == b"FLNK" and decode(message)[0] != "Ping":
                return decode(message)

    def receive_game(self):
        while (message := self.receive())[4:8] == b"FLNK":
            assert decode(message)[0] == "Ping", decode(message)
        return message

    def join(self, token="", **fields):
        """Gives the Accept or the Close. An Accept gains its `resume_key`."""
        kind, challenge = self.receive_link()
        assert kind == "Challenge"
        nonce = bytes(challenge["nonce"])
        pad = bytes(32)
        if token:
            fields["token"], signature = token.rsplit(".", 1)
            key = base64.urlsafe_b64decode(signature + "=")
            fields["proof"] = list(hmac.digest(key, b"fulcrum proof" + nonce, "sha256"))
            pad = hmac.digest(key, b"fulcrum resume" + nonce, "sha256")
        self.send(encode("Hello", **{"version": 1} | fields))
        kind, answer = self.receive_link()
        if kind == "Accept":
            signature = bytes(a ^ b for a, b in zip(answer["resume_signature"], pad, strict=True))
            answer["resume_key"] = answer["resume_token"] + "." + base64url(signature)
        return answer


class WebSocketClient(TcpClient):
    KEY = "dGhlIHNhbXBsZSBub25jZQ=="  # The example in RFC 6455.

    def __init__(self, connection, headers):
        super().__init__(connection)
        headers = {
            "Host": "game.example",
            "Upgrade": "WebSocket",
            "Connection": "keep-alive, Upgrade",
            "Sec-WebSocket-Key": self.KEY,
            "Sec-WebSocket-Version": "13",
        } | headers
        lines = ["GET /ws HTTP/1.1", *(f"{k}: {v}" for k, v in headers.items()), "", ""]
        connection.sendall("\r\n".join(lines).encode())
        self.head = b"".join(iter(self.file.readline, b"\r\n")).decode()
        self.status = int(self.head.split()[1])

    @staticmethod
    def frame(payload, opcode=2, final=True):
        size = len(payload)
        length = bytes([0x80 | size]) if size < 126 else struct.pack(">BH", 0xFE, size)
        masked = bytes(byte ^ 0x5A for byte in payload)
        return bytes([0x80 * final | opcode]) + length + b"\x5a" * 4 + masked

    def send(self, message):
        """In two fragments, with a ping between."""
        first, rest = self.frame(message[:5], 2, final=False), self.frame(message[5:], 0)
        self.socket.sendall(first + self.frame(b"there?", 9) + rest)

    def receive_frame(self):
        first, size = self.file.read(2)
        if size >= 126:
            size = int.from_bytes(self.file.read(2 if size == 126 else 8), "big")
        return first & 0x0F, self.file.read(size)

    def receive(self):
        while (frame := self.receive_frame())[0] == 10:
            assert frame[1] == b"there?"
        assert frame[0] == 2, frame
        return frame[1]

    def closing_status(self):
        while (frame := self.receive_frame())[0] != 8:
            pass
        return int.from_bytes(frame[1][:2], "big")


class ServerTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def dial(self, port, tls=None, host="127.0.0.1"):
        connection = socket.create_connection((host, port), PATIENCE)
        if tls:
            connection = tls.wrap_socket(connection, server_hostname="localhost")
        self.addCleanup(connection.close)
        return connection

    def tcp(self, server, **options):
        client = TcpClient(self.dial(server.port, **options))
        self.addCleanup(client.close)
        return client

    def websocket(self, server, headers=None, **options):
        client = WebSocketClient(self.dial(server.http_port, **options), headers or {})
        self.addCleanup(client.close)
        return client
