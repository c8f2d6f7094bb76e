"""Has CPack make its packages, and runs what is in them outside the checkout."""

import re
import unittest
from pathlib import Path

from outside import BUILD, ROOT, OutsideTest, example

# What the tarball leaves to the system.
SYSTEM = r"lib(c|m|gcc_s|stdc\+\+|ssl|crypto)\.so"
BINARIES = ["bin/fulcrum", "bin/fulcrum-client", "**/libfulcrum_c.so"]


class Packages(OutsideTest):
    def pack(self, generator, pattern):
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator)
        return max((BUILD / "packages").glob(pattern), key=lambda file: file.stat().st_mtime)

    def libraries(self, prefix):
        """The files that the loader finds for the programs and the C library."""
        listing = "".join(self.call("ldd", next(prefix.glob(name))) for name in BINARIES)
        self.assertNotIn("not found", listing)
        self.assertNotIn(str(ROOT), listing)
        return {Path(path) for path in re.findall(r"=> (\S+)", listing)}

    def check_runs(self, prefix):
        address = "udp://" + self.serve("football", prefix / "bin/fulcrum")
        self.check_joins(prefix / "bin/fulcrum-client", address)
        self.assertTrue((prefix / "share/fulcrum/schemas/game.fbs").is_file())
        self.assertTrue((prefix / "share/doc/fulcrum/libspdlog-dev.copyright").is_file())
        self.assertIn("Lua.org", (prefix / "share/doc/fulcrum/lua.copyright").read_text())
        self.write("CMakeLists.txt", example("CMakeLists.txt, installed"))
        self.write("main.cpp", example("main.cpp"))
        self.check_example(self.build_project(f"-DCMAKE_PREFIX_PATH={prefix}"))

    def test_the_tarball_brings_its_libraries_and_runs(self):
        self.call("tar", "-xf", self.pack("TGZ", "*.tar.gz"))
        (prefix,) = self.folder.iterdir()
        for library in self.libraries(prefix):
            if not re.match(SYSTEM, library.name):
                self.assertTrue(library.is_relative_to(prefix), library)
                self.assertTrue(Path(f"{library}.copyright").is_file(), library)
        self.check_runs(prefix)

    def test_the_deb_names_its_dependencies_and_runs(self):
        package = self.pack("DEB", "*.deb")
        self.call("dpkg-deb", "--extract", package, "root")
        depends = self.call("dpkg-deb", "--field", package, "Depends")
        for name in ("libsodium", "libssl", "libfmt", "libstdc++"):
            self.assertIn(name, depends)
        self.assertTrue(self.libraries(self.folder / "root/usr"))
        self.check_runs(self.folder / "root/usr")


if __name__ == "__main__":
    unittest.main()
