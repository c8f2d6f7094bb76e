"""Stacks, piles and chains of simple shapes."""

from __future__ import annotations

import math
import random

from .parts import (
    Json,
    box,
    capsule,
    centred,
    ground,
    random_hull,
    random_rotation,
    rounded,
    scaled,
    sleepless,
    sphere,
    static,
    terrain,
)

# Space between neighbouring boxes in one layer of a stack. It is wider than the usual speculative
# contact distance, so the number of touching pairs does not depend on an engine's margins.
STACK_GAP = 0.05


def mixed_shapes(rng: random.Random) -> list[list[Json]]:
    """Spheres, boxes, capsules and hulls, each kind in several sizes."""
    return [
        [sphere(radius) for radius in (0.3, 0.4, 0.5)],
        [box(*(rng.uniform(0.25, 0.45) for _ in range(3))) for _ in range(8)],
        [capsule(0.25, 0.4), capsule(0.3, 0.3), capsule(0.2, 0.5)],
        [random_hull(rng) for _ in range(32)],
    ]


def pyramid(_rng: random.Random, scale: float) -> Json:
    """One large island: a square pyramid of 2,870 unit boxes in 20 layers."""
    layers = scaled(20, scale ** (1 / 3))
    pitch = 1 + STACK_GAP
    bodies = [ground(layers + 30)]
    for layer in range(layers):
        side = layers - layer
        for i in range(side):
            for k in range(side):
                x, z = centred(i, side, pitch), centred(k, side, pitch)
                bodies.append(sleepless(box(0.5, 0.5, 0.5), x, layer + 0.5, z))
    bodies[-1]["name"] = "top"
    return {"bodies": bodies}


def walls(_rng: random.Random, scale: float) -> Json:
    """Many small islands: 100 flat pyramids with a base of 10 unit boxes."""
    count, base = scaled(100, scale), 10
    side = math.ceil(math.sqrt(count))
    bodies = [ground(7 * side + 10)]
    for wall in range(count):
        middle, z = centred(wall % side, side, 14), centred(wall // side, side, 4)
        for layer in range(base):
            for i in range(base - layer):
                x = middle + centred(i, base - layer, 1 + STACK_GAP)
                bodies.append(sleepless(box(0.5, 0.5, 0.5), x, layer + 0.5, z))
        bodies[-1]["name"] = f"top{wall}"
    return {"bodies": bodies}


def sphere_pit(rng: random.Random, scale: float) -> Json:
    """A deep pile: 10,000 spheres dropped from a jittered lattice into a walled pit."""
    count, side, pitch = scaled(10_000, scale), scaled(25, scale ** (1 / 3)), 1.1
    inner = side * pitch / 2 + 0.25
    half_height = (count / side**2 * pitch + 6) / 2
    bodies = [ground(inner + 10)]
    for sign, label in ((-1, "low"), (1, "high")):
        offset = sign * (inner + 1)
        bodies.append(static(f"x_{label}", box(1, half_height, inner + 2), offset, half_height, 0))
        bodies.append(static(f"z_{label}", box(inner + 2, half_height, 1), 0, half_height, offset))
    for n in range(count):
        lattice = (
            centred(n % side, side, pitch),
            1 + n // side**2 * pitch,
            centred(n // side % side, side, pitch),
        )
        x, y, z = (value + rng.uniform(-0.04, 0.04) for value in lattice)
        bodies.append(sleepless(sphere(0.5), x, y, z))
    return {"bodies": bodies}


def terrain_mix(rng: random.Random, scale: float) -> Json:
    """Every convex shape against a mesh: 4,000 bodies dropped on a bowl of 20,000 triangles."""
    count, cells = scaled(4_000, scale), max(16, scaled(100, math.sqrt(scale)))

    def height(x: float, z: float) -> float:
        return 0.6 / cells * (x * x + z * z) + 0.3 * math.sin(0.9 * x) * math.cos(0.7 * z)

    mesh = terrain(cells, height)
    kinds = mixed_shapes(rng)
    side, pitch = math.ceil(math.sqrt(count / 5)), 1.8
    bodies = [static("terrain", mesh, 0, 0, 0)]
    for n in range(count):
        x = centred(n % side, side, pitch) + rng.uniform(-0.1, 0.1)
        z = centred(n // side % side, side, pitch) + rng.uniform(-0.1, 0.1)
        y = height(x, z) + 2 + n // side**2 * 2
        shape = rng.choice(rng.choice(kinds))
        bodies.append(sleepless(shape, x, y, z, rotation=random_rotation(rng)))
    return {"bodies": bodies}


def drum(rng: random.Random, scale: float) -> Json:
    """A pile that never settles: 3,000 mixed shapes in a turning drum with four paddles."""
    count, staves, pitch, half_thickness = scaled(3_000, scale), 24, 1.5, 0.5
    radius = max(4.0, 15 * scale ** (1 / 3))
    paddle = radius / 12

    # The shapes start on a lattice that fills the drum's lower part, clear of the paddles.
    reach = radius - 2 * paddle - pitch / 2
    steps = range(-int(reach / pitch), int(reach / pitch) + 1)
    lattice = [(i * pitch, j * pitch) for j in steps for i in steps]
    section = [(x, y) for x, y in lattice if math.hypot(x, y) <= reach and y <= reach / 2]
    slices = math.ceil(count / len(section))
    half_length = slices * pitch / 2 + 0.25

    def around(turns: float, distance: float, shape: Json) -> Json:
        angle = math.tau * turns
        return {
            "shape": shape,
            "position": rounded(distance * math.cos(angle), distance * math.sin(angle), 0),
            "rotation": rounded(0, 0, math.sin(angle / 2), math.cos(angle / 2)),
        }

    outer = radius + 2 * half_thickness
    stave = box(half_thickness, outer * math.tan(math.pi / staves), half_length)
    lid = box(outer, outer, half_thickness)
    parts = [around(n / staves, radius + half_thickness, stave) for n in range(staves)]
    parts += [around(n / 4, radius - paddle, box(paddle, 0.25, half_length)) for n in range(4)]
    for side in (-1, 1):
        parts.append(
            {"shape": lid, "position": rounded(0, 0, side * (half_length + half_thickness))}
        )
    shell = {"type": "compound", "children": parts}
    bodies = [
        sleepless(shell, 0, 0, 0, name="drum", type="kinematic", angular_velocity=[0, 0, 0.4])
    ]

    kinds = mixed_shapes(rng)
    for n in range(count):
        x, y = section[n // slices]
        z = centred(n % slices, slices, pitch)
        x, y, z = (value + rng.uniform(-0.04, 0.04) for value in (x, y, z))
        shape = rng.choice(rng.choice(kinds))
        bodies.append(sleepless(shape, x, y, z, rotation=random_rotation(rng)))
    return {"bodies": bodies}


def chains(rng: random.Random, scale: float) -> Json:
    """Joints: 200 chains of 20 capsules, released level in facing pairs that swing together."""
    count, links, length, height = scaled(200, scale), 20, 0.5, 12
    pairs = math.ceil(count / 2)
    along_x = rounded(0, 0, math.sqrt(0.5), math.sqrt(0.5))
    bodies, joints = [ground(pairs / 2 + 20)], []
    for chain in range(count):
        outward = 1 if chain % 2 else -1
        z = centred(chain // 2, pairs, 1) + rng.uniform(-0.25, 0.25)
        previous = f"anchor{chain}"
        bodies.append(static(previous, sphere(0.05), 2 * outward, height, z))
        for link in range(links):
            name, start = f"link{chain}_{link}", outward * (2 + link * length)
            x = start + outward * length / 2
            bodies.append(sleepless(capsule(0.1, 0.15), x, height, z, name=name, rotation=along_x))
            kind = {"type": "hinge", "axis": [0, 0, 1]} if link % 2 else {"type": "ball"}
            joints.append({**kind, "a": previous, "b": name, "anchor": rounded(start, height, z)})
            previous = name
    return {"bodies": bodies, "joints": joints}


def sleepy_world(rng: random.Random, scale: float) -> Json:
    """The cost of idle bodies: 100,000 boxes fall asleep while 100 spheres roll beside them."""
    count, rollers, speed, radius = scaled(100_000, scale), scaled(100, scale), 2, 0.5
    side = math.ceil(math.sqrt(count))
    bodies = [ground(max(side, rollers) + 100)]
    for n in range(count):
        position = rounded(centred(n % side, side, 2), 0.5, centred(n // side, side, 2))
        bodies.append({"shape": box(0.5, 0.5, 0.5), "position": position})
    for n in range(rollers):
        x, z = side + rng.uniform(5, 10), centred(n, rollers, 2)
        rolling = {"velocity": [speed, 0, 0], "angular_velocity": [0, 0, -speed / radius]}
        bodies.append(sleepless(sphere(radius), x, radius, z, name=f"roller{n}", **rolling))
    return {"bodies": bodies}


def big_mesh(_rng: random.Random, scale: float) -> Json:
    """The cost of loading: one ball on a mesh of a million triangles."""
    cells = scaled(708, math.sqrt(scale))
    mesh = terrain(cells, lambda x, z: math.sin(0.2 * x) * math.cos(0.3 * z))
    return {"bodies": [static("terrain", mesh, 0, 0, 0), sleepless(sphere(0.5), 0, 2, 0)]}


SCENES = [pyramid, walls, sphere_pit, terrain_mix, drum, chains, sleepy_world]
