// A bundled game is a folder of server/games that has a scene.json.
#pragma once

#include <string>
#include <vector>

#include <fulcrum/scene/load.hpp>

namespace fulcrum::cli {

std::vector<std::string> game_names();
/// Reads no file on disk.
Result<Scene> load_game(const std::string& name);
/// Reads what is beside a scene that `open_scene` has given, be it on disk or bundled.
FileReader files_of(const Scene& scene);
/// What SCENE means on the command line: a file, a folder with a scene.json, or a bundled game.
Result<Scene> open_scene(const std::string& name, const FileReader& files = read_file);

}  // namespace fulcrum::cli
