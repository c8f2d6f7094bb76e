#include "host/storage/scene_edits.hpp"

#include <algorithm>

namespace fulcrum::host {
namespace {

/// A script that was written for `scene` could ask for it in vain.
bool lacks_a_name(const room::State& match, const Scene& scene) {
    std::set<std::string_view> bodies{""}, joints{""};
    for (const BodyInfo& body : match.bodies) bodies.insert(body.name);
    for (const auto& [name, id] : match.joints) joints.insert(name);
    const auto& prefabs = match.def.scene->prefabs;
    using std::ranges::all_of;
    return !all_of(scene.contents.bodies, [&](auto& body) { return bodies.contains(body.name); }) ||
           !all_of(scene.contents.joints, [&](auto& one) { return joints.contains(one.name); }) ||
           !all_of(scene.prefabs, [&](auto& prefab) { return prefabs.contains(prefab.first); });
}

}  // namespace

std::string game_of(const Scene& scene) {
    const std::filesystem::path file(scene.origin);
    if (file.filename() != "scene.json") return file.stem().string();
    std::error_code ignored;
    return std::filesystem::absolute(file, ignored).lexically_normal().parent_path().filename();
}

Edited compare_scenes(const storage::Checkpoint& checkpoint, const Scene& scene) {
    if (checkpoint.rules && checkpoint.rules->script && !scene.rules) return Edited::yes;
    const std::uint64_t saved = checkpoint.hosting.scene_digest;
    if (saved == 0) return lacks_a_name(checkpoint.state, scene) ? Edited::yes : Edited::unknown;
    const Result<std::uint64_t> digest = storage::digest_of(scene);
    return digest && digest.value() == saved ? Edited::no : Edited::yes;
}

}  // namespace fulcrum::host
