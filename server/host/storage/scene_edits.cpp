#include "host/storage/scene_edits.hpp"

#include <filesystem>

namespace fulcrum::host {

std::string game_of(const Scene& scene) {
    const std::filesystem::path file(scene.origin);
    if (file.filename() != "scene.json") return file.stem().string();
    std::error_code ignored;
    return std::filesystem::absolute(file, ignored).lexically_normal().parent_path().filename();
}

Edited compare_scenes(const storage::Checkpoint& checkpoint, const Scene& scene) {
    if (checkpoint.rules && checkpoint.rules->script && !scene.rules) return Edited::yes;
    const std::uint64_t saved = checkpoint.hosting.scene_digest;
    if (saved == 0) return checkpoint.state.has_names_of(scene) ? Edited::unknown : Edited::yes;
    const Result<std::uint64_t> digest = storage::digest_of(scene);
    return digest && digest.value() == saved ? Edited::no : Edited::yes;
}

}  // namespace fulcrum::host
