"""A car and a boat, each open at the top so that its riders show."""

from .glb import Glb
from .paints import DARK, GLASS, LAMP, SLATE, STEEL, TAIL_LAMP, TEAM, TEAM_SHADE, WHITE, WOOD
from .solids import Solid, Vector, box, cylinder, join, lathe, loft, prism


def seat() -> Solid:
    return box(0.6, 0.12, 0.55, SLATE, 0.04) + box(0.6, 0.65, 0.14, SLATE, 0.04).at(0, 0.3, 0.38)


def wheel() -> Solid:
    tread = [(0.24, -0.17), (0.35, -0.17), (0.4, -0.1), (0.4, 0.1), (0.35, 0.17), (0.24, 0.17)]
    spokes = box(0.46, 0.38, 0.09, WHITE) + box(0.09, 0.38, 0.46, WHITE)
    return (lathe(tread, DARK) + cylinder(0.25, 0.35, STEEL) + spokes).turned(z=90)


def car() -> Glb:
    """A buggy in the body's colour, for a box of half_extents [0.9, 0.3, 1.8]."""
    bonnet = [(-1.8, -0.2), (-1.8, 0.08), (-1.55, 0.22), (-0.6, 0.34), (-0.6, -0.3), (-1.6, -0.3)]
    boot = [(0.85, -0.3), (0.85, 0.38), (1.6, 0.34), (1.8, 0.15), (1.8, -0.3)]
    stripe = [(-1.56, 0.2), (-1.56, 0.23), (-0.61, 0.35), (-0.61, 0.3)]
    half = join(
        box(0.14, 0.52, 1.5, TEAM_SHADE, 0.04).at(0.82, -0.04, 0.12),
        *(box(0.42, 0.1, 0.95, TEAM_SHADE, 0.04).at(0.9, 0.16, z) for z in (-1.3, 1.3)),
        box(0.3, 0.14, 0.05, LAMP).at(0.5, -0.03, -1.8),
        box(0.3, 0.12, 0.05, TAIL_LAMP).at(0.52, 0.02, 1.8),
        cylinder(0.05, 0.9, STEEL, 6).at(0.72, 0.7, 0.9),
        box(0.06, 0.3, 0.2, DARK).at(0.55, 0.46, 1.6),
        seat().at(0.4, -0.14, 0.2),
    )
    shell = join(
        prism(bonnet, 1.56, TEAM),
        prism(boot, 1.56, TEAM),
        prism(stripe, 0.36, WHITE),
        box(1.6, 0.12, 3.3, DARK).at(y=-0.26),
        *(box(1.7, 0.16, 0.16, STEEL, 0.04).at(0, -0.22, z) for z in (-1.8, 1.8)),
        box(1.4, 0.34, 0.04, GLASS).turned(x=28).at(0, 0.48, -0.58),
        cylinder(0.05, 1.54, STEEL, 6).turned(z=90).at(0, 1.13, 0.9),
        box(1.7, 0.06, 0.4, WHITE, 0.02).turned(x=-8).at(0, 0.63, 1.64),
        half.both_sides(),
    )
    glb = Glb().add("shell", shell)
    for index, (x, z) in enumerate([(-0.85, -1.3), (0.85, -1.3), (-0.85, 1.3), (0.85, 1.3)]):
        glb.add(f"wheel_{index}", wheel(), (x, -0.35, z))
    return glb


def boat() -> Glb:
    """A launch in the body's colour, for a box of half_extents [1, 0.35, 2.2]."""

    def waterline(y: float, width: float, bow: float, stern: float = 2.2) -> list[Vector]:
        side = [(0.9 * width, stern), (width, 0), (0.72 * width, 0.62 * bow)]
        outline = [*side, (0, bow), *((-x, z) for x, z in side[::-1])]
        return [(x, y, z) for x, z in outline]

    rings = [
        waterline(-0.38, 0.55, -1.5),
        waterline(-0.05, 0.92, -2.05),
        waterline(0.28, 1.02, -2.35),
        waterline(0.38, 1.06, -2.42, 2.25),
        waterline(0.38, 0.88, -2.05, 2.05),
        waterline(0.3, 0.86, -2.0, 2.03),
    ]
    parts = join(
        loft(rings, [WHITE, TEAM, WHITE, WHITE, WOOD]),
        prism([(-1.35, 0.3), (-0.75, 0.62), (-0.45, 0.62), (-0.45, 0.3)], 1.2, TEAM),
        box(1.2, 0.34, 0.04, GLASS).turned(x=28).at(0, 0.76, -0.55),
        seat().at(0.4, 0.36, 0.4).both_sides(),
        box(0.45, 0.45, 0.55, DARK, 0.08).at(0, 0.6, 2.25),
        box(0.47, 0.08, 0.4, TEAM_SHADE).at(0, 0.62, 2.25),
        box(0.12, 0.9, 0.22, STEEL).at(0, -0.05, 2.38),
    )
    return Glb().add("boat", parts)
