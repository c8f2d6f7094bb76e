// Reads scenes. An error's field names the file, the line and the place, so that its `message()`
// is all that a user needs: "pit.json:12: bodies[3].shape.radius: must be positive".
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include <fulcrum/scene/scene.hpp>

namespace fulcrum {

/// Gives the bytes of a file that a scene names, or the reason that it cannot.
using FileReader = std::function<Result<std::string>(const std::filesystem::path&)>;

/// Reads any file on disk.
Result<std::string> read_file(const std::filesystem::path& path);
/// Refuses every file.
Result<std::string> no_files(const std::filesystem::path& path);
/// Takes paths relative to `folder`, and refuses one that leads out of it, also by a link.
FileReader files_within(std::filesystem::path folder);

/// Loads a JSON scene, a glTF or GLB level, or an OBJ mesh. The files that it names are relative
/// to it, and like the scene itself they are read through `files`.
Result<Scene> load_scene(const std::filesystem::path& path, const FileReader& files = read_file);
/// The same for JSON that is already in memory, as if it were the file `path`.
Result<Scene> parse_scene(std::string_view json, const std::filesystem::path& path = "scene",
                          const FileReader& files = read_file);

/// The smallest convex shape round a cloud of points, with coplanar faces merged.
Result<Hull> convex_hull(std::span<const Vec3> points);

}  // namespace fulcrum
