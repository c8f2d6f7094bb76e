"""The check of the layering, which .ci/run applies to the tree, catches each kind of breach."""

import contextlib
import io
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tools"))
import layers


def tree_passes(texts):
    with tempfile.TemporaryDirectory() as root, contextlib.redirect_stdout(io.StringIO()):
        for name, text in texts.items():
            Path(root, name).parent.mkdir(parents=True, exist_ok=True)
            Path(root, name).write_text(text)
        return layers.check(Path(root), list(map(Path, texts)))


def passes(name, line):
    return tree_passes({name: line, "server/scene/private.hpp": ""})


class Layers(unittest.TestCase):
    def test_a_line_passes_only_where_it_belongs(self):
        room, host, core = (
            "server/room/a.cpp",
            "server/host/a.cpp",
            "client-sample/sdk/core/a.cpp",
        )
        for line, allowed, refused in [
            ("#include <fulcrum/room/room.hpp>", host, "server/scene/a.cpp"),
            ('#include "scene/private.hpp"', "server/scene/a.cpp", room),
            ("#include <fulcrum/scene/load.hpp>", room, core),
            ('#include "wire/values.hpp"', core, "protocol/a.hpp"),
            ('#include "protocol/bytes.hpp"', room, "server/control/a.cpp"),
            ("#include <nlohmann/json.hpp>", room, "server/physics/a.cpp"),
            ("#include <asio.hpp>", host, room),
            ("steady_clock::now()", "client-sample/sdk/native/a.cpp", core),
            ('#include "../host/log.hpp"', "tests/a.cpp", room),
            ('#include "tests/support/match.hpp"', "tests/a.cpp", host),
            ("Fulcrum::server", "server/cli/CMakeLists.txt", "server/room/CMakeLists.txt"),
            ("", room, "server/novel/a.cpp"),
        ]:
            self.assertTrue(passes(allowed, line), line)
            self.assertFalse(passes(refused, line), line)

    def test_folders_may_not_include_each_other(self):
        one_way = {
            "server/host/rooms/a.hpp": '#include "host/storage/b.hpp"',
            "server/host/storage/b.hpp": "",
            "server/host/include/fulcrum/host/rooms/c.hpp": "",
        }
        self.assertTrue(tree_passes(one_way))
        for back in ('#include "host/rooms/a.hpp"', "#include <fulcrum/host/rooms/c.hpp>"):
            self.assertFalse(tree_passes({**one_way, "server/host/storage/b.cpp": back}), back)


if __name__ == "__main__":
    unittest.main()
