#pragma once

#include <filesystem>
#include <optional>

#include <fulcrum/protocol/session.hpp>

namespace fulcrum::host {

/// In cores: the tightest CPU quota of this process's cgroup and those above it, under version 1
/// or 2. Empty if there is none. /proc and /sys are looked for in `root`.
[[nodiscard]] std::optional<double> cpu_quota(const std::filesystem::path& root = "/");

/// The processors that this process may use: its affinity, capped by its quota, rounded up.
[[nodiscard]] unsigned available_processors();

/// The CPU time that the calling thread has used, which other work on the machine does not add to.
Duration thread_cpu_time();

}  // namespace fulcrum::host
