"""A robot 1.8 m tall, with and without a rifle. A positive turn about x swings a limb forward."""

import math
from collections.abc import Callable

from .glb import Bone, Glb, Pose
from .paints import DARK, EYES, SLATE, STEEL, TEAM, TEAM_SHADE, WHITE, YELLOW
from .solids import Solid, Vector, ball, box, cylinder, join

SIDES = {"left": -1, "right": 1}
Turns = dict[str, Vector]


def skeleton() -> list[Bone]:
    bones = [
        Bone("hips", "", (0, -0.18, 0)),
        Bone("chest", "hips", (0, -0.08, 0)),
        Bone("head", "chest", (0, 0.4, 0)),
    ]
    for side, x in SIDES.items():
        bones += [
            Bone(f"arm_{side}", "chest", (0.33 * x, 0.29, 0)),
            Bone(f"forearm_{side}", f"arm_{side}", (0.33 * x, 0.03, 0)),
            Bone(f"thigh_{side}", "hips", (0.135 * x, -0.22, 0)),
            Bone(f"shin_{side}", f"thigh_{side}", (0.135 * x, -0.54, 0)),
        ]
    return bones


def figure() -> Solid:
    head = join(
        box(0.52, 0.46, 0.48, TEAM, 0.1).at(y=0.66),
        box(0.4, 0.24, 0.1, DARK, 0.04).at(0, 0.65, -0.21),
        box(0.06, 0.1, 0.02, EYES).at(0.09, 0.66, -0.26).both_sides(),
        cylinder(0.1, 0.6, WHITE, 8).turned(z=90).at(y=0.65),
        box(0.1, 0.06, 0.34, WHITE).at(0, 0.87, 0.02),
        cylinder(0.1, 0.1, SLATE, 6).at(y=0.41),
    )
    chest = join(
        box(0.52, 0.46, 0.36, TEAM, 0.07).at(y=0.16),
        box(0.28, 0.2, 0.04, WHITE).at(0, 0.19, -0.18),
        box(0.36, 0.34, 0.16, WHITE, 0.04).at(0, 0.18, 0.23),
        box(0.2, 0.05, 0.02, YELLOW).at(0, 0.24, 0.31),
    )
    limbs = {
        "arm": ball(0.115, WHITE, 8).at(0.33, 0.29) + box(0.12, 0.24, 0.12, SLATE).at(0.33, 0.14),
        "forearm": box(0.16, 0.2, 0.16, TEAM_SHADE, 0.03).at(0.33, -0.05)
        + ball(0.095, WHITE, 6).at(0.33, -0.21),
        "thigh": box(0.17, 0.36, 0.18, SLATE).at(0.135, -0.39),
        "shin": box(0.21, 0.26, 0.22, TEAM_SHADE, 0.04).at(0.135, -0.65)
        + box(0.22, 0.14, 0.34, WHITE, 0.04).at(0.135, -0.83, -0.05),
    }
    return join(
        box(0.44, 0.2, 0.3, DARK, 0.04).at(y=-0.16).on("hips"),
        chest.on("chest"),
        head.on("head"),
        *(
            solid.scaled(x, 1, 1).on(f"{name}_{side}")
            for name, solid in limbs.items()
            for side, x in SIDES.items()
        ),
    )


def rifle() -> Solid:
    """Its origin is at the grip."""
    return join(
        box(0.09, 0.13, 0.5, SLATE, 0.02).at(0, 0.11, -0.13),
        box(0.11, 0.1, 0.26, TEAM, 0.02).at(0, 0.12, -0.42),
        cylinder(0.025, 0.2, DARK, 6).turned(x=90).at(0, 0.12, -0.62),
        cylinder(0.04, 0.07, STEEL, 6).turned(x=90).at(0, 0.12, -0.72),
        box(0.03, 0.03, 0.22, WHITE).at(0, 0.19, -0.17),
        box(0.095, 0.02, 0.16, EYES).at(0, 0.125, -0.14),
        box(0.06, 0.16, 0.08, DARK).turned(x=-15),
        box(0.06, 0.16, 0.1, DARK).turned(x=12).at(0, 0, -0.22),
    )


def limbs(
    arm: float, forearm: float, thigh: float, shin: float, spread: float = 6, only: str = ""
) -> Turns:
    return {
        f"{bone}_{side}": (angle, 0, spread * x if bone == "arm" else 0)
        for side, x in SIDES.items()
        if only in ("", side)
        for bone, angle in {"arm": arm, "forearm": forearm, "thigh": thigh, "shin": shin}.items()
    }


def stride(phase: float, swing: float, elbow: float, squat: float = 0) -> Turns:
    """The knee bends as its leg comes forward, and each arm swings against its leg."""
    turns: Turns = {"chest": (-swing / 5 - squat / 2.5, swing / 5 * math.sin(phase), 0)}
    turns["head"] = (swing / 8 + squat / 3, -swing / 5 * math.sin(phase), 0)
    for side, x in SIDES.items():
        reach, bend = swing * x * math.sin(phase), swing * max(x * math.cos(phase), 0)
        turns |= limbs(-reach, elbow, reach + squat, -1.5 * bend - 1.8 * squat - 6, only=side)
    return turns


def idle(phase: float) -> Pose:
    breath = math.sin(phase)
    return Pose(limbs(2 * breath, 14, 4, -8) | {"head": (2 * breath, 0, 0)}, 0.008 * breath - 0.008)


def jump(phase: float) -> Pose:
    flap = 6 * math.sin(phase)
    leading = limbs(-20, 30, 55, -80, 60 + flap, "left")
    return Pose(leading | limbs(20, 30, -15, -35, 60 - flap, "right"))


def swim(phase: float) -> Pose:
    turns = stride(2 * phase, 18, 0) | {"hips": (-55, 0, 0), "head": (40, 0, 0)}
    for side, x in SIDES.items():
        turns[f"arm_{side}"] = (25, 0, x * (100 + 55 * math.sin(phase)))
    return Pose(turns, 0.3)


def dive(phase: float) -> Pose:
    turns = limbs(170, 5, -5, -20 + 8 * math.sin(phase), -12)
    return Pose(turns | {"hips": (-80, 0, 0), "head": (45, 0, 0)})


def stunned(phase: float) -> Pose:
    sway, nod = math.sin(phase), math.cos(phase)
    turns = limbs(30 * sway, 25, 20 * nod, -35, 70, "left")
    turns |= limbs(-30 * sway, 25, -20 * nod, -35, 70, "right")
    return Pose(turns | {"head": (14 * nod, 0, 14 * sway)})


def cheer(phase: float) -> Pose:
    up = max(math.sin(phase), 0)
    return Pose(limbs(0, 10, 20 * up, -45 * up, 135 + 20 * math.sin(phase)), 0.25 * up)


# Each clip's length in seconds, and its pose at a phase in radians.
CLIPS: dict[str, tuple[float, Callable[[float], Pose]]] = {
    "idle": (2.4, idle),
    "walk": (0.62, lambda at: Pose(stride(at, 38, 45), -0.05 * math.sin(at) ** 2)),
    "run": (0.48, lambda at: Pose(stride(at, 56, 80), 0.04 * math.sin(at) ** 2 - 0.03)),
    "jump": (0.6, jump),
    "crouch": (2, lambda _: Pose(stride(0, 0, 60, 72), -0.34)),
    "crouch_walk": (0.8, lambda at: Pose(stride(at, 18, 60, 66), -0.31)),
    "swim": (1.2, swim),
    "sit": (2, lambda _: Pose(limbs(45, 25, 85, -60, -4))),
    "dive": (0.4, dive),
    "stunned": (0.7, stunned),
    "cheer": (0.6, cheer),
}


def animated(solid: Solid, held: Turns) -> Glb:
    glb = Glb().add_skeleton(skeleton()).add("figure", solid)
    for name, (seconds, pose_at) in CLIPS.items():
        poses = [pose_at(2 * math.pi * i / 8) for i in range(8)]
        kept = held if name not in ("swim", "dive", "stunned", "cheer") else {}
        glb.add_clip(name, seconds, [Pose({**pose.turns, **kept}, pose.lift) for pose in poses])
    return glb


def character() -> Glb:
    """A robot in the body's colour, for a capsule of radius 0.35 and half_height 0.55."""
    return animated(figure(), {})


def soldier() -> Glb:
    """The same with a rifle, which its player sees in the first person."""
    # At rest it points down the forearm, which the clips hold level.
    carried = rifle().turned(x=-90).at(0.33, -0.23).on("forearm_right")
    arms: Turns = {"arm_right": (25, 0, -10), "forearm_right": (68, 0, 0)}
    arms |= {"arm_left": (70, -42, 0), "forearm_left": (18, 0, 12)}
    hand = ball(0.065, WHITE, 8) + box(0.11, 0.11, 0.4, TEAM_SHADE, 0.03).at(0.01, -0.03, 0.24)
    seen = (rifle() + hand).scaled(0.36, 0.36, 0.36).turned(y=3)
    glb = animated(figure() + carried, arms)
    lowered = arms | {"forearm_right": (30, 0, 0), "head": (-20, 0, 0)}
    glb.add_clip("reload", 0.7, [Pose(lowered | {"arm_left": (x, -42, 0)}) for x in (45, 15)])
    return glb.add("rifle", seen, (0.15, -0.16, -0.3), scene="first_person")
