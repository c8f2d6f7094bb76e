"""Builds the C# binding and the Unity package outside the checkout, and plays the real server."""

import os
import shutil
import sys
import unittest
from pathlib import Path

from outside import BUILD, HERE, ROOT, OutsideTest, example

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "fulcrum")
DOTNET = shutil.which("dotnet") or shutil.which("dotnet", path=CACHE / "dotnet/lib/dotnet")
SETTINGS = {
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
    "DOTNET_GENERATE_ASPNET_CERTIFICATE": "0",
    "DOTNET_NOLOGO": "1",
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
}
PROJECT = """
<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
    <UseAppHost>false</UseAppHost>
    <LangVersion>9</LangVersion>
    <AllowUnsafeBlocks>true</AllowUnsafeBlocks>
  </PropertyGroup>
  <ItemGroup>{}</ItemGroup>
</Project>
"""


class Dotnet(OutsideTest):
    def setUp(self):
        super().setUp()
        self.environment |= SETTINGS | {"DOTNET_CLI_HOME": str(self.folder / "home")}
        nowhere = "<configuration><packageSources><clear/></packageSources></configuration>"
        self.write("nuget.config", nowhere)

    def build(self, name, items=""):
        self.write(f"{name}/{name}.csproj", PROJECT.format(items))
        quick = ["--disable-build-servers", "-p:RunAnalyzers=false"]
        self.call(DOTNET, "build", name, "-c", "Release", "-warnaserror", "-o", "out", *quick)
        return self.folder / f"out/{name}.dll"

    def test_the_binding(self):
        leftovers = shutil.ignore_patterns("bin", "obj")
        shutil.copytree(ROOT / "client-sample/sdk/csharp", self.folder / "sdk", ignore=leftovers)
        shutil.copytree(HERE / "csharp", self.folder / "Tests")
        tests = self.build("Tests", '<ProjectReference Include="../sdk/Fulcrum.Client.csproj" />')
        shutil.copy(BUILD / "client-sample/sdk/c/libfulcrum_c.so", tests.parent)
        address = "udp://" + self.serve(HERE / "game/scene.json")
        print(self.call(DOTNET, tests, address))

        self.write("Game/Program.cs", example("Program.cs"))
        game = self.build("Game", '<Reference Include="../out/Fulcrum.Client.dll" />')
        self.check_example(DOTNET, game)

    def test_the_unity_package(self):
        self.call("cmake", "--install", BUILD, "--component", "unity", "--prefix", "Game/Packages")
        package = self.folder / "Game/Packages/org.fulcrum.client"
        for asset in (package / "Runtime").rglob("*"):
            self.assertTrue(asset.suffix == ".meta" or Path(f"{asset}.meta").is_file(), asset)
        self.assertIn(f'"version": "{self.version()}"', (package / "package.json").read_text())

        shutil.copytree(HERE / "unity", self.folder / "Game/Tests")
        shutil.copy(HERE / "csharp/Check.cs", self.folder / "Game/Tests")
        self.write("Game/Pusher.cs", example("Pusher.cs"))
        tests = self.build("Game")
        shutil.copy(next(package.glob("Runtime/Plugins/Linux/*/libfulcrum_c.so")), tests.parent)
        games = [HERE / "game/scene.json", "space"]
        print(self.call(DOTNET, tests, *("udp://" + self.serve(game) for game in games)))

    def version(self):
        return self.call(BUILD / "bin/fulcrum", "--version").split()[1].rstrip(",")


if __name__ == "__main__":
    if not DOTNET:
        print("dotnet is missing; `tools/install.sh dotnet` installs it")
        sys.exit(77)
    unittest.main()
