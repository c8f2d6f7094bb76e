// `body.position.y = 5` changes a copy and nothing else. As it runs, that cannot be told from
// `local p = body.position p.y = 5`, so such statements are found in the source.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace fulcrum::lua {

/// Each is a line, and the field on it that is read only to have a part of it assigned.
using CopyWrites = std::set<std::pair<int, std::string>>;

/// It leaves out a line on which that field is read from two things, as only one may be a handle.
CopyWrites find_copy_writes(std::string_view source);

}  // namespace fulcrum::lua
