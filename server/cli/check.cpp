#include <algorithm>

#include <CLI/CLI.hpp>

#include <fulcrum/json/writer.hpp>

#include "cli/commands.hpp"
#include "cli/games.hpp"
#include "cli/offline.hpp"

namespace fulcrum::cli {
namespace {

struct CheckOptions {
    std::string scene;
    bool json = false;
};

/// What a scene's bodies add up to.
struct Totals {
    std::size_t triangles = 0;
    bool bounded = false;  ///< Planes have no bounds, and are left out.
    DVec3 min{}, max{};    ///< m

    void add(const Shape& shape, const Pose& pose) {
        if (const auto* compound = std::get_if<Compound>(&shape)) {
            for (const Collider& child : compound->children()) {
                add(child.shape, {pose.position + widen(rotate(pose.rotation, child.position)),
                                  pose.rotation * child.rotation});
            }
        } else if (const auto* mesh = std::get_if<Mesh>(&shape)) {
            triangles += mesh->def().triangles.size();
            for (const auto& triangle : mesh->def().triangles) {
                for (const std::uint32_t corner : triangle) {
                    cover(pose.position +
                          widen(rotate(pose.rotation, mesh->def().vertices[corner])));
                }
            }
        } else if (!std::holds_alternative<Plane>(shape)) {
            if (const auto* field = std::get_if<HeightField>(&shape)) {
                triangles += std::size_t{2} * (field->def().columns - 1) * (field->def().rows - 1);
            }
            const Aabb box = shape_bounds(shape, pose.rotation);
            cover(pose.position + widen(box.min));
            cover(pose.position + widen(box.max));
        }
    }

    void cover(const DVec3& point) {
        if (!std::exchange(bounded, true)) min = max = point;
        for (int axis = 0; axis < 3; ++axis) {
            min[axis] = std::min(min[axis], point[axis]);
            max[axis] = std::max(max[axis], point[axis]);
        }
    }
};

/// The bounds are those of what is solid, unless nothing is.
Totals add_up(const Scene& scene) {
    Totals solid{.triangles = scene.hull_triangles}, sensors;
    for (const SceneBody& body : scene.contents.bodies) {
        (body.def.sensor ? sensors : solid)
            .add(body.def.shape, {body.def.position, body.def.rotation});
    }
    Totals totals = solid.bounded ? solid : sensors;
    totals.triangles = solid.triangles + sensors.triangles;
    return totals;
}

std::string as_json(const Scene& scene, const Totals& totals) {
    std::string out = R"({"bodies":)" + std::to_string(scene.contents.bodies.size()) +
                      R"(,"joints":)" + std::to_string(scene.contents.joints.size()) +
                      R"(,"triangles":)" + std::to_string(totals.triangles);
    append_json(out += R"(,"bounds":[)", totals.min);
    append_json(out += ',', totals.max);
    out += R"(],"warnings":[)";
    for (const std::string& warning : scene.warnings) {
        append_json(out += out.ends_with('[') ? "" : ",", warning);
    }
    return out + "]}\n";
}

std::string as_text(const Scene& scene, const Totals& totals) {
    std::string out = scene.origin +
                      " is valid\n  bodies: " + std::to_string(scene.contents.bodies.size()) +
                      "\n  joints: " + std::to_string(scene.contents.joints.size()) +
                      "\n  triangles: " + std::to_string(totals.triangles);
    if (totals.bounded) {
        append_json(out += "\n  bounds: ", narrow(totals.min));
        append_json(out += " to ", narrow(totals.max));
    }
    return out + '\n';
}

/// Plays a short match, in which one player joins, reconnects and leaves, and `state` must stay
/// plain data.
void try_rules(Room& room) {
    ReportPrinter reports;
    room.add_observer(reports);
    const Result<PlayerId> player = room.join({.subject = "check", .name = "check"});
    room.step();
    reports.exit_on_error();
    or_exit(room.save_rules());
    if (player && room.player(player.value()))
        or_exit(room.join({.subject = "check", .name = "check"}));
    if (player) room.leave(player.value());
    room.step();
    reports.exit_on_error();
    room.remove_observer(reports);
}

void check(const CheckOptions& options) {
    Room room = open_offline(std::make_shared<const Scene>(or_exit(open_scene(options.scene))));
    const Scene& scene = room.scene();
    if (scene.rules || !scene.scripts.empty()) try_rules(room);
    const Totals totals = add_up(scene);
    print_warnings(scene);
    print(options.json ? as_json(scene, totals) : as_text(scene, totals));
}

}  // namespace

void add_check(CLI::App& app) {
    const auto options = std::make_shared<CheckOptions>();
    CLI::App* command =
        app.add_subcommand("check", "Validate a scene with its rules, a level or a mesh");
    command->add_option("file", options->scene, "A JSON, glTF, GLB or OBJ file, or a bundled game")
        ->required();
    command->add_flag("--json", options->json, "Print the counts and bounds as JSON");
    command->callback([options] { check(*options); });
}

}  // namespace fulcrum::cli
