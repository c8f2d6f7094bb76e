#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace fulcrum::scene {

/// The file that another in `folder` names. Takes backslashes too, as Windows users type them.
std::filesystem::path beside(const std::filesystem::path& folder, std::string_view name);

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

}  // namespace fulcrum::scene
