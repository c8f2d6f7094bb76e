"""`fulcrum new`."""

import json
import unittest

import jsonschema
from game_folder import GameFolderTest
from program import ROOT, fulcrum, json_lines


class New(GameFolderTest):
    def files(self):
        return {path: path.read_bytes() for path in self.game.rglob("*") if path.is_file()}

    def test_the_game_is_clean_and_passes_its_tests_with_any_seed(self):
        done = fulcrum("new", self.game)
        self.assertIn(f'fulcrum test "{self.game}"', done.stdout)
        self.assertEqual(json_lines("check", self.game)[0]["warnings"], [])
        for seed in range(5):
            self.assertIn("3 passed, 0 failed", self.run_tests("--seed", seed))

    def test_an_editor_finds_the_schema_and_the_types(self):
        fulcrum("new", self.game)
        scene = json.loads((self.game / "scene.json").read_text())
        jsonschema.validate(scene, json.loads((self.game / scene["$schema"]).read_text()))
        (library,) = json.loads((self.game / ".luarc.json").read_text())["workspace.library"]
        types = (self.game / library / "fulcrum.d.lua").read_bytes()
        self.assertEqual(types, (ROOT / "server/room/lua/fulcrum.d.lua").read_bytes())

    def test_the_image_names_the_game_after_its_folder(self):
        for folder, name in {"coins/": "coins", "a b": "a-b", "x/y/..": "x", "é": "game"}.items():
            fulcrum("new", f"{self.outside}/{folder}")
            recipe = (self.outside / folder / "Dockerfile").read_text()
            self.assertIn(f"ENV FULCRUM_SCENE=/games/{name}\n", recipe)

    def test_nothing_is_written_over(self):
        self.game.mkdir()
        (self.game / "rules.lua").write_text("-- mine")
        before = self.files()
        done = fulcrum("new", self.game)
        self.assertEqual((done.returncode, self.files()), (2, before))
        self.assertIn("rules.lua is there already", done.stderr)
        self.assertEqual(fulcrum("new", self.game / "rules.lua").returncode, 2)

    def test_the_editors_files_alone_can_be_renewed(self):
        self.write({".fulcrum/fulcrum.d.lua": "old"})
        before = self.files()
        self.assertEqual(fulcrum("new", "--editor-files", self.game).returncode, 0)
        changed = {path.name for path, data in self.files().items() if before.get(path) != data}
        self.assertEqual(changed, {"fulcrum.d.lua", "scene.schema.json"})


if __name__ == "__main__":
    unittest.main()
