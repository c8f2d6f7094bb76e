#include <fulcrum/scene/load.hpp>

#include <fulcrum/base/input_error.hpp>

#include "scene/format/format.hpp"
#include "scene/levels/levels.hpp"

namespace fulcrum {

Result<Scene> load_scene(const std::filesystem::path& path, const FileReader& files) {
    return as_result([&] {
        if (!scene::is_level(path)) {
            return scene::read_scene(or_refuse(files(path)), path, files);
        }
        Scene level{.origin = path.string()};
        scene::Import import{.files = files, .folder = path.parent_path()};
        const scene::LevelSettings settings = scene::add_level(path, {}, level.contents, import);
        level.world.gravity = settings.gravity.value_or(level.world.gravity);
        level.extras = settings.extras;
        std::move(import).report_to(level);
        return level;
    });
}

Result<Scene> parse_scene(std::string_view json, const std::filesystem::path& path,
                          const FileReader& files) {
    return as_result([&] { return scene::read_scene(std::string(json), path, files); });
}

}  // namespace fulcrum
