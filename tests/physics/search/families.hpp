// The kinds of scene that the search draws.
#pragma once

#include <span>
#include <string_view>

#include "draft.hpp"

namespace fulcrum::search {

struct Family {
    std::string_view name;
    void (*draw)(Draft&);
};

std::span<const Family> families();
/// Seeds take the families in turn.
const Family& family_of(int seed);
Scene draw_scene(int seed);

void draw_drop(Draft& draft);
void draw_landing(Draft& draft);
void draw_slide(Draft& draft);
void draw_stack(Draft& draft);
void draw_heavy_on_light(Draft& draft);
void draw_bounce(Draft& draft);
void draw_heap(Draft& draft);

void draw_chain(Draft& draft);
void draw_pendulum(Draft& draft);
void draw_beam(Draft& draft);
void draw_linkage(Draft& draft);
void draw_ragdoll(Draft& draft);
void draw_free(Draft& draft);

void draw_conveyor(Draft& draft);
void draw_rolling(Draft& draft);
void draw_gears(Draft& draft);
void draw_pulley(Draft& draft);

void draw_raft(Draft& draft);
void draw_flotsam(Draft& draft);
void draw_wind(Draft& draft);
void draw_planet(Draft& draft);
void draw_patchwork(Draft& draft);

}  // namespace fulcrum::search
