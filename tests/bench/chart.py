#!/usr/bin/env python3
"""Draw the output of compare.py, read from standard input, as a bar chart in SVG.

Each bar is how many times faster than a peer Fulcrum steps a scene on one thread.
"""

from __future__ import annotations

import math
import sys
from html import escape

COLOURS = ["#2f6fde", "#e08a1e", "#3a9d6b"]
LEFT, WIDTH, TOP, BAR, GAP = 120, 540, 56, 14, 12


def read_ratios(lines: list[str]) -> dict[str, dict[str, float]]:
    """By scene, then by peer. A world that is mostly asleep is judged by its median step."""
    ratios: dict[str, dict[str, float]] = {}
    for words in map(str.split, lines):
        if len(words) > 6 and words[1] == "1" and words[4] == "x":
            scene, peer = words[0], words[2]
            ratios.setdefault(scene, {})[peer] = float(words[5 if scene == "sleepy_world" else 3])
    return ratios


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def bar(x: float, y: float, width: float, colour: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="{BAR - 2}" fill="{colour}"/>'


def draw(ratios: dict[str, dict[str, float]]) -> str:
    peers = list(next(iter(ratios.values())))
    unit = WIDTH / math.ceil(max(max(row.values()) for row in ratios.values()))
    parts = [text(LEFT, 20, "Fulcrum's speed on one thread, in times the speed of:")]
    for i, peer in enumerate(peers):
        parts += [bar(LEFT + 120 * i, 30, 12, COLOURS[i]), text(LEFT + 120 * i + 18, 41, peer)]
    y = TOP
    for scene, row in ratios.items():
        parts.append(text(LEFT - 10, y + BAR * len(peers) / 2 + 3, scene, "end"))
        for i, peer in enumerate(peers):
            length = unit * row[peer]
            parts.append(bar(LEFT, y, length, COLOURS[i]))
            parts.append(text(LEFT + length + 6, y + 11, f"{row[peer]:.1f}"))
            y += BAR
        y += GAP
    parts.append(f'<path d="M{LEFT + unit:.0f} {TOP - 4}V{y - 8}" stroke="#222"/>')
    parts.append(text(LEFT + unit, y + 6, "equal", "middle"))
    size = f'width="{LEFT + WIDTH + 50}" height="{y + 16}"'
    font = 'font-family="sans-serif" font-size="13"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>',
            '<rect width="100%" height="100%" fill="#fff"/>',
            *parts,
            "</svg>",
        ]
    )


def main() -> None:
    ratios = read_ratios(sys.stdin.readlines())
    if not ratios:
        sys.exit("expected the output of compare.py, with a peer on one thread")
    print(draw(ratios))


if __name__ == "__main__":
    main()
