"""Zones, materials, split meshes, belts, gears and pulleys, through the API."""

# mypy: allow-untyped-defs, allow-untyped-calls, no-check-untyped-defs

import unittest

from backend import Backend
from harness import ServerTest, eventually

ROOM = "/rooms/default"
BODIES = ROOM + "/bodies"
CUBE = {"type": "box", "half_extents": [0.5, 0.5, 0.5]}
# A trough: two walls that meet along z.
TROUGH = {
    "type": "mesh",
    "vertices": [[0, 0, -1], [0, 0, 1], [-1, 1, -1], [-1, 1, 1], [1, 1, -1], [1, 1, 1]],
    "triangles": [[0, 2, 1], [1, 2, 3], [0, 1, 4], [1, 5, 4]],
    "materials": [{"name": "ice", "friction": 0.125}, {"name": "tar"}],
    "triangle_materials": ["ice", "ice", "tar", "tar"],
}


class Fields(ServerTest):
    def setUp(self):
        super().setUp()
        scene = self.folder / "scene.json"
        scene.write_text("{}")
        self.api = Backend(self, scene)

    def test_a_pool_is_made_read_and_changed(self):
        api = self.api
        pool = {"name": "pool", "type": "static", "shape": {"type": "plane"}, "fluid": {}}
        api("POST", BODIES, pool, fails=400)
        api("POST", BODIES, pool | {"sensor": True})
        api("POST", BODIES, {"name": "ball", "shape": {"type": "sphere", "radius": 1}, "mass": 900})
        changed = api("PATCH", BODIES + "/pool", {"fluid": {"flow": [3, 0, 0]}})
        self.assertEqual(changed["fluid"], {"density": 1000, "drag": 1, "flow": [3, 0, 0]})
        eventually(lambda: api("GET", BODIES + "/ball")["velocity"][0] > 1)
        self.assertNotIn("fluid", api("PATCH", BODIES + "/pool", {"fluid": False}))

    def test_a_mesh_keeps_its_hollow_and_its_materials_when_it_becomes_dynamic(self):
        api = self.api
        api("POST", BODIES, {"name": "trough", "type": "static", "shape": TROUGH})

        def hit_at(x):
            ray = {"type": "ray", "origin": [x, 5, 0], "translation": [0, -9, 0]}
            hit = api("POST", "/rooms/default/queries", ray)["hits"][0]
            return hit["material"], hit["friction"], round(hit["point"][1], 1)

        for changes in ({}, {"type": "dynamic", "gravity_scale": 0}):
            api("PATCH", BODIES + "/trough", changes)
            self.assertEqual([hit_at(-0.5), hit_at(0.5)], [("ice", 0.125, 0.5), ("tar", 0.5, 0.5)])

    def velocity_after_a_second(self, body):
        self.api("POST", ROOM + "/step", {"ticks": 60})
        return self.api("GET", f"{BODIES}/{body}")["velocity"]

    def test_a_belt_is_started_and_carries_a_crate(self):
        api = self.api
        api("POST", ROOM + "/pause")
        api("POST", BODIES, {"name": "belt", "type": "static", "shape": {"type": "plane"}})
        api("POST", BODIES, {"name": "crate", "shape": CUBE, "position": [0, 0.5, 0]})
        keys = {"surface_velocity": [2, 0, 0], "rolling_resistance": 0.25}
        changed = api("PATCH", BODIES + "/belt", keys)
        self.assertEqual({key: changed[key] for key in keys}, keys)
        self.assertAlmostEqual(self.velocity_after_a_second("crate")[0], 2, delta=0.001)

    def test_a_pulley_and_a_gear_each_make_atwoods_machine(self):
        api = self.api
        api("POST", ROOM + "/pause")
        rope = {"anchor_a": [0, 0, 0], "wheel_a": [0, 9, 0]}
        rope |= {"anchor_b": [3, 0, 0], "wheel_b": [3, 9, 0]}
        for tie in ({"type": "gear"}, {"type": "pulley"} | rope):
            for name, x, mass in (("heavy", 0, 3), ("light", 3, 2)):
                at = [x, 0, 0]
                api("POST", BODIES, {"name": name, "shape": CUBE, "position": at, "mass": mass})
                slider = {"type": "slider", "b": name, "anchor": at, "axis": [0, 1, 0]}
                api("POST", ROOM + "/joints", slider)
            made = api("POST", ROOM + "/joints", tie | {"a": "heavy", "b": "light"})
            self.assertEqual(made["type"], tie["type"])
            self.assertAlmostEqual(self.velocity_after_a_second("light")[1], 9.81 / 5, delta=0.01)
            for name in ("heavy", "light"):
                api("DELETE", f"{BODIES}/{name}")


if __name__ == "__main__":
    unittest.main()
