"""Files past the limits of docs/limits.md, under a cap on memory and processor time."""

import json
import math
import resource
import subprocess
import tempfile
import unittest
from pathlib import Path

from program import PROGRAM

BALL = {"shape": {"type": "sphere", "radius": 0.5}}
# A sanitizer reserves terabytes, and runs many times slower.
SANITIZED = any(mark in Path(PROGRAM).read_bytes() for mark in (b"__asan_init", b"__tsan_init"))


def capped(*args, megabytes=256, seconds=5):
    def set_caps():
        if not SANITIZED:
            resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20,) * 2)
            resource.setrlimit(resource.RLIMIT_CPU, (seconds,) * 2)

    command = [PROGRAM, *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True, preexec_fn=set_caps, check=False)


def gltf(**members):
    return {"asset": {"version": "2.0"}} | members


class Limits(unittest.TestCase):
    def write(self, name, contents):
        file = Path(self.enterContext(tempfile.TemporaryDirectory()), name)
        file.write_text(contents if isinstance(contents, str) else json.dumps(contents))
        return file

    def refusal(self, file):
        done = capped("check", file)
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertIn(file.name, done.stderr)
        return done.stderr

    def test_a_file_that_is_too_large_is_not_read(self):
        file = self.write("vast.json", "")
        with file.open("wb") as sparse:
            sparse.truncate(2 << 30)
        self.assertIn("larger than 1 GiB", self.refusal(file))

    def test_deep_nesting(self):
        for opening in ("[", '{"a":'):
            file = self.write("deep.json", '{"extras":' + opening * 1_000_000)
            self.assertIn("128", self.refusal(file))

    def test_a_few_bytes_that_ask_for_too_many_bodies(self):
        vast = BALL | {"grid": {"count": [2000, 2000, 2000], "spacing": [2, 2, 2]}}
        for scene in ({"bodies": [vast]}, {"prefabs": {"p": {"bodies": [vast]}}}):
            self.assertIn("2000000", self.refusal(self.write("grid.json", scene)))

    def test_a_face_with_too_many_corners(self):
        corners = range(1, 5001)
        text = "".join(f"v {math.cos(n / 800)} 0 {math.sin(n / 800)}\n" for n in corners)
        file = self.write("fan.obj", text + "f " + " ".join(map(str, corners)))
        self.assertIn("4096", self.refusal(file))

    def test_nodes_that_form_a_cycle(self):
        for size in (1, 2, 100_000):
            ring = [{"children": [(n + 1) % size]} for n in range(size)]
            file = self.write("ring.gltf", gltf(nodes=ring, scenes=[{"nodes": [0]}]))
            self.assertIn("cycle", self.refusal(file))

    def test_nodes_that_double_at_each_level(self):
        nodes = [{"children": [n + 1, n + 1]} for n in range(60)] + [{}]
        self.assertIn("already a child", self.refusal(self.write("dag.gltf", gltf(nodes=nodes))))

    def test_a_chain_of_nodes_may_be_of_any_length(self):
        nodes = [{"children": [n + 1]} for n in range(100_000)] + [{}]
        done = capped("check", self.write("chain.gltf", gltf(nodes=nodes)))
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_an_accessor_that_counts_more_than_its_buffer_holds(self):
        level = gltf(
            nodes=[{"mesh": 0}],
            meshes=[{"primitives": [{"attributes": {"POSITION": 0}}]}],
            accessors=[
                {"bufferView": 0, "componentType": 5126, "count": 2 * 10**7, "type": "VEC3"}
            ],
            bufferViews=[{"buffer": 0, "byteLength": 3}],
            buffers=[{"uri": "data:;base64,AAAA", "byteLength": 3}],
        )
        self.assertIn("accessors[0]", self.refusal(self.write("short.gltf", level)))

    def test_a_script_that_takes_too_much(self):
        for source, setting in [
            ("while true do end", "quotas.instructions"),
            ("local t = {} while true do t[#t + 1] = {} end", "quotas.memory"),
            ("for i = 1, 1e9 do room.spawn('ball', {position = {i, 0, 0}}) end", "quotas.bodies"),
        ]:
            scene = self.write("scene.json", {"rules": "r.lua", "prefabs": {"ball": BALL}})
            scene.with_name("r.lua").write_text(f"function on_start() {source} end")
            done = capped("check", scene)
            self.assertEqual(done.returncode, 2)
            self.assertIn(setting, done.stderr)

    @unittest.skipIf(SANITIZED, "there is no cap to reach")
    def test_a_scene_that_is_too_large_for_the_machine(self):
        crowd = BALL | {"grid": {"count": [1000, 1, 1000], "spacing": [2, 0, 2]}}
        done = capped("check", self.write("crowd.json", {"bodies": [crowd]}), megabytes=64)
        self.assertEqual((done.returncode, done.stderr), (1, "fulcrum: out of memory\n"))


if __name__ == "__main__":
    unittest.main()
