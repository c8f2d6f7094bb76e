"""Writes what the field tables say into the schemas, the Lua definitions and the manual.

Usage: cmake --build build --target describe
       describe.py PRINT_TABLES [--check]

It replaces or adds the entries that have a row, and leaves those that are written by hand.
"""

from __future__ import annotations

import json
import re
import subprocess
import sys
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
Json = dict[str, Any]

# A bound from here on only keeps the arithmetic safe, and the manual leaves it out.
HUGE = 1e5
ALL_LAYERS = 2**32 - 1


def number(value: float) -> float:
    return int(value) if value == int(value) and abs(value) < 2**53 else value


def sentence(text: str) -> str:
    """A unit keeps its case."""
    is_unit = re.match(r"(m|s|kg|rad|ticks|bytes)\b", text)
    return text if is_unit else text[:1].upper() + text[1:]


def default_of(row: Json) -> object:
    return None if row["required"] or row.get("optional") else row["default"]


def range_of(row: Json) -> tuple[float | None, float | None]:
    low, high = row["min"], row["max"]
    if row["kind"] == "integer":
        return low or 0, high or row["largest"]
    return low, None if high and high > 1e18 else high


def camel(name: str) -> str:
    return name.title().replace("_", "")


class Schemas:
    """Turns rows into JSON Schema, with the named schemas of one file."""

    def __init__(self, named: dict[str, Json]) -> None:
        self.named: dict[str, Json] = {"json": {}, "text": {"type": "string"}, **named}

    def of_type(self, row: Json) -> Json:
        kind = row["kind"]
        if kind in self.named:
            return self.named[kind]
        if kind == "word":
            return {"enum": row["words"]}
        if kind == "object":
            return self.of_table(row)
        if kind == "list":
            return {"type": "array", "items": self.of_type(row["item"])}
        return {"type": kind}

    def of_row(self, row: Json) -> Json:
        schema: Json = {"description": sentence(row["help"])} if row["help"] else {}
        schema |= self.of_type(row)
        low, high = range_of(row)
        ends = ("minItems", "maxItems") if row["kind"] == "list" else ("minimum", "maximum")
        if row["kind"] in ("number", "integer", "list"):
            if low is not None and 0 < low < 1e-30:
                schema["exclusiveMinimum"] = 0
            elif low is not None:
                schema[ends[0]] = number(low)
            if high is not None:
                schema[ends[1]] = number(high)
        if row["kind"] in ("boolean", "number", "integer", "word") and default_of(row) is not None:
            schema["default"] = row["default"]
        return schema

    def of_table(self, table: Json, tagged: bool = False) -> Json:
        schema: Json = {"description": sentence(table["about"])} if table["about"] else {}
        tag = {"type": {"const": table["type"]}} if tagged else {}
        schema |= {"type": "object", "properties": {**tag}, "additionalProperties": False}
        self.update(schema, table["fields"])
        required = [*tag, *(row["name"] for row in table["fields"] if row["required"])]
        return schema | ({"required": required} if required else {})

    def update(self, schema: Json, rows: list[Json]) -> None:
        for row in rows:
            if row["by_hand"] and row["kind"] in ("object", "list", "other"):
                schema["properties"][row["name"]]["description"] = sentence(row["help"])
            else:
                schema["properties"][row["name"]] = self.of_row(row)


def dumped(value: object, indent: int = 0, taken: int = 0) -> str:
    """Keeps on one line whatever fits."""
    line = json.dumps(value, ensure_ascii=False)
    is_leaf = isinstance(value, dict) and not {"properties", "anyOf"} & value.keys()
    fits = indent + taken + len(line) <= 100 or (is_leaf and "{" not in line[1:])
    if fits or not isinstance(value, dict | list):
        return line
    inner = " " * (indent + 2)
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        parts, ends = [f"\n{inner}".join(textwrap.wrap(line[1:-1], 98 - indent))], "[]"
    elif isinstance(value, list):
        parts, ends = [dumped(item, indent + 2) for item in value], "[]"
    else:
        parts = [f'"{k}": {dumped(item, indent + 2, len(k) + 4)}' for k, item in value.items()]
        ends = "{}"
    return f"{ends[0]}\n{inner}" + f",\n{inner}".join(parts) + f"\n{' ' * indent}{ends[1]}"


def manual_rows(rows: list[Json], prefix: str = "") -> Iterator[tuple[str, str, str]]:
    """Yields each key, its cells before the meaning, and the meaning."""
    for row in rows:
        key = prefix + row["name"]
        if row["kind"] != "object" or row["by_hand"]:
            cells = f"| `{key}` | {shown_default(row)} | {shown_range(row)} |"
            yield key, re.sub(" +", " ", cells), row["help"]
        if row["kind"] == "object":
            yield from manual_rows(row["fields"], key + ".")
        if "fields" in row.get("item", {}):
            yield from manual_rows(row["item"]["fields"], key + "[].")


def shown_default(row: Json) -> str:
    value = default_of(row)
    if row["required"]:
        return "required"
    if row["kind"] == "layers":
        bits = [bit for bit in range(32) if row["default"] >> bit & 1]
        return "all" if value == ALL_LAYERS else f"`{bits}`"
    if value is None:
        return "" if "y default" in row["help"] else "none"
    if isinstance(value, str | list):
        return f"`{value}`"
    return json.dumps(value) if isinstance(value, bool) else f"{value:,}"


def shown_range(row: Json) -> str:
    if row["kind"] == "word":
        return ", ".join(f"`{word}`" for word in row["words"])
    if row["kind"] in ("layers", "locks"):
        return "a list of " + ("0 to 31" if row["kind"] == "layers" else '`"x"`, `"y"`, `"z"`')
    low, high = row["min"], row["max"]
    if low is None or low <= -HUGE:
        return ""
    if high is None or (high >= HUGE and row["kind"] != "integer"):
        return "over 0" if 0 < low < 1e-3 else f"from {number(low):,}"
    return f"{number(low):,} to {number(high):,}".replace("-", "−", low < 0)


def lua_type(row: Json) -> str:
    if row["kind"] == "word":
        return "|".join(f'"{word}"' for word in row["words"])
    others = {"vector": "VecLike", "rotation": "QuatLike", "layers": "integer[]", "text": "string"}
    others |= {"controller": "table", "object": "table", "json": "Data"}
    handles = {kind: kind.title() for kind in ("body", "joint", "player")}
    return str({**others, **handles}.get(row["kind"], row["kind"]))


def lua_entry(tag: str, row: Json) -> str:
    mark = "" if row["required"] else "?"
    note = f" {sentence(row['help'])}." if row["help"] else ""
    return f"---@{tag} {row['name']}{mark} {lua_type(row)}{note}"


def merged(lines: list[str], wanted: dict[str, str], key_pattern: str) -> list[str]:
    """Replaces the lines that have a key of `wanted`, and adds the rest of those."""
    left = dict(wanted)
    keys = [found[1] if (found := re.match(key_pattern, line)) else "" for line in lines]
    return [*(left.pop(key, line) for key, line in zip(keys, lines, strict=True)), *left.values()]


def arguments_of(command: Json) -> tuple[str, list[Json]]:
    """What it acts on, and the rest of its rows."""
    first, *rest = command["fields"]
    return (first["name"], rest) if first["name"] in ("body", "joint") else ("", [first, *rest])


class Model:
    def __init__(self, printed: Json) -> None:
        self.shapes, self.joints = printed["shapes"], printed["joints"]
        self.controllers, self.commands = printed["controllers"], printed["commands"]
        self.rows = {each["type"]: each["fields"] for each in printed["others"] + self.controllers}
        self.shown = [row for row in self.rows["scene_body"] if row["shown"]]

    def scene_schema(self, text: str) -> str:
        root = json.loads(text)
        named = root["definitions"]
        schemas = Schemas({name: {"$ref": f"#/definitions/{name}"} for name in named})
        del schemas.named["body"], schemas.named["joint"]
        nested = {row["name"]: row.get("fields") for row in self.rows["scene"]}
        shapes = {each["properties"]["type"]["const"]: each for each in named["shape"]["anyOf"]}
        child = shapes["compound"]["properties"]["children"]["items"]
        for schema, rows in [
            (root, self.rows["scene"]),
            (root["properties"]["tiers"]["anyOf"][1], nested["tiers"]),
            (root["properties"]["player"], nested["player"]),
            (named["body"], self.rows["scene_body"]),
            (named["body"]["properties"]["model"]["anyOf"][1], self.rows["model"]),
            (named["inertia"]["anyOf"][2], self.rows["inertia"]),
            (child, self.rows["material"] + self.rows["filter"]),
            (named["materials"]["items"], self.rows["material"]),
            (named["spring"], self.rows["spring"]),
            (named["linear_motor"], self.rows["motor"]),
            (named["angular_motor"], self.rows["motor"]),
            *((joint, self.rows["scene_joint"]) for joint in named["joint"]["anyOf"]),
        ]:
            schemas.update(schema, rows)
        plain = {shape["type"]: schemas.of_table(shape, tagged=True) for shape in self.shapes}
        built = [
            s for s in named["shape"]["anyOf"] if s["properties"]["type"]["const"] not in plain
        ]
        named["shape"]["anyOf"] = [*plain.values(), *built]
        *built_in, script = (schemas.of_table(c, tagged=True) for c in self.controllers)
        named["built_in_controller"] = {"anyOf": built_in}
        named["controller"]["anyOf"] = [schemas.named["built_in_controller"], script]
        return dumped(root) + "\n"

    def openapi(self, text: str) -> str:
        root = json.loads(text)
        named = root["components"]["schemas"]
        references = {"vector": "Vector", "rotation": "Rotation", "body": "BodyReference"}
        schemas = Schemas(
            {kind: {"$ref": f"#/components/schemas/{name}"} for kind, name in references.items()}
            | {"player": {"type": ["integer", "null"]}, "controller": {"type": ["object", "null"]}}
            | {
                "layers": {
                    "type": "array",
                    "items": {"type": "integer", "minimum": 0, "maximum": 31},
                }
            }
        )
        joint = self.rows["scene_joint"]
        for name, rows in {
            "Push": self.rows["push"],
            "PrefabRequest": self.rows["spawn_options"],
            "Body": self.shown + self.rows["control_status"],
            "SpawnedBody": self.shown + self.rows["control_status"],
            "JointRequest": joint,
            "JointChanges": [row for row in joint if row["name"] != "name"],
        }.items():
            schemas.update(named[name], rows)
        for name in ("Joint", "JointRequest"):
            named[name]["properties"]["type"]["enum"] = [each["type"] for each in self.joints]

        model = root["paths"]["/v1/rooms/{room}/blasts"]["post"]
        for command in (each for each in self.commands if each["path"]):
            holder, rows = arguments_of(command)
            name = camel(command["type"])
            parts = [{"$ref": f"#/components/parameters/{p}"} for p in ("room", holder) if p]
            path = root["paths"].setdefault(
                "/v1/rooms/{room}" + command["path"], {"parameters": parts}
            )
            new = {**model, "operationId": name[0].lower() + name[1:]}
            new |= {"summary": sentence(command["about"])}
            del new["requestBody"]
            operation = path.setdefault(command["method"].lower(), new)
            if rows:
                named[name] = schemas.of_table({**command, "fields": rows})
                content = {"application/json": {"schema": {"$ref": f"#/components/schemas/{name}"}}}
                operation["requestBody"] = {"required": True, "content": content}
        return dumped(root) + "\n"

    def lua(self, text: str) -> str:
        readable = [{**row, "required": "optional" not in row} for row in self.shown]
        classes = {"Body": readable, "ForceOptions": self.rows["push"]}
        classes["SpawnOptions"] = self.rows["spawn_options"]
        for name, rows in classes.items():
            wanted = {row["name"]: lua_entry("field", row) for row in rows}
            head, fields, tail = re.split(f"(?<=---@class {name}\n)((?:---@field .*\n)+)", text)
            lines = merged(fields.splitlines(), wanted, r"---@field (\w+)")
            text = head + "\n".join(lines) + "\n" + tail

        functions = []
        for command in (each for each in self.commands if each["function"]):
            holder, rows = arguments_of(command)
            if command["has_options"]:
                functions += [f"---@class {camel(command['type'])}"]
                functions += [*(lua_entry("field", row) for row in rows), ""]
                kind = camel(command["type"])
                rows = [{"name": command["type"], "kind": kind, "required": True, "help": ""}]
            owner = f"{holder.title()}:" if holder else "room."
            names = ", ".join(row["name"] for row in rows)
            functions += [
                f"---{sentence(command['about'])}.",
                *(lua_entry("param", r) for r in rows),
            ]
            functions += [f"function {owner}{command['function']}({names}) end", ""]
        start = text.index("\n\n", text.index("-- Commands that are given")) + 2
        return text[:start] + "\n".join(functions) + "\n" + text[text.index("-- Hooks") :]

    def manual(self, pages: dict[Path, str]) -> dict[Path, str]:
        """A table after `<!-- fields: NAME -->` has that table's keys. One name's keys may be
        spread over several, and a new key goes in the first. A row keeps its last "See ..."."""
        block = re.compile(r"(?<=<!-- fields: )(\w+)( -->\n)((?:\|.*\n)+)")
        placed = {
            (name, key)
            for text in pages.values()
            for name, _, table in block.findall(text)
            for key in re.findall(r"^\| `([^`]+)` \|", table, re.M)
        }

        def rewrite(found: re.Match[str]) -> str:
            name, end, table = found.groups()
            wanted = {}
            for key, cells, meaning in manual_rows(self.rows[name]):
                old = re.search(rf"^\| `{re.escape(key)}` \|.*?(\. See .*)? \|$", table, re.M)
                if old or (name, key) not in placed:
                    wanted[key] = f"{cells} {meaning}{old[1] or '' if old else ''} |"
                    placed.add((name, key))
            lines = merged(table.splitlines(), wanted, r"\| `([^`]+)` \|")
            return name + end + "\n".join(lines) + "\n"

        controllers = ROOT / "docs/controllers.md"
        for each in self.controllers:
            marker = f"<!-- fields: {each['type']} -->"
            if not any(marker in text for text in pages.values()):
                section = f"## {each['type']}\n\n{sentence(each['about'])}.\n\n{marker}\n"
                section += "| key | default | range | meaning |\n| --- | --- | --- | --- |\n\n"
                after = "## Standing on things"
                pages[controllers] = pages[controllers].replace(after, section + after)
        return {path: block.sub(rewrite, text) for path, text in pages.items()}

    def unmentioned(self, page: str) -> list[str]:
        """Of the keys that the manual gives in prose."""
        words = [each["type"] for each in self.shapes + self.joints]
        rows = [row for shape in self.shapes for row in shape["fields"]]
        words += [row["name"] for row in rows + self.rows["spring"] + self.rows["motor"]]
        return [word for word in words if f"`{word}`" not in page]


def main(program: str, *options: str) -> int:
    model = Model(json.loads(subprocess.run([program], capture_output=True, check=True).stdout))
    writers: dict[str, Callable[[str], str]] = {
        "server/scene/scene.schema.json": model.scene_schema,
        "docs/openapi.json": model.openapi,
        "server/room/lua/fulcrum.d.lua": model.lua,
    }
    texts = {
        ROOT / name: write((ROOT / name).read_text("utf-8")) for name, write in writers.items()
    }
    names = ("scenes", "rules", "controllers", "art", "movement")
    pages = [ROOT / f"docs/{name}.md" for name in names]
    texts |= model.manual({page: page.read_text("utf-8") for page in pages})

    faults = [f"docs/scenes.md lacks `{word}`" for word in model.unmentioned(texts[pages[0]])]
    for path, text in texts.items():
        if path.read_text("utf-8") == text:
            continue
        if "--check" in options:
            faults.append(f"{path.relative_to(ROOT)} is out of date; build the target `describe`")
        else:
            path.write_text(text, "utf-8")
    print(*faults, sep="\n", end="\n" * bool(faults))
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
