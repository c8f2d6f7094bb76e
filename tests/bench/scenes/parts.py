"""Shapes and bodies that the benchmark scenes are made of."""

from __future__ import annotations

import math
import random
from collections.abc import Callable
from typing import Any

Json = dict[str, Any]


def rounded(*values: float) -> list[float]:
    return [round(value, 6) for value in values]


def scaled(count: int, scale: float) -> int:
    return max(1, round(count * scale))


def box(x: float, y: float, z: float) -> Json:
    return {"type": "box", "half_extents": rounded(x, y, z)}


def sphere(radius: float) -> Json:
    return {"type": "sphere", "radius": radius}


def capsule(radius: float, half_height: float) -> Json:
    return {"type": "capsule", "radius": radius, "half_height": half_height}


def static(name: str, shape: Json, x: float, y: float, z: float) -> Json:
    return {"name": name, "type": "static", "shape": shape, "position": rounded(x, y, z)}


def sleepless(shape: Json, x: float, y: float, z: float, **extra: Any) -> Json:
    return {"shape": shape, "position": rounded(x, y, z), "can_sleep": False, **extra}


def ground(half_width: float) -> Json:
    """A slab whose top face is at y = 0."""
    return static("ground", box(half_width, 1, half_width), 0, -1, 0)


def centred(index: int, count: int, spacing: float) -> float:
    """The coordinate of one of `count` evenly spaced items centred on zero."""
    return (index - (count - 1) / 2) * spacing


def random_rotation(rng: random.Random) -> list[float]:
    parts = [rng.gauss(0, 1) for _ in range(4)]
    length = math.hypot(*parts)
    return rounded(*(part / length for part in parts))


def random_hull(rng: random.Random) -> Json:
    """A pebble: 8 to 16 points spread over an ellipsoid, so all of them are vertices."""
    count = rng.randint(8, 16)
    rx, ry, rz = (rng.uniform(0.4, 0.6) for _ in range(3))
    golden_angle = math.pi * (3 - math.sqrt(5))
    points = []
    for i in range(count):
        y = 1 - 2 * (i + rng.uniform(0.3, 0.7)) / count
        ring = math.sqrt(1 - y * y)
        angle = i * golden_angle + rng.uniform(-0.2, 0.2)
        points.append(rounded(rx * ring * math.cos(angle), ry * y, rz * ring * math.sin(angle)))
    return {"type": "hull", "points": points}


def terrain(cells: int, height: Callable[[float, float], float]) -> Json:
    """A square mesh of 1 m cells."""
    axis = [centred(i, cells + 1, 1) for i in range(cells + 1)]
    vertices = [rounded(x, height(x, z), z) for z in axis for x in axis]
    triangles = []
    for k in range(cells):
        for i in range(cells):
            near = k * (cells + 1) + i
            far = near + cells + 1
            triangles += [[near, far, near + 1], [near + 1, far, far + 1]]
    return {"type": "mesh", "vertices": vertices, "triangles": triangles}


def hull(points: list[list[float]]) -> Json:
    return {"type": "hull", "points": [rounded(*point) for point in points]}


def prism(radius: float, bottom: float, top: float, sides: int) -> Json:
    turns = [2 * math.pi * side / sides for side in range(sides)]
    return hull(
        [[radius * math.cos(a), y, radius * math.sin(a)] for y in (bottom, top) for a in turns]
    )


def compound(shapes: list[Json]) -> Json:
    return {"type": "compound", "children": [{"shape": shape} for shape in shapes]}


def waves(along_x: int, along_z: int, cell: float, height: float) -> Json:
    vertices = []
    for i in range(along_x + 1):
        for k in range(along_z + 1):
            x, z = centred(i, along_x + 1, cell), centred(k, along_z + 1, cell)
            vertices.append(rounded(x, height * math.sin(0.31 * x) * math.sin(0.63 * z), z))
    triangles = []
    for i in range(along_x):
        for k in range(along_z):
            near = i * (along_z + 1) + k
            far = near + along_z + 1
            triangles += [[near, near + 1, far + 1], [near, far + 1, far]]
    return {"type": "mesh", "vertices": vertices, "triangles": triangles}


# Name, parent, centre, radius, half length, mass, and a hinge's limits or None for a ball joint.
Limb = tuple[str, str, float, float, float, float, float, list[float] | None]
LIMBS: list[Limb] = [
    ("hips", "", 0, 1.0, 0.13, 0.02, 14, None),
    ("chest", "hips", 0, 1.33, 0.14, 0.04, 22, [-0.4, 0.7]),
    ("head", "chest", 0, 1.65, 0.1, 0.02, 5, [-0.6, 0.6]),
]
for side, sign in (("left", -1), ("right", 1)):
    LIMBS += [
        (f"{side}_thigh", "hips", 0.1 * sign, 0.68, 0.07, 0.12, 8, None),
        (f"{side}_shin", f"{side}_thigh", 0.1 * sign, 0.27, 0.05, 0.15, 4, [0, 2.3]),
        (f"{side}_arm", "chest", 0.22 * sign, 1.3, 0.045, 0.1, 2, None),
        (f"{side}_forearm", f"{side}_arm", 0.22 * sign, 1.0, 0.04, 0.1, 1.5, [-2.3, 0]),
    ]


def ragdoll(number: int, x: float, y: float, z: float) -> tuple[list[Json], list[Json]]:
    """The bodies and joints of a figure of 11 capsules, standing on a point."""
    bodies, joints = [], []
    for name, parent, dx, dy, radius, half, mass, limits in LIMBS:
        own = f"{name}{number}"
        position = rounded(x + dx, y + dy, z)
        bodies.append(
            {"shape": capsule(radius, half), "position": position, "name": own, "mass": mass}
        )
        if parent:
            end = (half + radius) * (-1 if name in ("chest", "head") else 1)
            kind: Json = (
                {"type": "hinge", "axis": [1, 0, 0], "limits": limits}
                if limits
                else {"type": "ball"}
            )
            joints.append(
                {
                    "a": f"{parent}{number}",
                    "b": own,
                    "anchor": rounded(x + dx, y + dy + end, z),
                    **kind,
                }
            )
    return bodies, joints
