// What `replay --serve` shares with `serve`.
#pragma once

#include <fulcrum/host/host.hpp>

#include "cli/commands.hpp"

namespace fulcrum::cli {

/// Where to listen and whom to admit. Every option that `command` has by then gets its variable.
void add_watching_flags(CLI::App& command, host::HostDef& def);
/// The lines that say where a server is.
std::vector<std::string> greeting(const host::Host& server, const std::string& what);

}  // namespace fulcrum::cli
