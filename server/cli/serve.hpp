// What `replay --serve` shares with `serve`.
#pragma once

#include <fulcrum/host/host.hpp>

#include "cli/commands.hpp"

namespace fulcrum::cli {

/// Where to listen and whom to admit. Every option that `command` has by then gets its variable.
void add_watching_flags(CLI::App& command, host::HostDef& def);

}  // namespace fulcrum::cli
