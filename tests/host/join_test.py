"""`POST /v1/join`, for a backend and for guests."""

# mypy: allow-untyped-defs, allow-untyped-calls, no-check-untyped-defs

import collections
import http.client
import json
import re
import time
import unittest
from concurrent.futures import ThreadPoolExecutor

from backend import TOKEN, Backend
from harness import PATIENCE, SECRET, Server, ServerTest, decode, eventually, fetch, sign

SEATS = 3
SCENE = {
    "rules": "rules.lua",
    "gravity": [0, 0, 0],
    "max_players": SEATS,
    "player": {"body": {"shape": {"type": "sphere", "radius": 0.5}}},
}
RULES = """
function on_start()
  for _ = 1, room.params.bots or 0 do room.add_bot {} end
  assert(not room.params.broken, "a private detail")
  if room.params.locked then room.lock() end
end
function on_join(player)
  player:set("seen", { claims = player.claims, params = room.params })
end
function on_message(_, name) room[name]() end
"""


class JoinTest(ServerTest):
    def setUp(self):
        super().setUp()
        self.games = self.folder / "games"
        self.add_game("duel", RULES)

    def add_game(self, name, rules):
        (self.games / name).mkdir(parents=True)
        (self.games / name / "scene.json").write_text(json.dumps(SCENE))
        (self.games / name / "rules.lua").write_text(rules)

    def refusal(self, server, token="", **fields):
        """Joins. Gives the code with which the room turns the client away, or None."""
        client = self.tcp(server)
        self.assertIn("resume_key", client.join(token, **fields))
        while (message := decode(client.receive()))[0] not in ("Welcome", "Close"):
            pass
        return message[1].get("code")


class ForBackend(JoinTest):
    def start(self, *args, secret=SECRET):
        variables = {"FULCRUM_SECRET": secret} if secret else {}
        self.api = Backend(self, "--games", self.games, "--no-default-room", *args, **variables)

    def ask(self, sub, fails=None, **keys):
        return self.api("POST", "/join", {"game": "duel", "sub": sub} | keys, fails=fails)

    def enter(self, token="", **fields):
        return self.refusal(self.api.server, token, **fields)

    def test_concurrent_calls_fill_each_room_and_overfill_none(self):
        self.start()

        def take_seat(number):
            seat = self.ask(f"player {number}", params={"mode": number % 2}, hold=600)
            # Some come while others still ask.
            self.assertIsNone(self.enter(seat["token"]) if number % 5 == 0 else None)
            return number % 2, seat["room"]

        with ThreadPoolExecutor(24) as pool:
            counts = collections.Counter(pool.map(take_seat, range(20 * SEATS)))
        self.assertEqual(list(counts.values()), [SEATS] * 20)
        rooms = self.api("GET", "/rooms")["rooms"]
        self.assertEqual({(room["params"]["mode"], room["name"]) for room in rooms}, set(counts))

    def test_one_who_asks_again_gets_the_same_seat(self):
        self.start()
        with ThreadPoolExecutor(8) as pool:
            seats = list(pool.map(self.ask, ["ada", "bo", "cy"] * 4))
        self.assertEqual(len({seat["room"] for seat in seats}), 1)
        self.assertIsNone(self.enter(seats[0]["token"]))
        self.api("POST", f"/rooms/{seats[0]['room']}/messages", {"name": "lock"})
        self.assertEqual(self.ask("ada")["room"], seats[0]["room"])
        self.assertNotEqual(self.ask("bo")["room"], seats[0]["room"])

    def test_a_held_seat_is_no_one_elses_until_its_time_is_up(self):
        self.start()
        seats = [self.ask(sub, hold=600) for sub in ("ada", "bo", "cy")]
        room = seats[0]["room"]
        self.assertEqual(self.enter(sign(sub="stranger", room=room)), "RoomFull")
        self.assertIsNone(self.enter(sign(sub="watcher", room=room, role="spectator")))
        self.assertIsNone(self.enter(seats[0]["token"]))
        self.ask("cy", hold=0.1)
        eventually(lambda: self.enter(sign(sub="stranger", room=room)) is None)
        self.assertIsNone(self.enter(seats[1]["token"]))
        self.assertEqual(self.enter(seats[2]["token"]), "RoomFull")

    def test_a_room_waits_for_those_it_expects_and_then_closes(self):
        self.start()
        asked = time.monotonic()
        room = self.ask("ada", hold=1, close_when_empty=0.1, params={"bots": 1})["room"]
        self.assertEqual(list(self.api.follow(room))[-1]["reason"], "the room was empty")
        self.assertGreaterEqual(time.monotonic() - asked, 1)

    def test_bots_give_way(self):
        self.start()
        seats = [self.ask(sub, params={"bots": SEATS}) for sub in ("ada", "bo")]
        self.assertEqual([self.enter(seat["token"]) for seat in seats], [None, None])
        room = self.api("GET", f"/rooms/{seats[1]['room']}")
        self.assertEqual((room["players"], room["bots"]), (2, 1))
        players = self.api("GET", f"/rooms/{room['name']}/players")["players"]
        self.assertEqual([player.get("bot") for player in players], [True, None, None])

    def test_the_rules_see_params_and_claims_and_the_room_is_found_after_a_crash(self):
        self.start("--data", self.folder / "data")
        params, claims = {"map": {"b": 1, "a": "é"}, "laps": 3}, {"rank": 7}
        seat = self.ask("ada", params=params, claims=claims, name="Ada")
        self.assertIsNone(self.enter(seat["token"]))
        (player,) = self.api("GET", f"/rooms/{seat['room']}/players")["players"]
        player = self.api("GET", f"/rooms/{seat['room']}/players/{player['id']}")
        self.assertEqual(player["properties"]["seen"], {"claims": claims, "params": params})
        self.assertEqual(player["name"], "Ada")
        self.api("POST", f"/rooms/{seat['room']}/checkpoint")
        self.api.server.crash()

        self.start("--data", self.folder / "data")
        reordered = {"laps": 3.0, "map": {"a": "é", "b": 1}}
        rooms = [self.ask(sub, params=reordered)["room"] for sub in ("bo", "cy", "di")]
        self.assertEqual([room == seat["room"] for room in rooms], [True, True, False])

    def test_a_refusal_names_its_cause_and_leaves_no_room(self):
        self.start("--max-rooms", 1)
        for keys, status, cause in [
            ({"game": "dual"}, 400, "game: dual"),
            ({"game": "../games/duel/../../x"}, 400, ""),
            ({"sub": ""}, 400, "sub"),
            ({"sub": 7}, 400, "sub"),
            ({"params": [1]}, 400, "params"),
            ({"params": {"x": "x" * 5000}}, 400, "4096"),
            ({"params": {"broken": True}}, 400, "rules.lua:4"),
            ({"params": {"locked": True}}, 409, "no seat to give"),
            ({"claims": {"role": "debugger"}}, 400, "role"),
            ({"claims": {"x": "x" * 800}}, 400, "too large"),
            ({"hold": 0}, 400, "hold"),
            ({"parms": {}}, 400, 'did you mean "params"'),
        ]:
            with self.subTest(keys):
                request = {"game": "duel", "sub": "ada"} | keys
                self.assertIn(cause, self.api("POST", "/join", request, fails=status))
                self.assertEqual(self.api("GET", "/rooms")["rooms"], [])
        self.ask("ada")
        self.assertIn("--max-rooms", self.ask("bo", params={"other": 1}, fails=503))

    def test_with_no_secret_there_is_no_token(self):
        self.start(secret=None)
        seats = [self.ask(sub) for sub in ("ada", "bo", "cy")]
        self.assertNotIn("token", seats[0])
        for seat in seats:
            self.assertIsNone(self.enter(room=seat["room"]))
        self.assertNotEqual(self.ask("di")["room"], seats[0]["room"])
        self.assertIn("no secret", self.ask("ed", claims={"rank": 1}, fails=409))


class ForGuests(JoinTest):
    def ask(self, port, body, headers=None, method="POST"):
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE)
        self.addCleanup(connection.close)
        connection.request(method, "/v1/join", body and json.dumps(body), headers or {})
        self.response = connection.getresponse()
        return self.response.status, json.loads(self.response.read() or "null")

    def listed(self, server):
        games = json.loads(fetch(server.http_port, "/games").text)["games"]
        return {game["name"]: game["players"] for game in games}

    def test_the_served_game_fills_the_default_room_first(self):
        server = Server(self, self.games / "duel")
        rooms = []
        for _ in range(SEATS + 1):
            rooms.append(self.ask(server.http_port, {"game": "duel"})[1]["room"])
            self.assertIsNone(self.refusal(server, room=rooms[-1]))
        self.assertEqual([room == "default" for room in rooms], [True] * SEATS + [False])
        eventually(lambda: self.listed(server) == {"duel": SEATS + 1})

    def test_a_server_with_no_game_of_its_own_lists_the_bundled_ones(self):
        server = Server(self)
        self.assertIn("football", self.listed(server))
        first, again = (self.ask(server.http_port, {"game": "door", "sub": "a"}) for _ in range(2))
        self.assertEqual((first[0], first), (200, again))

    def test_a_guest_gets_only_what_is_listed_and_sets_nothing(self):
        self.add_game("faulty", "error('a private detail')")
        (self.games / "draft.json").write_text(json.dumps({}))
        server = Server(self, self.games / "duel", "--games", self.games, FULCRUM_ADMIN_TOKEN=TOKEN)
        self.assertEqual(list(self.listed(server)), ["duel", "faulty"])
        for body, status in [
            ({"game": "draft"}, 404),
            ({"game": "football"}, 404),
            ({"game": "duel/scene.json"}, 404),
            ({"game": "faulty"}, 503),
            ({"game": "duel", "params": {"bots": 1}}, 403),
            ({"game": "duel", "hold": 600}, 403),
            ([], 400),
        ]:
            with self.subTest(body):
                answer = self.ask(server.http_port, body)
                self.assertEqual(answer[0], status)
                self.assertNotIn("private", answer[1]["error"])
        server.logs("a private detail")
        wrong = {"Authorization": "Bearer wrong"}
        self.assertEqual(self.ask(server.http_port, {"game": "duel"}, wrong)[0], 401)

    def test_only_an_allowed_page_may_ask_and_not_without_end(self):
        server = Server(self, self.games / "duel", "--allow-origin", "https://ours.example")
        ours, theirs = ({"Origin": f"https://{name}.example"} for name in ("ours", "theirs"))
        self.assertEqual(self.ask(server.http_port, {"game": "duel"}, theirs)[0], 403)
        self.assertEqual(self.ask(server.http_port, None, ours, "OPTIONS")[0], 204)
        self.assertEqual(self.response.getheader("Access-Control-Allow-Origin"), ours["Origin"])
        statuses = [self.ask(server.http_port, {"game": "duel"}, ours)[0] for _ in range(80)]
        self.assertEqual((statuses[:32], set(statuses)), ([200] * 32, {200, 429}))

    def test_a_server_with_a_secret_seats_no_guest(self):
        server = Server(self, FULCRUM_SECRET=SECRET, FULCRUM_ADMIN_TOKEN=TOKEN)
        self.assertEqual(self.ask(server.http_port, {"game": "cubes", "sub": "ada"})[0], 401)
        self.assertEqual(fetch(server.http_port, "/games").status, 404)

    def test_guests_stay_on_the_players_port(self):
        server = Server(self, "--admin-port", 0, FULCRUM_ADMIN_TOKEN=TOKEN)
        admin_port = int(re.search(r":(\d+)/", server.process.stdout.readline())[1])
        request, token = {"game": "door", "sub": "ada"}, {"Authorization": f"Bearer {TOKEN}"}
        self.assertEqual(self.ask(server.http_port, request)[0], 200)
        self.assertEqual(self.ask(admin_port, request)[0], 401)
        self.assertEqual(self.ask(admin_port, request | {"hold": 1}, token)[0], 200)
        self.assertEqual(self.ask(server.http_port, request | {"hold": 1}, token)[0], 403)


if __name__ == "__main__":
    unittest.main()
