// A game's Lua files. A room reads no file, so all that its script may `require` is read
// beforehand.
#pragma once

#include <fulcrum/scene/load.hpp>

namespace fulcrum {

/// A `FileReader` that is asked for this name in a folder gives the paths, from there, of the Lua
/// files below it, one to a line.
inline constexpr std::string_view script_listing = "*.lua";

/// "lib/maths.lua" for "lib.maths" or "lib/maths". Empty for a name that could lead elsewhere.
[[nodiscard]] std::string module_file(std::string_view name);

/// Reads a script and its modules, which are in the game's `folder`.
Result<RulesFile> load_script(const std::filesystem::path& path,
                              const std::filesystem::path& folder, const FileReader& files);
/// Reads the modules that the script names, and those that they name. If one of them computes a
/// name, that is every Lua file but the tests. A missing one is left for `require` to report.
Status add_modules(RulesFile& script, const FileReader& files);

/// The paths from `folder` of the Lua files below it, in order.
Result<std::vector<std::string>> list_scripts(const std::filesystem::path& folder,
                                              const FileReader& files);

/// Whether the text stands anywhere in the script or its modules.
[[nodiscard]] bool mentions(const RulesFile& script, std::string_view text);

/// That of a controller, which calls it `file`.
Result<ScriptFile> load_script_file(std::string file, const std::filesystem::path& path,
                                    const FileReader& files);

}  // namespace fulcrum
