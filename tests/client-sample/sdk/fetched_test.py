"""Builds the manual's examples through FetchContent, from this checkout's last commit."""

import shutil
import unittest

from outside import ROOT, OutsideTest, example

C_GAME = """
enable_language(C)
add_executable(c_game main.c)
target_link_libraries(c_game PRIVATE Fulcrum::c)
"""
SERVER_HEADERS = (
    r"/usr/include/(asio|CLI|draco|http_parser|lua|meshoptimizer|nlohmann|openssl|libqhull|llhttp"
    r"|recastnavigation|spdlog|wslay)"
)


class Fetched(OutsideTest):
    def test_a_client_builds_and_joins_without_the_servers_dependencies(self):
        commit = self.call("git", "-C", ROOT, "rev-parse", "HEAD").strip()
        self.write("CMakeLists.txt", example("CMakeLists.txt, fetched") + C_GAME)
        self.write("main.cpp", example("main.cpp"))
        self.write("main.c", example("main.c"))
        options = [f"-DFULCRUM_URL={ROOT.as_uri()}", f"-DFULCRUM_COMMIT={commit}"]
        if shutil.which("ccache"):
            options.append("-DCMAKE_CXX_COMPILER_LAUNCHER=ccache")
            self.environment["CCACHE_BASEDIR"] = str(self.folder)

        game = self.build_project(*options, hidden=("OpenSSL", "spdlog", "nlohmann_json", "Catch2"))
        self.assertNotRegex(self.call("ninja", "-C", "build", "-t", "deps"), SERVER_HEADERS)
        self.check_example(game)
        self.check_example(game.with_name("c_game"))
        refusal = self.call(game, "tls://" + self.serve("cubes"), status=1)
        self.assertIn("FULCRUM_CLIENT_TLS", refusal)


if __name__ == "__main__":
    unittest.main()
