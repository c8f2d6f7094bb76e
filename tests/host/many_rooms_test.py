"""A hundred rooms on one worker, some of them in trouble.

The machine may be busy, so ticks are counted against those of a lone room in a second server.
"""

import json
import unittest

from backend import Backend
from harness import PATIENCE, ServerTest, eventually, too_slow_for_tsan

BALL = {"type": "sphere", "radius": 0.5}
SCENE = {
    "tick_rate": 5,
    "gravity": [0, 0, 0],
    "bodies": [{"shape": BALL, "position": [0, 9, 0], "can_sleep": False}],
    "player": {"body": {"shape": BALL}},
}
ON_TICK = {
    "sound": "state.ticks = (state.ticks or 0) + 1; room.set('ticks', state.ticks)",
    "loops": "while #room.players() > 0 do pcall(function() while true do end end) end",
    "throws": "if #room.players() > 0 then error('out of order') end",
    # Within its quota, and many times what a tick has room for.
    "overloaded": "for i = 1, 90000000 do end",
}
SOUND = [f"sound-{number}" for number in range(97)]


class ManyRooms(ServerTest):
    def open(self, api, name, **settings):
        scene = SCENE | {"rules": name.split("-")[0] + ".lua"} | settings
        api("POST", "/rooms", {"name": name, "scene": scene})

    @too_slow_for_tsan
    def test_rooms_in_trouble_harm_no_other(self):
        for name, source in ON_TICK.items():
            (self.folder / f"{name}.lua").write_text(f"function on_tick()\n{source}\nend")
        api, control = (Backend(self, "--games", self.folder, "--threads", 1) for _ in range(2))
        api("DELETE", "/rooms/default")
        self.open(control, "sound")
        for name in (*SOUND, "loops", "throws"):
            self.open(api, name)
        self.open(api, "overloaded", tick_rate=60, quotas={"instructions": 100_000_000})

        def ticks():
            return {room["name"]: room["tick"] for room in api("GET", "/rooms")["rooms"]}

        # The control's span lies within the others', so a slow request cannot count against them.
        before = ticks()
        control_before = control("GET", "/rooms/sound")["tick"]
        self.assertEqual(len(before), 100)
        players = {
            name: api.play(name, "--impulse", "2,0,0", "--ticks", 25, transport=transport)
            for name, transport in zip(("loops", "throws", *SOUND), ("udp", "tcp") * 50)
        }
        for name, player in players.items():
            output, errors = player.communicate(timeout=4 * PATIENCE)
            self.assertEqual(player.returncode, 0, (name, errors))
            view = json.loads(output)
            own = next(body for body in view["bodies"] if body["id"] == view["own_body"])
            self.assertAlmostEqual(own["velocity"][0], 2, places=3, msg=name)
        expected = control("GET", "/rooms/sound")["tick"] - control_before
        after = ticks()

        kept = min(after[name] - before[name] for name in SOUND)
        print(f"the control ran {expected} ticks, and the slowest sound room {kept}")
        if not api.server.is_sanitized():  # One worker is then too slow for a hundred rooms.
            self.assertGreaterEqual(kept, 0.9 * expected - 2, api.server.log()[-2000:])
        for name in SOUND:
            room = api("GET", f"/rooms/{name}")
            self.assertEqual(room["properties"], {"ticks": room["tick"]})
        eventually(lambda: api("GET", "/rooms/overloaded")["dropped_ticks"])
        eventually(lambda: api("GET", "/rooms/overloaded")["speed"] < 0.9)
        for name, cause in (("loops", "instructions"), ("throws", "out of order")):
            error = next(e["error"] for e in api.follow(name) if e["type"] == "rules_error")
            self.assertRegex(error, rf"{name}\.lua:2: .*{cause}")

    def test_bots_share_out_rooms_and_time_their_input(self):
        api = Backend(self)
        for name in ("r-1", "r-2"):
            api(
                "POST",
                "/rooms",
                {"name": name, "scene": SCENE | {"tick_rate": 60}, "max_players": 2},
            )
        bots = api.play("r", "--bots", 4, "--rooms", 2, "--delay", 100, "--ticks", 60)
        output, errors = bots.communicate(timeout=PATIENCE)
        self.assertEqual(bots.returncode, 0, errors)
        network = json.loads(output)["network"]
        latency = network["input_to_snapshot_ms"]
        self.assertTrue(100 < latency["p50"] <= latency["p99"], latency)
        self.assertIn(network["awake_in_view"], (1, 2, 3))


if __name__ == "__main__":
    unittest.main()
