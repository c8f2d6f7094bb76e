"""Runs c/abi_test.c against the real server.

Usage: c_test.py [EMULATOR] PROGRAM
"""

import socket
import sys
import unittest

from outside import HERE, OutsideTest

PROGRAM = sys.argv[1:]


class CLibrary(OutsideTest):
    def test_over_udp(self):
        address = "udp://" + self.serve(HERE / "game/scene.json")
        self.assertIn("passed", self.call(*PROGRAM, address))

    def test_over_tcp(self):
        address = "tcp://" + self.serve(HERE / "game/scene.json")
        self.assertIn("passed", self.call(*PROGRAM, address))

    def test_a_port_that_does_not_listen_is_reported(self):
        with socket.socket() as held:
            held.bind(("127.0.0.1", 0))
            address = f"tcp://127.0.0.1:{held.getsockname()[1]}"
            self.assertIn("passed", self.call(*PROGRAM, address, "--no-server"))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
