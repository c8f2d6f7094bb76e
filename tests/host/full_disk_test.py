"""On a disk that is really full, recordings give way to checkpoints and results.

It mounts a small file system of its own, in a namespace, and is skipped where that is not allowed.
"""

# mypy: allow-untyped-defs, allow-untyped-calls, no-check-untyped-defs

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
import unittest

from harness import eventually
from scoring import ROOM, ScoringTest, goals, poll, tell

NAMESPACE = ["unshare", "--user", "--map-root-user", "--mount"]
MOUNT = ["mount", "-t", "tmpfs", "-o", "size=2m", "tmpfs"]


class FullDisk(ScoringTest):
    def setUp(self):
        super().setUp()
        self.data.mkdir()
        subprocess.run([*MOUNT, self.data], check=True)
        self.addCleanup(subprocess.run, ["umount", self.data], check=True)

    def fill(self):
        with contextlib.suppress(OSError), (self.data / "other").open("ab", buffering=0) as file:
            while True:
                file.write(bytes(4096))

    def recordings(self):
        return sorted(file.name for file in (self.data / "recordings").iterdir())

    def add_recordings(self, count, size):
        for number in range(count):
            file = self.data / "recordings" / f"old-{number}.recording"
            file.write_bytes(bytes(size))
            os.utime(file, (number, number))

    def test_the_oldest_recordings_go_and_no_more_than_must(self):
        api = self.start()
        api("GET", ROOM)
        self.add_recordings(5, 300_000)
        self.fill()
        tell(api, "goal")
        self.assertEqual(self.recordings(), [f"old-{n}.recording" for n in range(1, 5)])
        api.server.logs("deleted .*old-0.recording, as the disk is full")
        self.assertEqual(goals(poll(self.restart(api))), [1])

    def test_a_recording_under_way_goes_last(self):
        api = self.start()
        api("POST", "/rooms", {"name": "r", "scene": "cubes", "record": True, "paused": True})
        self.fill()
        tell(api, "goal")
        api.server.logs("stopped recording: a checkpoint needs its space")
        self.assertEqual(self.recordings(), [])
        api.server.crash()

    def test_nothing_is_deleted_in_vain_and_a_room_that_does_not_fit_is_refused(self):
        api = self.start()
        api("GET", ROOM)
        self.add_recordings(1, 4000)
        self.fill()
        os.truncate(self.data / "other", (self.data / "other").stat().st_size - 4096)
        cause = api("POST", "/rooms", {"name": "r", "scene": "cubes"}, fails=507)
        self.assertIn("No space left", cause)
        self.assertEqual(self.recordings(), ["old-0.recording"])
        api.server.crash()

    def test_a_match_needs_no_more_space_than_it_has_and_can_always_end(self):
        api = self.start()
        tell(api, "goal")
        self.fill()
        tell(api, "goal")
        api("DELETE", ROOM)
        eventually(lambda: goals(poll(api)) == [1, 2])
        first = poll(api)[0]["cursor"]
        self.assertEqual(poll(self.restart(api), first)[-1]["properties"], {"goals": 2})
        (self.data / "other").unlink()


if __name__ == "__main__":
    if "--in-namespace" in sys.argv:
        unittest.main(argv=[word for word in sys.argv if word != "--in-namespace"])
    with tempfile.TemporaryDirectory() as place:
        if not shutil.which("unshare") or subprocess.call([*NAMESPACE, *MOUNT, place]) != 0:
            sys.exit(77)
    sys.exit(subprocess.call([*NAMESPACE, sys.executable, "-B", *sys.argv, "--in-namespace"]))
