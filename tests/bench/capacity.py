#!/usr/bin/env python3
"""Measure what rooms and players cost, with bots on encrypted UDP over loopback.

The server has its default settings, and shares the machine with the bots. The exit status is 1 if
a load misses a target. With --targets, the four loads that have one run without prediction and then
with it, and a table for the manual follows. With --simulated, one room of each load runs in one
thread on the simulated network instead, which leaves out sockets and encryption but is steady on a
busy machine.
"""

from __future__ import annotations

import argparse
import contextlib
import json
import math
import os
import random
import re
import secrets
import signal
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
GAMES = ROOT / "server/games"
TICK_RATE = 60
MAX_LATE_SHARE = 0.005
MAX_EMPTY_ROOM_BYTES = 2e6
PREDICTION_COST = 1.5  # The most, as a multiple of the cost without it.

Json = dict[str, Any]


def cubes(snapshot_rate: int) -> Json:
    text = re.sub(r"^//.*", "", (GAMES / "cubes/scene.json").read_text(), flags=re.M)
    scene: Json = json.loads(text)
    return scene | {"rules": "cubes/rules.lua", "snapshots": {"rate": snapshot_rate}}


def slab(position: list[float], half_extents: list[float]) -> Json:
    shape = {"type": "box", "half_extents": half_extents}
    return {"type": "static", "shape": shape, "position": position}


def spread(columns: int, rows: int, y: float, reach: float) -> list[list[float]]:
    return [
        [reach * ((2 * i + 1) / columns - 1), y, reach * ((2 * j + 1) / rows - 1)]
        for i in range(columns)
        for j in range(rows)
    ]


def hall(half: float, balls: tuple[int, int], players: tuple[int, int]) -> Json:
    """Players and balls that bounce for ever, each spread in a grid over a walled floor."""
    draw = random.Random(1).uniform
    bodies = [slab([0, y, 0], [half + 2, 0.5, half + 2]) for y in (-0.5, 12.5)]
    for side in (-half - 1, half + 1):
        bodies += [slab([side, 6, 0], [1, 6, half]), slab([0, 6, side], [half, 6, 1])]
    bodies += [
        {
            "shape": {"type": "sphere", "radius": 0.4},
            "mass": 0.5,
            "position": [x, draw(2, 5), z],
            "velocity": [draw(-4, 4), 0, draw(-4, 4)],
            "angular_velocity": [draw(-4, 4) for _ in range(3)],
            "friction": 0,
            "restitution": 1,
            "can_sleep": False,
        }
        for x, _, z in spread(*balls, 0, half)
    ]
    player = cubes(30)["player"] | {"spawn_points": spread(*players, 0.75, 0.9 * half)}
    return {"bodies": bodies, "player": player, "max_players": players[0] * players[1]}


def field() -> Json:
    """1,000 players, 2,000 bouncing balls and 18,000 sleeping boxes on 600 by 600 m."""
    scene = hall(300, (50, 40), (40, 25))
    box = {"shape": {"type": "box", "half_extents": [0.3, 0.3, 0.3]}, "mass": 2, "asleep": True}
    scene["bodies"] += [box | {"position": place} for place in spread(150, 120, 0.3, 300)]
    return scene | {"interest": {"radius": 50}, "snapshots": {"rate": 30}}


def heap() -> Json:
    """Every player starts within 8 m of the middle of `cubes`."""
    scene = cubes(60)
    layers = [place for level in range(4) for place in spread(8, 8, 1.2 + 1.6 * level, 8)]
    return scene | {"player": scene["player"] | {"spawn_points": layers}}


@dataclass
class Load:
    rooms: int
    players: int  # In each room.
    scene: Callable[[], Json]
    max_tick_ms: float = math.inf  # Of the server's CPU time, for all rooms.
    max_latency_ticks: float = math.inf  # From input to snapshot, at the 99th percentile.
    bot_flags: tuple[str, ...] = ()
    joining_seconds: int = 4  # Until every client is seated, and has all that is in its view.


LOADS = {
    "rooms": Load(16, 8, lambda: cubes(60), 2 * 128 / TICK_RATE, max_latency_ticks=3),
    "cubes": Load(1, 256, lambda: cubes(60), 8),
    "view": Load(1, 128, lambda: hall(200, (100, 100), (16, 8)), 12, joining_seconds=8),
    "thousand": Load(1, 1000, field, 1500 / TICK_RATE),
    "heap": Load(1, 256, heap, bot_flags=("--range=3",)),
    "sprint": Load(1, 1000, field, bot_flags=("--range=250", "--speed=20")),
}


TARGET_LOADS = ["rooms", "cubes", "view", "thousand"]


@dataclass
class Outcome:
    met: bool
    tick_ms: float = math.nan  # Of the server's CPU time, for all rooms.
    is_valid: bool = False  # The server kept its clock and sent every snapshot.
    kilobits: tuple[float, float] = (math.nan, math.nan)  # A second for a player, down and up.


class Server:
    def __init__(self, process: subprocess.Popen[str], environment: dict[str, str]) -> None:
        assert process.stdout
        self.environment = environment
        greeting = process.stdout.readline() + process.stdout.readline()
        self.address, self.url = re.findall(r"(?:udp|http)://\S+", greeting)
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def ask(self, path: str, body: Json | None = None) -> str:
        headers = {"Authorization": "Bearer " + self.environment["FULCRUM_ADMIN_TOKEN"]}
        data = json.dumps(body).encode() if body else None
        with self.opener.open(
            urllib.request.Request(self.url + path, data, headers), None, 60
        ) as r:
            return str(r.read().decode())

    def open_rooms(self, names: range, scene: Json | str) -> None:
        for number in names:
            self.ask("v1/rooms", {"name": f"room-{number}", "scene": scene})

    def metrics(self) -> dict[str, float]:
        lines = (line.split() for line in self.ask("metrics").splitlines())
        return {words[0]: float(words[1]) for words in lines if words[0] != "#"}


@contextlib.contextmanager
def serving(programs: Path) -> Iterator[Server]:
    environment = {k: v for k, v in os.environ.items() if not k.startswith("FULCRUM_")}
    environment |= {f"FULCRUM_{name}": secrets.token_hex(32) for name in ("SECRET", "ADMIN_TOKEN")}
    flags = ["--port=0", "--http-port=0", "--no-default-room", "--log-level=error"]
    command = [str(programs / "fulcrum"), "serve", *flags, f"--games={GAMES}"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Server(process, environment)
        finally:
            process.send_signal(signal.SIGINT)


def idle_timer(seconds: float) -> list[float]:
    """How late a timer that does nothing else wakes, at each tick, in seconds."""
    start, lateness = time.monotonic(), []
    for tick in range(1, round(seconds * TICK_RATE) + 1):
        due = start + tick / TICK_RATE
        time.sleep(max(due - time.monotonic(), 0))
        lateness.append(time.monotonic() - due)
    return lateness


def show(label: str, figure: str, meets_target: bool = True) -> bool:
    print(f"  {label:34}{figure}{'' if meets_target else '  <- MISSES ITS TARGET'}", flush=True)
    return meets_target


def await_joining(server: Server, load: Load) -> dict[str, float]:
    """Counts ticks and not time, since a crowd's arrival may hold the clock up."""
    count, deadline = "fulcrum_tick_seconds_count", time.monotonic() + 60
    end = server.metrics()[count] + load.rooms * load.joining_seconds * TICK_RATE
    while (now := server.metrics())[count] < end and time.monotonic() < deadline:
        time.sleep(0.1)
    return now


def simulate(programs: Path, load: Load, seconds: float, flags: list[str]) -> Outcome:
    scene = load.scene()
    if "rules" in scene:
        scene["rules"] = str(GAMES / scene["rules"])
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(scene, file)
        file.flush()
        command = [str(programs.parent / "tests/bin/bench_crowd"), file.name, *load.bot_flags]
        command += [f"--bots={load.players}", f"--seconds={seconds}"]
        command += [f"--warm-up={load.joining_seconds}"]
        command += [flag if "=" in flag else flag + "=1" for flag in flags]
        return Outcome(subprocess.run(command, check=False).returncode == 0)


def measure(programs: Path, load: Load, seconds: float, flags: list[str]) -> Outcome:
    players = load.rooms * load.players
    with serving(programs) as server:
        server.open_rooms(range(1, load.rooms + 1), load.scene())
        command = [
            *(str(programs / "fulcrum-client"), "--json", "--connect", server.address),
            *("--room=room", f"--rooms={load.rooms}", f"--bots={players}"),
            f"--ticks={round((load.joining_seconds + seconds + 1) * TICK_RATE)}",
            f"--decode-every={max(players // 4, 8)}",
            *load.bot_flags,
            *flags,
        ]
        with subprocess.Popen(command, env=server.environment, stdout=subprocess.PIPE) as bots:
            try:
                before = await_joining(server, load)
                timer = idle_timer(seconds)
                after = server.metrics()
                bots_cpu = sum(map(int, Path(f"/proc/{bots.pid}/stat").read_text().split()[13:15]))
                output = bots.communicate(timeout=seconds + 60)[0]
            finally:
                bots.kill()
    if bots.returncode != 0:
        return Outcome(show("bots", "were cut off", meets_target=False))
    report = json.loads(output)

    def growth(series: str) -> float:
        return after[series] - before[series]

    def kilobits(way: str) -> float:
        return growth(f'fulcrum_{way}_bytes_total{{transport="udp"}}') / 125 / players / seconds

    ticks, dropped = growth("fulcrum_tick_seconds_count"), growth("fulcrum_dropped_ticks_total")
    late = (growth("fulcrum_late_ticks_total") + dropped) / (ticks + dropped)
    timer_late = sum(lateness * TICK_RATE >= 1 for lateness in timer) / len(timer)
    cpu, memory = growth("process_cpu_seconds_total"), after["process_resident_memory_bytes"]
    latency = report["network"]["input_to_snapshot_ms"]["p99"] * TICK_RATE / 1000
    playing = after['fulcrum_players{state="connected"}']
    phases = []
    for phase in ("receive", "rules", "physics", "replicate", "transmit"):
        spent = growth(f'fulcrum_tick_phase_seconds_sum{{phase="{phase}"}}')
        phases.append(f"{phase} {spent / ticks * 1e3:.2f}")
    awake = after['fulcrum_bodies{state="awake"}']
    tick_ms = cpu / ticks * load.rooms * 1e3
    max_tick_ms = load.max_tick_ms * (PREDICTION_COST if "--predict" in flags else 1)
    shed, age = growth("fulcrum_shed_snapshots_total"), report["network"]["view_age_ms"]
    joining = f"{before['fulcrum_dropped_ticks_total']:.0f} ticks"
    met = [
        show("dropped while all joined at once", joining),
        show("players at the end", f"{playing:.0f}", playing == players),
        show("ticks a second in each room", f"{ticks / seconds / load.rooms:.1f}"),
        show("ticks a period late, or dropped", f"{late:.2%}", late < MAX_LATE_SHARE),
        show("  of an idle timer's", f"{timer_late:.2%}, {max(timer) * 1e3:.1f} ms at worst"),
        show("input to snapshot, 99th", f"{latency:.2f} ticks", latency <= load.max_latency_ticks),
        show("snapshots shed", f"{shed / players / seconds:.1f} a second a player", shed == 0),
        show("age of a moving body in view", f"{age['all']:.1f} ms, {age['near']:.1f} if near"),
        show("inputs late", f"{growth('fulcrum_late_inputs_total') / ticks / load.players:.2%}"),
        show("awake in each room at the end", f"{awake / load.rooms:.0f} bodies"),
        show("awake in a bot's view", f"{report['network']['awake_in_view']:.0f} bodies"),
        show("server's CPU", f"{cpu:.1f} s, {cpu / seconds / players * 1e3:.2f} ms/s a player"),
        show("  ms of CPU a tick", f"{tick_ms:.1f}", tick_ms <= max_tick_ms),
        show("  ms in a tick", ", ".join(phases)),
        show("bots' CPU", f"{bots_cpu / os.sysconf('SC_CLK_TCK'):.1f} s"),
        show("server's memory", f"{memory / 1e6:.0f} MB, {memory / players / 1e3:.0f} kB a player"),
        show("a player's kbit/s", f"{kilobits('sent'):.0f} down, {kilobits('received'):.0f} up"),
    ]
    is_valid = playing == players and shed == 0 and dropped == 0
    return Outcome(all(met), tick_ms, is_valid, (kilobits("sent"), kilobits("received")))


def measure_targets(programs: Path, seconds: float, flags: list[str]) -> bool:
    rows, met = [], []
    for name in TARGET_LOADS:
        load, outcomes = LOADS[name], []
        for more in (list[str](), ["--predict"]):
            print(name, *more, flush=True)
            outcomes.append(measure(programs, load, seconds, flags + more))
        plain, predicting = outcomes
        ratio = predicting.tick_ms / plain.tick_ms
        met += [plain.met, predicting.met]
        met += [show("prediction adds", f"{ratio - 1:.0%}", ratio <= PREDICTION_COST)]
        cells = [f"`{name}`", f"{load.max_tick_ms / load.rooms:.2f}"]
        cells += [f"{o.tick_ms / load.rooms:.2f}{'' if o.is_valid else '*'}" for o in outcomes]
        cells += [f"{ratio - 1:.0%}", ", ".join(f"{rate:.0f}" for rate in plain.kilobits)]
        rows.append(" | ".join(cells))
    print("\n| ms of CPU in a room's tick | target | measured | if all predict | more | kbit/s |")
    print("| --- " * 6 + "|", *(f"| {row} |" for row in rows), sep="\n")
    if any("*" in row for row in rows):
        print("* Snapshots were shed, or ticks or players lost, so the whole load would cost more.")
    return all(met)


def measure_idle(programs: Path, seconds: float) -> bool:
    count = 100
    with serving(programs) as server:
        server.open_rooms(range(1), "cubes")
        first = server.metrics()
        server.open_rooms(range(1, count + 1), "cubes")
        full = server.metrics()
        time.sleep(seconds)
        cpu = server.metrics()["process_cpu_seconds_total"] - full["process_cpu_seconds_total"]
    base = first["process_resident_memory_bytes"]
    each = (full["process_resident_memory_bytes"] - base) / count
    met = [
        show("a server with one empty room", f"{base / 1e6:.1f} MB"),
        show("each further one", f"{each / 1e6:.2f} MB", each < MAX_EMPTY_ROOM_BYTES),
        show(f"CPU with {count} of them", f"{cpu / seconds:.2%} of a core", cpu < seconds / 100),
    ]
    return all(met)


def main() -> int:
    names = ["idle", *LOADS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--loads", nargs="+", choices=names, default=names)
    parser.add_argument("--seconds", type=float, default=20, help="for each load")
    parser.add_argument("--predict", action="store_true", help="bots ask for what that needs")
    parser.add_argument("--delay", type=int, default=0, help="ms added to each round trip")
    parser.add_argument("--targets", action="store_true", help="in place of --loads and --predict")
    parser.add_argument("--simulated", action="store_true")
    parser.add_argument("--programs", type=Path, default=ROOT / "build/bin", help="their folder")
    args = parser.parse_args()
    flags = [f"--delay={args.delay}"]
    if args.targets:
        return 0 if measure_targets(args.programs, args.seconds, flags) else 1
    flags += ["--predict"] if args.predict else []
    run = simulate if args.simulated else measure
    met = []
    for name in args.loads:
        print(name, flush=True)
        if name == "idle":
            met.append(measure_idle(args.programs, min(args.seconds, 3)))
        else:
            met.append(run(args.programs, LOADS[name], args.seconds, flags).met)
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
