"""`room.find_path`, held to a search of a grid, and to a character that walks the way."""

import itertools
import math
import random
import unittest

from game_folder import SCENE, GameFolderTest, box

RULES = """
function on_message(_, _, ends)
  state.bot = state.bot or room.add_bot {}
  state.bot:respawn(ends[1])
  state.goal = ends[2]
end
function on_tick()
  if not state.bot or room.tick % 6 ~= 0 then return end
  local here = state.bot.body.position
  for _, corner in ipairs(room.find_path(here, state.goal) or {}) do
    local way = vec(corner.x - here.x, 0, corner.z - here.z)
    if way:length() > 0.25 then return state.bot:hold { x = way:unit().x, z = way:unit().z } end
  end
  state.bot:hold {}
end
"""
CHECKS = """
local function length_of(path)
  local sum = 0
  for i = 2, #path do sum = sum + (path[i] - path[i - 1]):length() end
  return sum
end
local function no_way(from, to)
  expect.equal({ room.find_path(from, to) }, { nil, false })
end
local function walk(from, to, longest)
  local path = assert(room.find_path(from, to), "there is no path")
  assert(length_of(path) <= longest, length_of(path) .. " m is a detour")
  game.send(nil, "walk", { from, to })
  local body = room.players()[1].body
  game.run_until(function() return (body.position - to):length() < 0.6 end, 2 + longest / 2)
end
"""
SIDE, CELL = 8, 2.0
CELLS = list(itertools.product(range(SIDE), repeat=2))


def steps_from(start, walls):
    steps, queue = {start: 0}, [start]
    for x, z in queue:
        for near in ((x + 1, z), (x - 1, z), (x, z + 1), (x, z - 1)):
            if near in CELLS and near not in walls and near not in steps:
                steps[near] = steps[x, z] + 1
                queue.append(near)
    return steps


class Paths(GameFolderTest):
    def play(self, bodies, steps, **keys):
        scene = SCENE | {"bodies": bodies} | keys
        self.write({"scene.json": scene, "rules.lua": RULES, "tests/t.lua": CHECKS + steps})
        self.run_tests()

    def test_a_bot_walks_any_maze_that_has_a_way_and_is_given_none_that_has_not(self):
        outcomes = set()
        for seed in range(12):
            dice = random.Random(seed)
            walls = set(dice.sample(CELLS, 22))
            turn, origin = dice.uniform(0, math.tau), [dice.uniform(-300, 300) for _ in range(3)]
            rotation = [0, math.sin(turn / 2), 0, math.cos(turn / 2)]

            def place(cell, y, turn=turn, origin=origin):
                x, z = (CELL * n for n in cell)
                cos, sin = math.cos(turn), math.sin(turn)
                return [origin[0] + cos * x + sin * z, origin[1] + y, origin[2] - sin * x + cos * z]

            half = SIDE * CELL / 2
            middle = place([(SIDE - 1) / 2] * 2, -0.5)
            bodies = [box(middle, [half, 0.5, half], rotation=rotation)]
            bodies += [box(place(wall, 1), [1, 1, 1], rotation=rotation) for wall in walls]
            start, *goals = dice.sample(sorted(set(CELLS) - walls), 5)
            steps, lines = steps_from(start, walls), []
            for goal in goals:
                ends = "vec({}, {}, {}), vec({}, {}, {})".format(
                    *place(start, 0.9), *place(goal, 0.9)
                )
                outcomes.add(goal in steps)
                if goal in steps:
                    lines.append(f"walk({ends}, {1.15 * CELL * steps[goal]})")
                else:
                    lines.append(f"no_way({ends})")
            with self.subTest(seed):
                self.play(bodies, "\n".join(lines))
        self.assertEqual(outcomes, {True, False})

    def test_stairs_and_slopes_are_climbed_as_far_as_the_character_can(self):
        floor = box([0, -0.5, 0], [20, 0.5, 4])
        for rise, check in {0.15: "walk", 0.3: "walk", 0.6: "no_way"}.items():
            stairs = [box([n + 6, rise * n / 2, 0], [6, rise * n / 2, 4]) for n in range(1, 5)]
            with self.subTest(rise=rise):
                ends = f"vec(-3, 0.9, 0), vec(9, {4 * rise + 0.9}, 0)"
                self.play([floor, *stairs], f"{check}({ends}, 14)")
        for angle, check in {0.3: "walk", 0.7: "walk", 1.0: "no_way"}.items():
            run = 3 / math.tan(angle)
            side = [(0, 0), (run, 3), (run + 6, 3), (run + 6, 0)]
            points = [[x, y, z] for x, y in side for z in (-4, 4)]
            ramp = {"type": "static", "shape": {"type": "hull", "points": points}}
            with self.subTest(angle=angle):
                self.play([floor, ramp], f"{check}(vec(-3, 0.9, 0), vec({run + 3}, 3.9, 0), 20)")

    def test_every_kind_of_ground_and_obstacle_counts(self):
        quad = [[-12, 0, -12], [-12, 0, 12], [12, 0, 12], [12, 0, -12]]
        grounds = [
            {"type": "plane"},
            {"type": "box", "half_extents": [500, 0.01, 500]},
            {"type": "mesh", "vertices": quad, "triangles": [[0, 1, 2], [0, 2, 3]]},
        ]
        obstacles = [
            {"type": "sphere", "radius": 2},
            {"type": "cylinder", "radius": 2, "half_height": 2},
            {"type": "capsule", "radius": 2, "half_height": 1},
        ]
        for ground, obstacle in zip(grounds, obstacles, strict=True):
            bodies = [{"type": "static", "shape": ground}]
            bodies.append({"type": "static", "shape": obstacle, "position": [0, 1.5, 0]})
            with self.subTest(ground=ground["type"]):
                self.play(bodies, "walk(vec(-9, 0.9, 0), vec(9, 0.9, 0), 20)")

    def test_a_way_under_a_bridge_is_not_one_over_it(self):
        bodies = [box([0, -0.5, 0], [10, 0.5, 10]), box([0, 3, 0], [8, 0.1, 2])]
        steps = """
            walk(vec(-6, 0.9, 0), vec(6, 0.9, 0), 12.1)
            walk(vec(-6, 4, 0), vec(6, 4, 0), 12.1)
            no_way(vec(-6, 0.9, 0), vec(6, 4, 0))"""
        self.play(bodies, steps)

    def test_paths_follow_the_static_bodies_as_they_change(self):
        bodies = [box([0, -0.5, 0], [10, 0.5, 3]), box([0, 1, 0], [0.2, 1, 3], name="gate")]
        bodies.append(box([3, 1, 0], [0.2, 1, 3], sensor=True))
        steps = """
            local from, to, gate = vec(-6, 0.9, 0), vec(6, 0.9, 0), room.body("gate")
            no_way(from, to)
            local part, arrives = room.find_path(from, to, { partial = true })
            expect.equal(arrives, false)
            expect.near(part[#part].x, -0.6, 0.3)
            gate:teleport(vec(0, 1, 2))
            walk(from, to, 13)
            gate:teleport(vec(0, 1, 0))
            game.restart()
            no_way(from, to)
            gate:remove()
            walk(from, to, 12.1)
            no_way(from, vec(0, 0, 100))
            no_way(vec(1e30, 0, 0), to)
            expect.error(function() room.find_path(from, vec(0 / 0, 0, 0)) end, "finite")"""
        self.play(bodies, steps)

    def test_the_scene_may_describe_another_walker(self):
        bodies = [box([0, -0.5, 0], [10, 0.5, 5])]
        bodies += [box([0, 1, z], [0.2, 1, 2.25]) for z in (-3, 3)]
        ends = "vec(-6, 0.9, 0), vec(6, 0.9, 0)"
        self.play(bodies, f"walk({ends}, 12.1)")
        self.play(bodies, f"no_way({ends})", navigation={"radius": 1})


if __name__ == "__main__":
    unittest.main()
