"""Builds the manual's examples outside the checkout, against what `cmake --install` lays down."""

import re
import shlex
import shutil
import unittest

from outside import BUILD, ROOT, OutsideTest, example

ENGINE = """
#include <iostream>
#include <fulcrum/physics/world.hpp>
int main() {
    fulcrum::World world;
    const auto ball = world.create_body({.shape = fulcrum::Sphere{1}}).value();
    for (int tick = 0; tick < 60; ++tick) world.step();
    std::cout << world.state(ball)->velocity.y;
}
"""


def project(language, component, source):
    return f"""
        cmake_minimum_required(VERSION 3.25)
        project(Game {language})
        find_package(Fulcrum 0.1 REQUIRED COMPONENTS {component})
        add_executable(game {source})
        target_link_libraries(game PRIVATE Fulcrum::{component})
    """


class Installed(OutsideTest):
    def setUp(self):
        super().setUp()
        # A package must not depend on where it was first put.
        self.call("cmake", "--install", BUILD, "--component", "sdk", "--prefix", "first")
        self.prefix = (self.folder / "first").rename(self.folder / "a prefix")

    def build(self, *hidden):
        return self.build_project(f"-DCMAKE_PREFIX_PATH={self.prefix}", hidden=hidden)

    def test_a_cpp_client_joins_without_the_servers_dependencies(self):
        self.write("CMakeLists.txt", example("CMakeLists.txt, installed"))
        self.write("main.cpp", example("main.cpp"))
        self.check_example(self.build("spdlog", "nlohmann_json"))

    def test_a_c_client_joins_from_a_project_with_no_cpp(self):
        self.write("CMakeLists.txt", project("C", "c", "main.c"))
        self.write("main.c", example("main.c"))
        self.check_example(self.build("OpenSSL", "spdlog"))

    def test_a_c_client_joins_with_only_a_compiler_and_pkg_config(self):
        self.write("main.c", example("main.c"))
        listing = next(self.prefix.rglob("fulcrum.pc"))
        self.environment["PKG_CONFIG_PATH"] = str(listing.parent)
        self.environment["LD_LIBRARY_PATH"] = str(listing.parents[1])
        flags = shlex.split(self.call("pkg-config", "--cflags", "--libs", "fulcrum"))
        self.call("cc", "-Wall", "-Wextra", "-Werror", "main.c", *flags, "-o", "game")
        self.check_example("./game")

    def test_the_engine_stands_alone(self):
        self.write("CMakeLists.txt", project("CXX", "physics", "main.cpp"))
        self.write("main.cpp", ENGINE)
        speed = float(self.call(self.build("OpenSSL", "PkgConfig", "spdlog")))
        self.assertAlmostEqual(speed, -9.81, places=3)

    def test_an_embedded_server_admits_a_player(self):
        self.write("CMakeLists.txt", project("CXX", "server", "main.cpp"))
        shutil.copy(ROOT / "docs/examples/embedding/main.cpp", self.folder)
        address = "udp://" + self.start(self.build(), "0", "0")
        self.check_joins(BUILD / "bin/fulcrum-client", address)

    def test_a_missing_dependency_is_named(self):
        self.write("CMakeLists.txt", project("CXX", "server", "main.cpp"))
        options = [f"-DCMAKE_PREFIX_PATH={self.prefix}", "-DCMAKE_DISABLE_FIND_PACKAGE_spdlog=ON"]
        said = self.call("cmake", "-B", "build", "-G", "Ninja", *options, status=1)
        self.assertIn("Fulcrum::server needs spdlog", said)

    def test_headers_include_only_each_other_and_the_standard_library(self):
        headers = [file for file in (self.prefix / "include").rglob("*") if file.is_file()]
        self.assertIn(self.prefix / "include/fulcrum/client/client.hpp", headers)
        for header in headers:
            for name in re.findall(r'^#include [<"](.+?)[>"]', header.read_text(), re.M):
                standard = re.fullmatch(r"\w+|std\w+\.h", name)
                self.assertTrue(standard or self.prefix / "include" / name in headers, header)

    def test_lua_comes_with_its_licence_and_leaves_its_names_to_the_game(self):
        self.assertIn("Lua.org", (self.prefix / "share/doc/fulcrum/lua.copyright").read_text())
        symbols = self.call("nm", "-gC", *self.prefix.rglob("libfulcrum_*.a"))
        self.assertIn("fulcrum_lua::lua_newstate", symbols)
        self.assertEqual(re.findall(r" \w (lua\w*_\w+)", symbols), [])

    def test_the_c_library_exports_its_header_and_nothing_else(self):
        header = (self.prefix / "include/fulcrum/fulcrum.h").read_text()
        symbols = self.call(
            "nm", "-D", "--defined-only", next(self.prefix.rglob("libfulcrum_c.so"))
        )
        self.assertEqual(
            set(re.findall(r" [^A] (\w+)", symbols)),
            set(re.findall(r"^FULCRUM_API .*?(\w+)\(", header, re.M)),
        )


if __name__ == "__main__":
    unittest.main()
