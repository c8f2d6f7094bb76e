"""Solids as flat-shaded faces. Lengths are in metres and angles in degrees."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import permutations, product

Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]


@dataclass(frozen=True)
class Paint:
    colour: str  # sRGB, as in "#ff8800"
    material: str = "plain"  # Or "team", which the body's colour multiplies; or "glow".


@dataclass(frozen=True)
class Face:
    corners: tuple[Vector, ...]  # Convex, and anticlockwise from outside.
    paint: Paint
    bone: str = ""


def add(a: Vector, b: Vector) -> Vector:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


def subtract(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def normal_of(corners: Sequence[Vector]) -> Vector:
    """By Newell's method, which also suits a face that is slightly bent. Zero if it has no area."""
    total: Vector = (0, 0, 0)
    for a, b in zip(corners, [*corners[1:], corners[0]]):
        total = add(total, cross(a, b))
    size = math.hypot(*total)
    return (total[0] / size, total[1] / size, total[2] / size) if size > 1e-9 else (0, 0, 0)


def quaternion(x: float = 0, y: float = 0, z: float = 0) -> Quaternion:
    """Turns about x, then about y, then about z."""
    (sx, cx), (sy, cy), (sz, cz) = (
        (math.sin(half), math.cos(half)) for half in (math.radians(a / 2) for a in (x, y, z))
    )
    return (
        sx * cy * cz - cx * sy * sz,
        cx * sy * cz + sx * cy * sz,
        cx * cy * sz - sx * sy * cz,
        cx * cy * cz + sx * sy * sz,
    )


@dataclass(frozen=True)
class Solid:
    faces: tuple[Face, ...] = ()

    def __add__(self, other: Solid) -> Solid:
        return Solid(self.faces + other.faces)

    def bent(self, move: Callable[[Vector], Vector]) -> Solid:
        return Solid(tuple(replace(f, corners=tuple(map(move, f.corners))) for f in self.faces))

    def at(self, x: float = 0, y: float = 0, z: float = 0) -> Solid:
        return self.bent(lambda p: add(p, (x, y, z)))

    def scaled(self, x: float, y: float, z: float) -> Solid:
        solid = self.bent(lambda p: (p[0] * x, p[1] * y, p[2] * z))
        if x * y * z > 0:
            return solid
        return Solid(tuple(replace(f, corners=f.corners[::-1]) for f in solid.faces))

    def turned(self, x: float = 0, y: float = 0, z: float = 0) -> Solid:
        qx, qy, qz, w = quaternion(x, y, z)

        def turn(p: Vector) -> Vector:
            t = cross((2 * qx, 2 * qy, 2 * qz), p)
            return add(add(p, (w * t[0], w * t[1], w * t[2])), cross((qx, qy, qz), t))

        return self.bent(turn)

    def both_sides(self) -> Solid:
        """With its mirror image in x."""
        return self + self.scaled(-1, 1, 1)

    def on(self, bone: str) -> Solid:
        return Solid(tuple(replace(face, bone=bone) for face in self.faces))


def join(*solids: Solid) -> Solid:
    return sum(solids, Solid())


def box(x: float, y: float, z: float, paint: Paint, bevel: float = 0) -> Solid:
    """Of that whole size, round the origin."""
    half = (x / 2, y / 2, z / 2)

    def corner(signs: Sequence[int], axis: int) -> Vector:
        """Each corner of the box is cut into three points, one on each side that meets there."""
        a, b, c = (signs[i] * (half[i] - (0 if i == axis else bevel)) for i in range(3))
        return a, b, c

    def signs(axes: Sequence[int], values: Sequence[int]) -> list[int]:
        return [values[axes.index(i)] for i in range(3)]

    loops = [[corner(s, axis) for axis in range(3)] for s in product((-1, 1), repeat=3)]
    for axes in (each for each in permutations(range(3)) if each[1] < each[2]):
        first, second, third = axes
        square = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
        loops += [[corner(signs(axes, (s, *uv)), first) for uv in square] for s in (-1, 1)]
        edge = [(-1, second), (1, second), (1, third), (-1, third)]
        loops += [[corner(signs(axes, (s, *uv)), side) for s, side in edge] for uv in square]

    def outward(loop: list[Vector]) -> tuple[Vector, ...]:
        facing = sum(n * p for n, p in zip(normal_of(loop), loop[0]))
        return tuple(loop if facing > 0 else loop[::-1])

    return Solid(tuple(Face(outward(loop), paint) for loop in loops if any(normal_of(loop))))


def loft(rings: Sequence[Sequence[Vector]], paints: Sequence[Paint]) -> Solid:
    """Joins rings, each anticlockwise as seen from the next, and closes the ends. The bands between
    them take the paints in turn."""
    faces = [Face(tuple(rings[0][::-1]), paints[0])]
    for band, (low, high) in enumerate(zip(rings, rings[1:])):
        for i in range(len(low)):
            corners = dict.fromkeys((low[i - 1], low[i], high[i], high[i - 1]))
            faces.append(Face(tuple(corners), paints[band % len(paints)]))
    faces.append(Face(tuple(rings[-1]), faces[-1].paint))
    return Solid(tuple(face for face in faces if any(normal_of(face.corners))))


def lathe(outline: Sequence[tuple[float, float]], *paints: Paint, sides: int = 12) -> Solid:
    """Turns an outline of radii and heights, from the bottom up, about the y axis."""
    angles = [2 * math.pi * (i + 0.5) / sides for i in range(sides)]
    return loft(
        [[(r * math.sin(a), y, r * math.cos(a)) for a in angles] for r, y in outline], paints
    )


def cylinder(radius: float, height: float, paint: Paint, sides: int = 12) -> Solid:
    return lathe([(radius, -height / 2), (radius, height / 2)], paint, sides=sides)


def ball(radius: float, paint: Paint, sides: int = 10) -> Solid:
    bands = (sides + 1) // 2
    angles = [math.pi * i / bands for i in range(1, bands)]
    middle = [(radius * math.sin(a), -radius * math.cos(a)) for a in angles]
    return lathe([(0, -radius), *middle, (0, radius)], paint, sides=sides)


def prism(outline: Sequence[tuple[float, float]], width: float, paint: Paint) -> Solid:
    """A convex side view, of z and y, made `width` wide in x."""
    ring: list[Vector] = [(-width / 2, y, z) for z, y in outline]
    ring = ring if normal_of(ring)[0] > 0 else ring[::-1]
    return loft([ring, [(width / 2, y, z) for _, y, z in ring]], [paint])
