#pragma once

#include <fulcrum/host/host.hpp>
#include <fulcrum/room/storage/recording.hpp>

namespace fulcrum::cli {

/// Serves a recording as the room `default`, until a signal stops it. It waits at the tick `from`
/// until someone joins, and goes back there after its end. `title` is for the greeting.
void show_recording(const storage::Recording& unread, std::uint64_t from, const std::string& title,
                    host::HostDef def);

}  // namespace fulcrum::cli
