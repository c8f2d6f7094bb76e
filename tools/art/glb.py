"""Writes solids, a skeleton and its clips as a GLB file."""

from __future__ import annotations

import json
import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .solids import Face, Solid, Vector, normal_of, quaternion, subtract

Json = dict[str, Any]
COMPONENT_TYPES = {"B": 5121, "H": 5123, "f": 5126}
TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
VERTICES, INDICES = 34962, 34963


@dataclass(frozen=True)
class Bone:
    name: str
    parent: str  # Empty for the root, which comes first.
    position: Vector  # At rest, in the model's frame.


@dataclass(frozen=True)
class Pose:
    turns: Mapping[str, Vector]  # Degrees about x, y and z, for the bones that are not at rest.
    lift: float = 0  # m, of the root


def linear(colour: str) -> tuple[int, ...]:
    shares = (int(colour[at : at + 2], 16) / 255 for at in (1, 3, 5))
    levels = (s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares)
    return (*(round(65535 * level) for level in levels), 65535)


def rounded(numbers: Sequence[float]) -> tuple[float, ...]:
    """To what a float holds exactly, so that the bytes do not depend on the machine's sines."""
    return tuple(round(number * 2**14) / 2**14 + 0.0 for number in numbers)


class Glb:
    def __init__(self) -> None:
        self.json: Json = {"asset": {"version": "2.0", "generator": "Fulcrum"}, "scene": 0}
        self.data = bytearray()
        self.bones: dict[str, int] = {}  # Their nodes, in the skin's order.

    def add(self, name: str, solid: Solid, at: Vector = (0, 0, 0), scene: str = "model") -> Glb:
        """The first scene to be named is the one that is drawn."""
        node: Json = {"name": name, "mesh": self._mesh(solid)}
        node |= {"translation": at} if any(at) else {}
        node |= {"skin": 0} if solid.faces[0].bone else {}
        self._scene(scene).append(self._append("nodes", node))
        return self

    def add_skeleton(self, bones: Sequence[Bone]) -> Glb:
        rest = {bone.name: bone.position for bone in bones}
        for bone in bones:
            offset = rounded(subtract(bone.position, rest.get(bone.parent, (0, 0, 0))))
            index = self._append("nodes", {"name": bone.name, "translation": offset})
            self.bones[bone.name] = index
            if bone.parent:
                self._node(bone.parent).setdefault("children", []).append(index)
            else:
                self._scene("model").append(index)
        unbind = [(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1) for x, y, z in rest.values()]
        skin = {"joints": [*self.bones.values()], "inverseBindMatrices": self._accessor(unbind)}
        self._append("skins", skin)
        return self

    def add_clip(self, name: str, seconds: float, poses: Sequence[Pose]) -> Glb:
        """It loops through the poses at an even pace, and back to the first."""
        loop = [*poses, poses[0]]
        times = self._accessor([(seconds * i / len(poses),) for i in range(len(loop))], bounds=True)
        root = next(iter(self.bones))
        x, y, z = self._node(root)["translation"]
        tracks: list[tuple[str, str, Sequence[Sequence[float]]]] = [
            (root, "translation", [(x, y + pose.lift, z) for pose in loop])
        ]
        for bone in (each for each in self.bones if any(each in pose.turns for pose in poses)):
            tracks.append((bone, "rotation", [quaternion(*p.turns.get(bone, ())) for p in loop]))
        samplers = [{"input": times, "output": self._accessor(keys)} for _, _, keys in tracks]
        channels = [
            {"sampler": index, "target": {"node": self.bones[bone], "path": path}}
            for index, (bone, path, _) in enumerate(tracks)
        ]
        self._append("animations", {"name": name, "samplers": samplers, "channels": channels})
        return self

    def to_bytes(self) -> bytes:
        whole = self.json | {"buffers": [{"byteLength": len(self.data)}]}
        text = json.dumps(whole, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.data), b"BIN") + self.data
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks

    def _append(self, key: str, entry: Json) -> int:
        self.json.setdefault(key, []).append(entry)
        return len(self.json[key]) - 1

    def _find_or_append(self, key: str, entry: Json) -> int:
        names = [each["name"] for each in self.json.get(key, [])]
        return names.index(entry["name"]) if entry["name"] in names else self._append(key, entry)

    def _node(self, bone: str) -> Json:
        node: Json = self.json["nodes"][self.bones[bone]]
        return node

    def _scene(self, name: str) -> list[int]:
        index = self._find_or_append("scenes", {"name": name, "nodes": []})
        nodes: list[int] = self.json["scenes"][index]["nodes"]
        return nodes

    def _accessor(
        self,
        rows: Sequence[Sequence[float]],
        code: str = "f",
        *,
        target: int = 0,
        bounds: bool = False,
        normalized: bool = False,
    ) -> int:
        rows = [rounded(row) for row in rows] if code == "f" else rows
        packed = b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(packed)}
        self.data += packed + bytes(-len(packed) % 4)
        accessor: Json = {
            "bufferView": self._append(
                "bufferViews", view | ({"target": target} if target else {})
            ),
            "componentType": COMPONENT_TYPES[code],
            "count": len(rows),
            "type": TYPES[len(rows[0])],
        }
        if bounds:
            accessor |= {"min": [*map(min, zip(*rows))], "max": [*map(max, zip(*rows))]}
        return self._append("accessors", accessor | ({"normalized": True} if normalized else {}))

    def _material(self, name: str) -> int:
        material: Json = {"name": name}
        material["pbrMetallicRoughness"] = {"metallicFactor": 0, "roughnessFactor": 0.6}
        if name == "glow":
            material["extensions"] = {"KHR_materials_unlit": {}}
            self.json["extensionsUsed"] = ["KHR_materials_unlit"]
        return self._find_or_append("materials", material)

    def _mesh(self, solid: Solid) -> int:
        primitives = [
            self._primitive([face for face in solid.faces if face.paint.material == name], name)
            for name in dict.fromkeys(face.paint.material for face in solid.faces)
        ]
        return self._append("meshes", {"primitives": primitives})

    def _primitive(self, faces: Sequence[Face], material: str) -> Json:
        owners = [face for face in faces for _ in face.corners]
        corners = [corner for face in faces for corner in face.corners]
        colours = [linear(face.paint.colour) for face in owners]
        attributes = {
            "POSITION": self._accessor(corners, target=VERTICES, bounds=True),
            "NORMAL": self._accessor([normal_of(f.corners) for f in owners], target=VERTICES),
            "COLOR_0": self._accessor(colours, "H", target=VERTICES, normalized=True),
        }
        if faces[0].bone:
            joints = [([*self.bones].index(face.bone), 0, 0, 0) for face in owners]
            weights = [(255, 0, 0, 0)] * len(owners)
            attributes["JOINTS_0"] = self._accessor(joints, "B", target=VERTICES)
            attributes["WEIGHTS_0"] = self._accessor(weights, "B", target=VERTICES, normalized=True)
        indices: list[tuple[int]] = []
        first = 0
        for face in faces:
            for i in range(1, len(face.corners) - 1):
                indices += [(first,), (first + i,), (first + i + 1,)]
            first += len(face.corners)
        return {
            "attributes": attributes,
            "indices": self._accessor(indices, "H", target=INDICES),
            "material": self._material(material),
        }
