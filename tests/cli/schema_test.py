"""Holds scene.schema.json to the loader: each kind of object takes the same keys and words in both.

The loader lists what it takes when it meets something that resembles none of it. So the test
builds, from the schema alone, a scene that leads to each object, and puts nonsense there.
"""

import json
import re
import tempfile
import unittest
from pathlib import Path

import jsonschema
from program import ROOT, fulcrum

SCHEMA = json.loads((ROOT / "server/scene/scene.schema.json").read_text(encoding="utf-8"))
NONSENSE = "qqqqqqqq"
CORNERS = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]
SPHERE = {"type": "sphere", "radius": 1}
# Values for the keys whose meaning goes beyond their type.
SAMPLES = {
    "shape": SPHERE,
    "body": {"shape": SPHERE},
    "bodies": [{"name": name, "shape": SPHERE} for name in "ab"],
    "children": [{"shape": SPHERE}],
    "points": CORNERS,
    "vertices": CORNERS,
    "triangles": [[0, 1, 2]],
    "heights": [[0, 0], [0, 0]],
    "file": "corner.obj",
    "a": "a",
    "b": "b",
}


def resolve(schema):
    while "$ref" in schema:
        schema = SCHEMA["definitions"][schema["$ref"].rpartition("/")[2]]
    return schema


def choices_of(schema):
    """A choice that is itself only a choice counts as its own."""
    for choice in map(resolve, schema.get("anyOf", [])):
        yield from choices_of(choice) if choice.keys() == {"anyOf"} else [choice]


def sample(schema):
    """A small valid value."""
    schema = resolve(schema)
    if "const" in schema:
        return schema["const"]
    if "properties" in schema:
        has_bodies = "items" in resolve(schema["properties"].get("bodies", {}))
        required = schema.get("else", schema).get("required", [])
        keys = required + (["bodies"] if has_bodies else [])
        return {key: SAMPLES.get(key) or sample(schema["properties"][key]) for key in keys}
    if "items" in schema:
        return [sample(schema["items"])] * schema.get("minItems", 1)
    return {"string": "text", "boolean": True}.get(schema.get("type"), 1)


def probes(schema, seen):
    """Yields a value with nonsense somewhere in it, and what the schema allows in that spot."""
    schema = resolve(schema)
    if id(schema) in seen:
        return
    seen.add(id(schema))
    choices = list(choices_of(schema))
    types = {choice.get("properties", {}).get("type", {}).get("const") for choice in choices}
    if choices and None not in types:
        yield {"type": NONSENSE}, types
    for choice in choices:
        yield from probes(choice, seen)
    if "enum" in schema:
        yield NONSENSE, set(schema["enum"])
    if "items" in schema:
        yield from (([value], allowed) for value, allowed in probes(schema["items"], seen))
    if isinstance(schema.get("additionalProperties"), dict):
        for value, allowed in probes(schema["additionalProperties"], seen):
            yield {"name": value}, allowed
    if "properties" in schema:
        yield {**sample(schema), NONSENSE: 1}, set(schema["properties"])
        for key, member in schema["properties"].items():
            for value, allowed in probes(member, seen):
                yield {**sample(schema), key: value}, allowed


class Schema(unittest.TestCase):
    def test_the_loader_takes_what_the_schema_offers_and_no_more(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        corners = "".join(f"v {x} {y} {z}\n" for x, y, z in CORNERS)
        (folder / "corner.obj").write_text(corners + "f 1 2 3\nf 1 2 4\n")
        cases = list(probes(SCHEMA, set()))
        self.assertGreater(len(cases), 40)
        for scene, allowed in cases:
            with self.subTest(json.dumps(scene)):
                (folder / "scene.json").write_text(json.dumps(scene))
                message = fulcrum("check", folder).stderr.strip()
                self.assertRegex(message, f"{NONSENSE}.*; expected ")
                expected = set(re.split(", | or ", message.partition("; expected ")[2]))
                # A shape is given inline or by file, and the loader offers the file to both.
                self.assertEqual(expected - ({"file"} - allowed), allowed)

    def test_bundled_games_follow_the_schema(self):
        jsonschema.Draft7Validator.check_schema(SCHEMA)
        for scene in (ROOT / "server/games").glob("*/scene.json"):
            with self.subTest(scene.parent.name):
                text = re.sub(r'("(?:\\.|[^"\\])*")|//.*', r"\1", scene.read_text(encoding="utf-8"))
                jsonschema.validate(json.loads(text), SCHEMA)


if __name__ == "__main__":
    unittest.main()
