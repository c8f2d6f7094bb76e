"""A game whose every result is asked for, and the servers that play it."""

# mypy: allow-untyped-defs, allow-untyped-calls, no-check-untyped-defs

import json
import resource

from backend import Backend
from harness import ServerTest

BALL = {"type": "sphere", "radius": 0.5}
SCENE = {
    "gravity": [0, 0, 0],
    "rules": "rules.lua",
    "reconnect_grace": 600,
    "bodies": [{"name": "ball", "shape": BALL, "position": [0, 9, 0]}],
    "player": {"body": {"shape": BALL}},
}
RULES = """
state.goals = 0
function score()
  state.goals = state.goals + 1
  room.set("goals", state.goals)
  room.emit("goal", state.goals)
end
function on_message(_, name)
  if name == "goal" then score() end
  if name == "spree" then room.every(0.02, "score") end
  if name == "spoil" then state.bad = print end
  if name == "mend" then state.bad = nil end
end
"""
ROOM = "/rooms/default"


def goals(events):
    return [event["data"] for event in events if event.get("name") == "goal"]


def types(events):
    return [event["type"] for event in events]


def tell(api, name, room=ROOM, query="", **options):
    return api("POST", f"{room}/messages{query}", {"name": name}, **options)


def poll(api, cursor="", room=ROOM):
    """All that can be read after the cursor."""
    events = []
    while (page := api("GET", f"{room}/events?follow=false&cursor={cursor}"))["events"]:
        events, cursor = events + page["events"], page["cursor"]
    return events


def limit_files(api, size):
    resource.prlimit(api.server.process.pid, resource.RLIMIT_FSIZE, (size, -1))


class ScoringTest(ServerTest):
    def setUp(self):
        super().setUp()
        self.data, self.game = self.folder / "data", self.folder / "scoring"
        self.game.mkdir()
        self.edit(SCENE, RULES)

    def edit(self, scene, rules):
        (self.game / "scene.json").write_text(json.dumps(scene))
        (self.game / "rules.lua").write_text(rules)

    def start(self, *args, stores=True, **variables):
        flags = ("--data", self.data, "--checkpoint-interval", 0) if stores else ()
        return Backend(self, self.game, "--games", self.folder, *flags, *args, **variables)

    def restart(self, api, *args, **options):
        api.server.crash()
        return self.start(*args, **options)
