"""A UDP client written from docs/transport.md, on another cryptography library."""

import base64
import hashlib
import hmac
import socket
import struct
import sys
import unittest

from harness import PATIENCE, SECRET, Server, ServerTest, decode, encode, sign

try:
    from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
    from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
    from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
except ImportError:
    print("Skipped: Python's cryptography package is not installed")
    sys.exit(77)


def nonce(number):
    return struct.pack("<4xQ", number)


class Noise:
    def __init__(self, prologue, shared_key):
        self.hash = self.chain = hashlib.sha256(b"Noise_NNpsk0_25519_ChaChaPoly_SHA256").digest()
        self.mix_hash(prologue)
        self.mix_hash(self.mix_key(shared_key))

    def mix_hash(self, data):
        self.hash = hashlib.sha256(self.hash + data).digest()

    def mix_key(self, material):
        secret = hmac.digest(self.chain, material, "sha256")
        self.chain = hmac.digest(secret, b"\x01", "sha256")
        return hmac.digest(secret, self.chain + b"\x02", "sha256")

    def first(self):
        self.ephemeral = X25519PrivateKey.generate()
        point = self.ephemeral.public_key().public_bytes(Encoding.Raw, PublicFormat.Raw)
        self.mix_hash(point)
        tag = ChaCha20Poly1305(self.mix_key(point)).encrypt(nonce(0), b"", self.hash)
        self.mix_hash(tag)
        return point + tag

    def second(self, message):
        point, sealed = message[:32], message[32:]
        self.mix_hash(point)
        self.mix_key(point)
        key = self.mix_key(self.ephemeral.exchange(X25519PublicKey.from_public_bytes(point)))
        payload = ChaCha20Poly1305(key).decrypt(nonce(0), sealed, self.hash)
        self.to_client = ChaCha20Poly1305(self.mix_key(b""))
        self.to_server = ChaCha20Poly1305(self.chain)
        return payload


def frames_of(text):
    """Each frame's type, and what follows it."""
    while text:
        kind, text = text[0], text[1:]
        if kind == 1:
            size = 5 + text[4]
        elif kind in (3, 4, 5):
            start = 2 if kind == 3 else 4
            size = start + int.from_bytes(text[start - 2 : start], "little")
        else:
            size = {2: 0, 6: 8, 8: len(text)}[kind]
        yield kind, text[:size]
        text = text[size:]


class UdpTest(ServerTest):
    def test_a_client_joins_reads_the_welcome_and_leaves(self):
        server = Server(self, FULCRUM_SECRET=SECRET)
        udp = socket.socket(type=socket.SOCK_DGRAM)
        self.addCleanup(udp.close)
        udp.settimeout(PATIENCE)
        udp.connect(("127.0.0.1", server.port))
        token, signature = sign().rsplit(".", 1)
        hello = encode("Hello", version=1, token=token)
        noise = Noise(hello, base64.urlsafe_b64decode(signature + "="))
        first = noise.first()

        def initial(cookie, expected_type):
            fields = struct.pack("<BH48s20sH", 1, 1, first, cookie, len(hello))
            udp.send((fields + hello).ljust(256, b"\0"))
            reply = udp.recv(1200)
            self.assertEqual(reply[:9], bytes([expected_type]) + first[:8])
            return reply[9:]

        payload = noise.second(initial(initial(bytes(20), 2), 4))
        self.assertEqual(decode(payload[4:])[1]["subject"], "ada")

        def send(number, frames):
            header = b"\x05" + payload[:4] + struct.pack("<H", number)
            udp.send(header + noise.to_server.encrypt(nonce(number), frames, header))

        def frames():
            while True:
                packet = udp.recv(1200)
                number = int.from_bytes(packet[1:3], "little")
                yield from frames_of(noise.to_client.decrypt(nonce(number), packet[3:], packet[:3]))

        def next_frame(wanted):
            return next(body for kind, body in incoming if kind == wanted)

        incoming = frames()
        send(0, b"\x02")
        # The first segment of events is sent until it is acknowledged, which it never is here.
        copies = []
        while len(copies) < 2:
            if (segment := next_frame(4)).startswith(b"\0\0"):
                copies.append(segment[4:])
        self.assertEqual(copies[0], copies[1])
        size = int.from_bytes(copies[0][:4], "little")
        self.assertEqual(decode(copies[0][4 : 4 + size])[0], "Welcome")

        send(2, b"\x02")
        newest, _, _, bitmap = struct.unpack_from("<HHBB", next_frame(1))
        self.assertEqual((newest, bitmap), (2, 0b10))
        send(3, b"\x08\0\0good game")
        next_frame(8)
        server.logs(r"ada \(udp .* left: good game \(left\)")


if __name__ == "__main__":
    unittest.main()
