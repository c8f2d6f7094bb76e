#include "families.hpp"

namespace fulcrum::search {

std::span<const Family> families() {
    static constexpr std::array all{
        Family{"drop", draw_drop},
        Family{"landing", draw_landing},
        Family{"slide", draw_slide},
        Family{"stack", draw_stack},
        Family{"heavy_on_light", draw_heavy_on_light},
        Family{"bounce", draw_bounce},
        Family{"heap", draw_heap},
        Family{"chain", draw_chain},
        Family{"pendulum", draw_pendulum},
        Family{"beam", draw_beam},
        Family{"linkage", draw_linkage},
        Family{"ragdoll", draw_ragdoll},
        Family{"free", draw_free},
        Family{"conveyor", draw_conveyor},
        Family{"rolling", draw_rolling},
        Family{"gears", draw_gears},
        Family{"pulley", draw_pulley},
        Family{"raft", draw_raft},
        Family{"flotsam", draw_flotsam},
        Family{"wind", draw_wind},
        Family{"planet", draw_planet},
        Family{"patchwork", draw_patchwork},
    };
    return all;
}

const Family& family_of(int seed) {
    return families()[static_cast<std::size_t>(seed) % families().size()];
}

Scene draw_scene(int seed) {
    Draft draft(seed);
    family_of(seed).draw(draft);
    // Families build along the axes, where exact zeros may hide a fault or cause one.
    if (draft.one_in(2)) return draft.scene;
    return transformed(draft.scene, {.rotation = from_axis_angle(along_y, draft.between(-pi, pi))});
}

}  // namespace fulcrum::search
