"""A level as a game might have it: a few kinds of prop, with real sizes and masses, on any ground.

Each seed gives another level of 50 to 1,500 bodies. They may sleep, as they would in a game.
"""

from __future__ import annotations

import math
import random
from collections.abc import Callable

from .parts import (
    Json,
    box,
    capsule,
    centred,
    ground,
    hull,
    prism,
    ragdoll,
    random_rotation,
    rounded,
    sphere,
    static,
    waves,
)

PLOT = 6  # m; each group of props has a square of this side to itself


class Level:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.bodies: list[Json] = []
        self.joints: list[Json] = []
        self.origin = (0.0, 0.0, 0.0)
        """Of the plot that is being filled; it is level with the highest ground."""

    def at(self, x: float, y: float, z: float) -> list[float]:
        return rounded(self.origin[0] + x, self.origin[1] + y, self.origin[2] + z)

    def add(self, shape: Json, x: float, y: float, z: float, **extra: object) -> str:
        name = f"b{len(self.bodies)}"
        self.bodies.append({"name": name, "shape": shape, "position": self.at(x, y, z), **extra})
        return name

    def join(self, kind: str, a: str, b: str, anchor: list[float], **extra: object) -> None:
        self.joints.append({"type": kind, "a": a, "b": b, "anchor": anchor, **extra})

    def drop(self, count: int, pitch: float, prop: Callable[[], tuple[Json, float]]) -> None:
        """Shapes with their masses fall, tumbled, from a lattice."""
        side = max(1, min(int((PLOT - 1) / pitch), round(count ** (1 / 3))))
        for n in range(count):
            x, z = centred(n % side, side, pitch), centred(n // side % side, side, pitch)
            shape, mass = prop()
            y = pitch * (0.6 + n // side**2)
            self.add(shape, x, y, z, mass=round(mass, 3), rotation=random_rotation(self.rng))


def placed(shape: Json, x: float, y: float, z: float) -> Json:
    return {"shape": shape, "position": rounded(x, y, z)}


def crates(level: Level) -> None:
    """A wall, which a ball may be thrown at."""
    rng = level.rng
    half, width, height = rng.uniform(0.2, 0.45), rng.randint(2, 5), rng.randint(2, 6)
    for row in range(height):
        for column in range(width):
            x = centred(column, width, 2.1 * half)
            level.add(box(half, half, half), x, (2 * row + 1) * half, 0, mass=round(800 * half**3))
    if rng.random() < 0.7:
        level.add(sphere(0.25), 0, height * half, -2.5, mass=30, velocity=[0, 1, 12])


def rubble(level: Level) -> None:
    rng = level.rng
    corners, kinds = rng.choice([8, 12, 20, 32, 48]), []
    for _ in range(4):
        radius, axes = rng.uniform(0.25, 0.5), [rng.uniform(0.6, 1) for _ in range(3)]
        directions = [[rng.gauss(0, 1) for _ in range(3)] for _ in range(corners)]
        points = [[radius * a * p / math.hypot(*d) for a, p in zip(axes, d)] for d in directions]
        kinds.append((hull(points), 2000 * radius**3))
    level.drop(rng.randint(10, 50), 1.05, lambda: rng.choice(kinds))


def furniture(level: Level) -> None:
    def legged(x: float, y: float, z: float, *more: Json) -> Json:
        corners = [(i * (x - 0.04), k * (z - 0.04)) for i in (-1, 1) for k in (-1, 1)]
        legs = [placed(box(0.03, y / 2, 0.03), i, -y / 2, k) for i, k in corners]
        return {"type": "compound", "children": [placed(box(x, 0.03, z), 0, 0, 0), *legs, *more]}

    chair = legged(0.22, 0.45, 0.22, placed(box(0.22, 0.25, 0.025), 0, 0.25, 0.2))
    kinds = [(legged(0.6, 0.7, 0.4), 20.0), (chair, 6.0), (chair, 6.0)]
    level.drop(level.rng.randint(4, 16), 2, lambda: level.rng.choice(kinds))


def barrels(level: Level) -> None:
    barrel = prism(0.3, -0.45, 0.45, level.rng.choice([8, 12, 16]))
    level.drop(level.rng.randint(6, 30), 1.15, lambda: (barrel, 25))


def litter(level: Level) -> None:
    kinds = [(sphere(0.11), 0.45), (capsule(0.04, 0.1), 0.5), (box(0.15, 0.1, 0.12), 1.0)]
    level.drop(level.rng.randint(15, 60), 0.45, lambda: level.rng.choice(kinds))


def ragdolls(level: Level) -> None:
    for n in range(level.rng.randint(1, 4)):
        x, z = (level.rng.uniform(-0.8, 0.8) for _ in range(2))
        limbs, joints = ragdoll(len(level.bodies), *level.at(x, 0.3 + 2 * n, z))
        velocity = rounded(level.rng.uniform(-2, 2), 0, level.rng.uniform(-2, 2))
        level.bodies += [limb | {"velocity": velocity} for limb in limbs]
        level.joints += joints


def bridge(level: Level) -> None:
    """Planks on hinges, and crates that fall on them."""
    planks, length = level.rng.randint(8, 12), 0.4
    ends = [
        level.add(box(0.1, 0.1, 0.6), s * (planks * length / 2 + 0.1), 2, 0, type="static")
        for s in (-1, 1)
    ]
    sag = [-0.4 * math.sin(math.pi * n / planks) for n in range(planks + 1)]
    previous = ends[0]
    for n in range(planks):
        x, tilt = centred(n, planks, length), math.atan2(sag[n + 1] - sag[n], length)
        rotation = rounded(0, 0, math.sin(tilt / 2), math.cos(tilt / 2))
        y = 2 + (sag[n] + sag[n + 1]) / 2
        plank = level.add(box(0.18, 0.03, 0.6), x, y, 0, mass=10, rotation=rotation)
        level.join(
            "hinge", previous, plank, level.at(x - length / 2, 2 + sag[n], 0), axis=[0, 0, 1]
        )
        previous = plank
    level.join("hinge", previous, ends[1], level.at(planks * length / 2, 2, 0), axis=[0, 0, 1])
    for x in (-1, 0, 1):
        level.add(box(0.25, 0.25, 0.25), x, 2.5, 0, mass=12)


def carts(level: Level) -> None:
    for z in (-1.3, 1.3):
        velocity = rounded(level.rng.uniform(-5, 5), 0, 0)
        body = level.add(box(1, 0.15, 0.5), 0, 0.6, z, mass=60, velocity=velocity)
        for dx, dz in ((-0.7, -0.85), (-0.7, 0.85), (0.7, -0.85), (0.7, 0.85)):
            wheel = level.add(sphere(0.3), dx, 0.4, z + dz, mass=8, velocity=velocity)
            level.join("hinge", body, wheel, level.at(dx, 0.4, z + dz), axis=[0, 0, 1])


def chains(level: Level) -> None:
    links, along_x = level.rng.randint(5, 10), rounded(0, 0, math.sqrt(0.5), math.sqrt(0.5))
    for z in (-1, 0, 1):
        previous = level.add(sphere(0.05), -1.5, 3.5, z, type="static")
        for n in range(links):
            link = level.add(capsule(0.06, 0.08), 0.3 * n - 1.35, 3.5, z, mass=2, rotation=along_x)
            level.join("ball", previous, link, level.at(0.3 * n - 1.5, 3.5, z))
            previous = link


def runners(level: Level) -> None:
    """Balls of a player's weight, which are pushed through whatever is in their way."""
    for x in (-2, 0, 2):
        heading = level.rng.uniform(0, math.tau)
        force = rounded(250 * math.cos(heading), 0, 250 * math.sin(heading))
        level.add(sphere(0.45), x, 0.5, 0, mass=70, force=force, linear_damping=1)


PROPS = [crates, rubble, furniture, barrels, litter, ragdolls, bridge, carts, chains, runners]


def lay_ground(level: Level, half: float) -> float:
    """Returns its greatest height."""
    kind = level.rng.choice(["slab", "tiles", "mesh", "mesh"])
    if kind == "slab":
        level.bodies.append(ground(half))
    elif kind == "tiles":
        side = math.ceil(half / 2)
        places = [
            (centred(i, side, 4), centred(k, side, 4)) for i in range(side) for k in range(side)
        ]
        level.bodies += [static(f"tile{x}_{z}", box(2, 0.5, 2), x, -0.5, z) for x, z in places]
    else:
        cell, height = level.rng.choice([0.25, 0.5, 1, 2]), level.rng.uniform(0.1, 0.5)
        cells = math.ceil(2 * half / cell)
        level.bodies.append(static("ground", waves(cells, cells, cell, height), 0, 0, 0))
        return height
    return 0


def mixed(rng: random.Random, scale: float) -> Json:
    level, kinds = Level(rng), rng.sample(PROPS, rng.randint(2, 6))
    plots = max(2, round(scale * 3 * 20 ** rng.random()))
    side = math.ceil(math.sqrt(plots))
    half = side * PLOT / 2 + 3
    top = lay_ground(level, half)
    for x, z in ((-1, 0), (1, 0), (0, -1), (0, 1)):
        level.add(
            box(0.5 if x else half, 3, 0.5 if z else half), x * half, 2, z * half, type="static"
        )
    swept_share = rng.choice([0, 0.2, 0.5])
    for n in range(plots):
        level.origin = (centred(n % side, side, PLOT), top, centred(n // side, side, PLOT))
        rng.choice(kinds)(level)
        if rng.random() < swept_share:
            # A beam on the plot's edge turns into the props once they have landed.
            spin = rounded(0, rng.choice([-1, 1]) * rng.uniform(0.4, 1.2), 0)
            level.add(
                box(2.8, 0.25, 0.1), 0, 0.3, PLOT / 2, type="kinematic", angular_velocity=spin
            )
    return {"bodies": level.bodies, "joints": level.joints}
