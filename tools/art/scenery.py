"""What stands round a level. Each has its origin on the ground, unless it floats."""

from .glb import Glb
from .paints import (
    DARK,
    DARK_GREEN,
    DARK_WOOD,
    GREEN,
    LAMP,
    RED,
    SLATE,
    STEEL,
    TEAM,
    TEAM_SHADE,
    WHITE,
    WOOD,
    YELLOW,
)
from .props import single
from .solids import Paint, ball, box, cylinder, join, lathe, loft


def tree() -> Glb:
    """A fir, 5 m high, standing on its origin."""
    tiers = (
        lathe([(1.6 - 0.4 * i, 1 + 1.1 * i), (0, 2.9 + 1.05 * i)], paint, sides=7).turned(y=20 * i)
        for i, paint in enumerate([DARK_GREEN, GREEN, GREEN])
    )
    return single(cylinder(0.25, 1.2, DARK_WOOD, 6).at(y=0.6), *tiers)


def rock() -> Glb:
    """For a sphere of radius 1."""
    lump = ball(1, STEEL, 7).scaled(1.1, 0.9, 0.95).turned(25, 10, 35)
    return single(lump, ball(0.55, STEEL, 5).turned(x=50).at(0.7, -0.35, 0.3))


def cloud() -> Glb:
    """8 m long."""
    puffs = [
        (-2.6, -0.3, 0, 1.3),
        (-0.9, 0.3, 0.3, 1.9),
        (1.1, 0, -0.3, 1.7),
        (2.8, -0.4, 0.2, 1.2),
    ]
    shades = [Paint(colour, "glow") for colour in ("#c5d5ee", "#d8e4f5", "#ecf2fb", "#ffffff")]
    outline = [(0.45, -0.7), (0.9, -0.4), (1, 0), (0.85, 0.5), (0.45, 0.85)]
    puff = lathe(outline, *shades, sides=9)
    return single(*(puff.scaled(r, r, r).turned(y=30 * x).at(x, y, z) for x, y, z, r in puffs))


def palm() -> Glb:
    """6 m high, and leaning a little."""
    outline = [(0.3 - 0.018 * i + 0.03 * (i % 2), 0.7 * i) for i in range(9)]
    trunk = lathe(outline, WOOD, DARK_WOOD, sides=7).bent(
        lambda p: (p[0] + 0.025 * p[1] ** 2, p[1], p[2])
    )
    spine = [(0, 0, 0.08), (0.9, 0.45, 0.42), (1.8, 0.4, 0.5), (2.6, -0.1, 0.32), (3.1, -0.9, 0.02)]
    leaf = loft(
        [
            [(-w, y - 0.3 * w, z), (0, y - 0.06, z), (w, y - 0.3 * w, z), (0, y, z)]
            for z, y, w in spine
        ],
        [DARK_GREEN, GREEN, GREEN, GREEN],
    )
    leaves = (leaf.turned(x=-22 * (i % 2), y=40 * i) for i in range(9))
    nuts = (ball(0.18, DARK_WOOD, 5).at(0, -0.2, 0.25).turned(y=120 * i) for i in range(3))
    return single(trunk, join(*leaves, *nuts).at(0.78, 5.6))


def island() -> Glb:
    """A lawn of radius 5 that floats on a rock, with its origin in the grass."""
    outline = [(0, -6), (1.6, -4.6), (2.6, -2.8), (4.3, -1.6), (4.7, -0.6), (5.1, -0.45), (5, 0)]
    earth = lathe(outline, SLATE, STEEL, DARK_WOOD, WOOD, DARK_GREEN, GREEN, sides=9)
    crag = lathe([(0, -4.2), (1.2, -2.4), (1.5, -1)], STEEL, DARK_WOOD, sides=5).at(x=2.6)
    return single(earth, crag, crag.scaled(1, 0.8, 1).turned(y=140))


def balloon() -> Glb:
    """Striped in the body's colour, 9 m high above its basket."""
    outline = [(0.6, 2), (1.5, 3.2), (2.6, 4.7), (3, 6), (2.8, 7.2), (1.9, 8.4), (0, 9)]
    ropes = (box(0.05, 1.3, 0.05, DARK).at(0.55, 1.4).turned(y=45 + 90 * i) for i in range(4))
    envelope = lathe(outline, TEAM_SHADE, TEAM, WHITE, TEAM, YELLOW, TEAM, sides=14)
    return single(envelope, box(1.1, 0.8, 1.1, WOOD, 0.08).at(y=0.4), *ropes)


def lighthouse() -> Glb:
    """Banded in the body's colour, for a cylinder of radius 1.8 that is 14 m high."""
    tower = lathe([(1.9 - 0.12 * i, 2.2 * i) for i in range(6)], WHITE, TEAM)
    gallery = lathe([(1.3, 10.6), (1.9, 11), (1.9, 11.5)], SLATE, WHITE)
    roof = lathe([(1.4, 12.9), (0, 14)], RED)
    door = box(0.9, 1.7, 0.3, DARK, 0.05).at(0, 0.85, -1.72)
    return single(tower, gallery, cylinder(0.9, 1.5, LAMP, 8).at(y=12.2), roof, door)


def container() -> Glb:
    """In the body's colour, for a box of half_extents [3, 1.3, 1.2] round its origin."""
    ribs = (box(0.22, 2.56, 2.36, TEAM).at(x=0.5 * i) for i in range(-5, 6))
    rails = (box(5.9, 0.16, 0.14, TEAM).at(0, y, z) for y in (-1.21, 1.21) for z in (-1.13, 1.13))
    end = join(
        *(box(0.2, 2.6, 0.2, SLATE).at(2.9, 0, z) for z in (-1.11, 1.11)),
        *(box(0.06, 2.3, 0.06, WHITE).at(2.96, 0, z) for z in (-0.65, -0.2, 0.2, 0.65)),
    )
    return single(box(5.86, 2.48, 2.24, TEAM_SHADE), *ribs, *rails, end.both_sides())
