"""The log can be parsed and trusted, and holds nothing up."""

import datetime
import fcntl
import json
import os
import re
import subprocess
import unittest

from backend import TOKEN, Backend
from harness import (
    PATIENCE,
    PROGRAM,
    SECRET,
    ServerTest,
    environment,
    eventually,
    metrics,
    run,
    sign,
)

FORGERY = 'x"}\n{"level":"error","message":"forged\u2028\x1b[2K'


class LogTest(ServerTest):
    def start(self, rules, *args, **variables):
        (self.folder / "rules.lua").write_text(rules)
        api = Backend(self, "--games", self.folder, *args, **variables)
        api("POST", "/rooms", {"name": "r", "scene": {"rules": "rules.lua"}, "paused": True})
        return api

    def test_neither_a_secret_nor_a_forged_line_gets_in(self):
        token = sign(room="r")
        for form in ("text", "json"):
            api = self.start(
                "function on_message(_, name, data) print(data) end",
                *("--log-format", form, "--log-level", "debug"),
                FULCRUM_SECRET=SECRET,
                TZ="XYZ-9",
            )
            self.assertIn("subject", self.tcp(api.server).join(token))
            self.tcp(api.server).join(sign(room=SECRET))
            self.websocket(api.server, {"Origin": token})
            api("GET", "/rooms", headers={"Authorization": f"Bearer {SECRET}"}, fails=401)
            for text in (token, TOKEN, "-" * 1980 + SECRET, FORGERY, "the end"):
                api("POST", "/rooms/r/messages", {"name": "say", "data": text})
            api.server.logs("the end")

            log = api.server.log()
            for secret in (token.split(".")[2][:12], TOKEN, SECRET[:12]):
                self.assertNotIn(secret, log)
            self.assertIn(token.split(".")[1], log)
            if form == "text":
                for line in log.splitlines():
                    self.assertRegex(line, r"^\d{4}-\d\d-\d\d [^\x1b]*$")
                continue
            lines = [json.loads(line) for line in log.splitlines()]
            last = lines[-1]
            self.assertEqual((last["level"], last["room"]), ("info", "r"))
            self.assertIn(
                re.sub("[\n\u2028\x1b]+", "", FORGERY), lines[-2]["message"].replace("?", "")
            )
            age = datetime.datetime.now(datetime.UTC) - datetime.datetime.fromisoformat(
                last["time"]
            )
            self.assertLess(abs(age.total_seconds()), 600)

    def test_a_bad_setting_is_json_too(self):
        result = run("serve", "chess", "--log-format", "json", "--log-level", "off")
        self.assertEqual((result.returncode, result.stdout), (2, ""))
        self.assertIn("chess", json.loads(result.stderr)["message"])

    def test_repeats_and_floods_are_cut_short_and_counted(self):
        for text, most in (("'again'", 20), ("'again', math.random()", 300)):
            api = self.start(
                f"function on_tick() print({text}) end function on_message() print('end') end"
            )
            api("POST", "/rooms/r/step", {"ticks": 3000})

            def log_with_the_end(api=api):
                api("POST", "/rooms/r/messages", {"name": "end"})
                return "r: end" in (log := api.server.log()) and log

            log = eventually(log_with_the_end)
            left_out = sum(map(int, re.findall(r"(\d+) such lines left out", log)))
            self.assertIn(log.count("again"), range(1, most))
            self.assertGreaterEqual(log.count("again") + left_out, 3000)

    def test_a_log_that_no_one_reads_stops_neither_ticks_nor_the_exit(self):
        (self.folder / "rules.lua").write_text("function on_tick() print(math.random()) end")
        unread, log = os.pipe()
        self.addCleanup(os.close, unread)
        os.write(log, bytes(fcntl.fcntl(log, fcntl.F_GETPIPE_SZ)))
        server = subprocess.Popen(
            [PROGRAM, "serve", "--port=0", "--http-port=0", "--games", self.folder],
            env=environment(FULCRUM_ADMIN_TOKEN=TOKEN),
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
        )
        os.close(log)
        self.enterContext(server)
        self.addCleanup(server.kill)
        server.stdout.readline()
        api = Backend.at(self, int(re.search(r":(\d+)/", server.stdout.readline())[1]))
        for room in range(25):
            api(
                "POST",
                "/rooms",
                {"name": f"r{room}", "scene": {"rules": "rules.lua"}, "paused": True},
            )
            self.assertEqual(api("POST", f"/rooms/r{room}/step", {"ticks": 100})["tick"], 100)
        self.assertGreater(metrics(api.port)["fulcrum_dropped_log_lines_total"], 0)
        server.terminate()
        self.assertEqual(server.wait(PATIENCE), 0)


if __name__ == "__main__":
    unittest.main()
