#include "cli/games.hpp"

#include <algorithm>

#include <fulcrum/scene/scripts.hpp>

#include "cli/embedded.hpp"

namespace fulcrum::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view scene_file = "scene.json";

std::string list_bundled_scripts(const fs::path& folder) {
    const std::string start = (folder / "").lexically_normal().generic_string();
    std::string listing;
    for (const EmbeddedFile& file : game_files()) {
        if (file.path.starts_with(start) && file.path.ends_with(".lua"))
            listing.append(file.path.substr(start.size())) += '\n';
    }
    return listing;
}

Result<std::string> read_bundled(const fs::path& path) {
    if (path.filename() == script_listing) return list_bundled_scripts(path.parent_path());
    const std::string wanted = path.lexically_normal().generic_string();
    for (const EmbeddedFile& file : game_files()) {
        if (file.path == wanted) return std::string(file.bytes);
    }
    return Error{wanted, "is not among the bundled files"};
}

bool is_game(const std::string& name) {
    return std::ranges::count(game_names(), name) > 0;
}

std::string game_list() {
    std::string list;
    for (const std::string& name : game_names()) list += (list.empty() ? "" : ", ") + name;
    return list;
}

}  // namespace

std::vector<std::string> game_names() {
    std::vector<std::string> names;
    for (const EmbeddedFile& file : game_files()) {
        const fs::path path(file.path);
        if (path.filename() == scene_file) names.push_back(path.parent_path().generic_string());
    }
    return names;
}

Result<Scene> load_game(const std::string& name) {
    if (!is_game(name)) return Error{name, "is not a bundled game; those are " + game_list()};
    return load_scene(fs::path(name) / scene_file, read_bundled);
}

FileReader files_of(const Scene& scene) {
    std::error_code ignored;
    return fs::exists(scene.origin, ignored) ? read_file : read_bundled;
}

Result<Scene> open_scene(const std::string& name, const FileReader& files) {
    std::error_code error;
    const fs::path path(name);
    if (fs::exists(path / scene_file, error)) return load_scene(path / scene_file, files);
    const fs::file_status status = fs::status(path, error);
    const bool missing = status.type() == fs::file_type::not_found;
    if ((missing || fs::is_directory(status)) && is_game(name)) return load_game(name);
    if (missing) return Error{name, "no such file or bundled game; the games are " + game_list()};
    if (fs::is_directory(status))
        return Error{name, "is a folder with no scene.json; `fulcrum new` writes a game"};
    return load_scene(path, files);
}

}  // namespace fulcrum::cli
