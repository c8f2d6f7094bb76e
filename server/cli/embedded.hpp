// Folders that are compiled into the program. See `fulcrum_embed` in CMakeLists.txt.
#pragma once

#include <span>
#include <string_view>

namespace fulcrum::cli {

struct EmbeddedFile {
    std::string_view path;  ///< Within the folder, as in "cubes/scene.json".
    std::string_view bytes;
};

/// All of server/games.
std::span<const EmbeddedFile> game_files();
/// All that `fulcrum new` writes, with `dot.` for the dot that starts a name.
std::span<const EmbeddedFile> starter_files();
/// The built viewer, with "index.html" at its top. Empty if the build left it out.
std::span<const EmbeddedFile> viewer_files();

}  // namespace fulcrum::cli
