"""Large hulls, compounds on fine meshes, nets of joints, and ragdolls.

All but `ragdolls` take their sizes and counts from the benchmark of the same name that Box3D
publishes (its `convex_pile` comes from PEEL), so they are loads that another engine's author chose.
"""

from __future__ import annotations

import math
import random

from .parts import (
    Json,
    box,
    centred,
    compound,
    ground,
    hull,
    prism,
    ragdoll,
    rounded,
    scaled,
    sleepless,
    sphere,
    static,
    waves,
)


def convex_pile(rng: random.Random, scale: float) -> Json:
    """5,120 hulls of 32 vertices fall from a column into a heap."""
    directions = [[rng.gauss(0, 1) for _ in range(3)] for _ in range(32)]
    rock = hull([[2 * part / math.hypot(*d) for part in d] for d in directions])
    places = [(x, y, z) for y in range(scaled(80, scale)) for z in range(8) for x in range(8)]
    rocks = [sleepless(rock, centred(x, 8, 4), 2 + 4 * y, centred(z, 8, 4)) for x, y, z in places]
    return {"bodies": [ground(250), *rocks]}


def junkyard(rng: random.Random, scale: float) -> Json:
    """10,584 hulls of 10 vertices fall into a yard, where a post ploughs through them."""
    start, golden = rng.uniform(0, 1), math.pi * (math.sqrt(5) - 1)
    points = []
    for n in range(10):
        z, a = 1 - (2 * n + 1) / 10, start + golden * n
        points.append(
            [
                1.5 * math.sqrt(1 - z * z) * math.cos(a),
                1.5 * math.sqrt(1 - z * z) * math.sin(a),
                1.5 * z,
            ]
        )
    bodies = [ground(120)]
    for side in (-50, 50):
        bodies += [
            static(f"x{side}", box(1, 8, 50), side, 8, 0),
            static(f"z{side}", box(50, 8, 1), 0, 8, side),
        ]
    post = {
        "type": "compound",
        "children": [
            {"shape": prism(4, 0, 24, 16), "position": [35, 0, 0]},
            {"shape": prism(4, 0, 24, 16), "position": [-35, 0, 0]},
        ],
    }
    bodies.append({"type": "kinematic", "shape": post, "angular_velocity": [0, math.radians(6), 0]})
    places = [(x, y, z) for y in range(scaled(24, scale)) for x in range(21) for z in range(21)]
    rock = hull(points)
    bodies += [
        sleepless(rock, centred(x, 21, 4), 25 + 4 * y, centred(z, 21, 4)) for x, y, z in places
    ]
    return {"bodies": bodies}


def washer(_: random.Random, scale: float) -> Json:
    """8,000 small cubes in a turning ring of 40 hulls."""

    def segment(inner: float, outer: float, start: float, end: float) -> Json:
        corners = [
            (r, math.radians(a), z) for r in (inner, outer) for a in (start, end) for z in (-10, 10)
        ]
        return hull([[r * math.cos(a), r * math.sin(a), z] for r, a, z in corners])

    ring = [segment(16, 18, a - 1, a + 11) for a in range(0, 360, 10)]
    ring += [segment(14, 16, a, a + 10) for a in range(0, 360, 90)]
    drum = {
        "type": "kinematic",
        "shape": compound(ring),
        "position": [0, 21, 0],
        "angular_velocity": [0, 0, math.radians(25)],
    }
    places = [(x, y, z) for x in range(20) for y in range(scaled(20, scale)) for z in range(20)]
    cubes = [
        sleepless(box(0.2, 0.2, 0.2), 0.8 * x - 8, 13 + 0.8 * y, 0.8 * z - 8) for x, y, z in places
    ]
    return {"bodies": [ground(60), drum, *cubes]}


def trees(_: random.Random, scale: float) -> Json:
    """50 trunks of 22 hulls each topple onto 240,000 triangles."""
    logs, y, radius = [], 1.0, 0.75
    for _log in range(22):
        length = 1.5 + 2 * radius
        logs.append(prism(radius, y - radius, y - radius + length, 6))
        y, radius = y + length, 0.95 * radius
    bodies, count = (
        [static("ground", waves(300, 400, 0.5, 0.4), 0, 0, 0) | {"friction": 0.9}],
        scaled(50, scale),
    )
    for n in range(count):
        spin = (0.25 + 0.25 * n / count) * (1 if n % 2 else -1)
        motion = {"angular_velocity": rounded(0, 0, spin), "velocity": rounded(-14 * spin, 0, 0)}
        bodies.append(
            sleepless(compound(logs), 0, 1, centred(n, count, 3), friction=0.9, mass=30, **motion)
        )
    return {"bodies": bodies}


def joint_grid(_: random.Random, scale: float) -> Json:
    """A hanging net of 10,000 balls and 19,800 joints."""
    bodies, joints = [], []
    for x in range(scaled(100, scale)):
        for y in range(100):
            name = f"{x}_{y}"
            bodies.append(
                sleepless(sphere(0.4), x, -y, 0, name=name)
                if y
                else static(name, sphere(0.4), x, 0, 0)
            )
            if y:
                joints.append(
                    {"type": "ball", "a": f"{x}_{y - 1}", "b": name, "anchor": [x, 0.5 - y, 0]}
                )
            if x and y:
                joints.append(
                    {"type": "ball", "a": f"{x - 1}_{y}", "b": name, "anchor": [x - 0.5, -y, 0]}
                )
    return {"bodies": bodies, "joints": joints}


def large_pyramid(_: random.Random, scale: float) -> Json:
    """A triangle of 5,050 cubes, 100 high and one deep."""
    base = scaled(100, math.sqrt(scale))
    places = [
        (centred(n, base - row, 1), row + 0.5) for row in range(base) for n in range(base - row)
    ]
    return {
        "bodies": [
            ground(400),
            *(sleepless(box(0.5, 0.5, 0.5), x, y, 0, mass=100) for x, y in places),
        ]
    }


def ragdolls(rng: random.Random, scale: float) -> Json:
    """300 figures of 11 capsules fall, six to a heap, onto a rolling mesh."""
    bodies, joints = [static("ground", waves(80, 80, 0.75, 0.8), 0, 0, 0)], []
    for n in range(scaled(300, scale)):
        heap, x, y, z = n // 6, rng.uniform(-0.4, 0.4), 1.5 + 2 * (n % 6), rng.uniform(-0.4, 0.4)
        x, z = x + centred(heap % 10, 10, 5), z + centred(heap // 10 % 10, 10, 5)
        limbs, links = ragdoll(n, x, y, z)
        bodies += [limb | {"can_sleep": False} for limb in limbs]
        joints += links
    return {"bodies": bodies, "joints": joints}


SCENES = [convex_pile, junkyard, washer, trees, joint_grid, large_pyramid, ragdolls]
