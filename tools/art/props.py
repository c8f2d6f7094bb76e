"""Things to furnish a level with. A model's `scale` fits one to a body of another size."""

from .glb import Glb
from .paints import (
    DARK,
    DARK_GREEN,
    DARK_WOOD,
    FLAME,
    GREEN,
    RED,
    SLATE,
    TEAM,
    TEAM_SHADE,
    WHITE,
    WOOD,
    YELLOW,
)
from .solids import Solid, ball, box, cylinder, join, lathe, prism


def single(*solids: Solid) -> Glb:
    return Glb().add("prop", join(*solids))


def crate() -> Glb:
    """Wooden, for a box of half_extents [0.5, 0.5, 0.5]."""
    post = box(0.14, 1, 0.14, DARK_WOOD).at(0.43, 0, 0.43)
    rails = join(*(box(0.72, 0.14, 0.14, DARK_WOOD).at(0, y, 0.43) for y in (-0.43, 0.43)))
    brace = box(1.05, 0.12, 0.04, DARK_WOOD).turned(z=45).at(z=0.465)
    sides = ((post + rails + brace).turned(y=angle) for angle in range(0, 360, 90))
    return single(box(0.9, 0.92, 0.9, WOOD), *sides)


def barrel() -> Glb:
    """Red, for a cylinder of radius 0.4 and half_height 0.55."""
    hoops = (cylinder(0.41, 0.06, SLATE).at(y=y) for y in (-0.52, -0.18, 0.18, 0.52))
    return single(cylinder(0.39, 1.08, RED), cylinder(0.395, 0.3, YELLOW), *hoops)


def rocket() -> Glb:
    """0.8 m long with its flame, for a sphere of radius 0.15."""
    outline = [(0.05, -0.22), (0.09, -0.16), (0.09, 0.12), (0.06, 0.22), (0, 0.3)]
    fin = prism([(0.08, -0.02), (0.2, -0.16), (0.2, -0.26), (0.08, -0.17)], 0.02, TEAM)
    parts = join(
        lathe(outline, DARK, WHITE, TEAM, TEAM, sides=8),
        lathe([(0, -0.5), (0.07, -0.3), (0.04, -0.22)], FLAME, sides=6),
        *(fin.turned(y=angle) for angle in range(45, 360, 90)),
    )
    return single(parts.turned(x=-90))


def health() -> Glb:
    """A first-aid case, 0.6 m wide."""
    cross = box(0.28, 0.09, 0.27, GREEN) + box(0.09, 0.28, 0.27, GREEN)
    return single(box(0.6, 0.44, 0.25, WHITE, 0.05), cross, box(0.24, 0.06, 0.06, SLATE).at(y=0.24))


def ammunition() -> Glb:
    """A box of rounds, 0.6 m wide."""
    shell = lathe([(0.06, 0), (0.06, 0.2), (0, 0.32)], YELLOW, RED, sides=6)
    case = box(0.6, 0.28, 0.3, DARK_GREEN, 0.03) + box(0.61, 0.06, 0.31, YELLOW)
    return single(case.at(y=-0.12), *(shell.at(x, -0.02) for x in (-0.18, 0, 0.18)))


def beam() -> Glb:
    """Striped in the body's colour, along x, for a box of half_extents [4, 0.3, 0.3]."""
    outline = [(0.18, -4), *((0.32, -3.85 + 0.7 * i) for i in range(12)), (0.18, 4)]
    return single(lathe(outline, WHITE, TEAM).turned(z=90))


def bumper() -> Glb:
    """In the body's colour, for a cylinder of radius 0.6 and half_height 0.75."""
    outline = [(0.6, -0.75), (0.6, -0.55), (0.48, -0.5), (0.62, -0.25), (0.62, 0.05), (0.48, 0.3)]
    outline += [(0.6, 0.35), (0.6, 0.55), (0.35, 0.75)]
    return single(
        lathe(outline, TEAM_SHADE, WHITE, TEAM, YELLOW, TEAM, WHITE, WHITE, TEAM, sides=16)
    )


def hammer() -> Glb:
    """A head of radius 0.8 and 2 m along x, in the body's colour, under a handle 5 m high."""
    outline = [(0.65, -1), (0.8, -0.85), (0.8, -0.55), (0.8, 0.55), (0.8, 0.85), (0.65, 1)]
    head = lathe(outline, YELLOW, WHITE, TEAM, WHITE, YELLOW, sides=14).turned(z=90)
    return single(head, cylinder(0.12, 4.4, WHITE, 8).at(y=2.8), ball(0.25, YELLOW, 8).at(y=5))


def tile() -> Glb:
    """A hexagon in the body's colour, for a cylinder of radius 1 and half_height 0.15."""
    outline = [(0.95, -0.15), (1.08, -0.05), (1.08, 0.08), (1.0, 0.15), (0.85, 0.15), (0, 0.15)]
    return single(lathe(outline, TEAM_SHADE, TEAM_SHADE, WHITE, WHITE, TEAM, sides=6))


def arch() -> Glb:
    """A chequered gate, 10 m wide and 5.5 m high, that stands on its origin."""
    outline = [(0.6, 0), (0.6, 0.3), *((0.35, 0.4 + 0.8 * i) for i in range(7))]
    post = lathe(outline, WHITE, TEAM, sides=10) + ball(0.5, YELLOW).at(y=5.5)
    squares = (
        box(0.6, 0.6, 0.2, (WHITE, DARK)[(x + y) % 2]).at(0.6 * x - 4.5, 4.2 + 0.6 * y)
        for x in range(16)
        for y in range(2)
    )
    return single(post.at(x=5).both_sides(), *squares)


def flag() -> Glb:
    """In the body's colour, 3 m high, standing on its origin."""
    cloth = prism([(0, 2.1), (0, 2.85), (1.2, 2.5)], 0.03, TEAM).turned(y=90)
    foot = lathe([(0.3, 0), (0.25, 0.12), (0.05, 0.2)], SLATE, sides=8)
    return single(
        cylinder(0.04, 2.9, WHITE, 6).at(y=1.45), ball(0.09, YELLOW, 6).at(y=2.94), cloth, foot
    )


def crown() -> Glb:
    """Golden, 0.8 m wide."""
    point = lathe([(0.13, 0), (0, 0.35)], YELLOW, sides=4) + ball(0.06, RED, 6).at(y=0.35)
    band = lathe([(0.36, -0.25), (0.36, -0.17), (0.33, -0.17), (0.4, 0.05)], WHITE, WHITE, YELLOW)
    return single(band, *(point.at(z=0.29).turned(y=angle) for angle in range(0, 360, 60)))
