"""Builds the C# binding and the Unity package outside the checkout, and plays the real server."""

import os
import re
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

    def build(self, name, items="", *options):
        self.write(f"{name}/{name}.csproj", PROJECT.format(items))
        quick = ["--disable-build-servers", "-p:RunAnalyzers=false", *options]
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
        self.assertIn("Lua.org", (package / "lua-license.txt").read_text())

        shutil.copytree(HERE / "unity", self.folder / "Game/Tests")
        shutil.copy(HERE / "csharp/Check.cs", self.folder / "Game/Tests")
        self.write("Game/Pusher.cs", example("Pusher.cs"))
        library = next(package.glob("Runtime/Plugins/Linux/*/libfulcrum_c.so"))
        self.assertNotRegex(self.call("ldd", library), "libsodium")
        for input_handling in ("ENABLE_LEGACY_INPUT_MANAGER", "ENABLE_INPUT_SYSTEM"):
            tests = self.build("Game", "", f"-p:DefineConstants={input_handling}")
            shutil.copy(library, tests.parent)
            games = [HERE / "game/scene.json", "space"]
            print(self.call(DOTNET, tests, *("udp://" + self.serve(game) for game in games)))

    def test_unity_is_told_which_platform_each_library_is_for(self):
        libraries = {
            "Linux/x86_64/libfulcrum_c.so": ("Linux", "Linux64", "x86_64"),
            "Windows/x86_64/fulcrum_c.dll": ("Windows", "Win64", "x86_64"),
            "Windows/x86_64/libsodium.dll": ("Windows", "Win64", "x86_64"),
            "Windows/arm64/fulcrum_c.dll": ("Windows", "Win64", "ARM64"),
            "macOS/libfulcrum_c.dylib": ("OSX", "OSXUniversal", "AnyCPU"),
        }
        plugins = "Packages/org.fulcrum.client/Runtime/Plugins"
        for name in libraries:
            self.write(f"{plugins}/{name}", "")
            self.write(f"{plugins}/{name}.meta", "fileFormatVersion: 2\n")
        self.call("cmake", "--install", BUILD, "--component", "unity", "--prefix", "Packages")
        for name, (system, player, processor) in libraries.items():
            meta = (self.folder / f"{plugins}/{name}.meta").read_text()
            self.assertRegex(meta, r"^fileFormatVersion: 2\nguid: \w{32}\nPluginImporter:\n")
            enabled = re.findall(r"first:\s+(.*)\s+second:\s+enabled: 1\s+\w+:\s+CPU: (\w+)", meta)
            targets = ["Editor: Editor", f"Standalone: {player}"]
            self.assertEqual(enabled, [(target, processor) for target in targets], name)
            self.assertEqual(meta.count("enabled: 1"), 2)
            self.assertIn(f"OS: {system}\n", meta)

    def version(self):
        return self.call(BUILD / "bin/fulcrum", "--version").split()[1].rstrip(",")


if __name__ == "__main__":
    if not DOTNET:
        print("dotnet is missing; `tools/install.sh dotnet` installs it")
        sys.exit(77)
    unittest.main()
