#pragma once

#include <fulcrum/host/log.hpp>

#include "host/metrics/metrics.hpp"
#include "host/storage/disk.hpp"

namespace fulcrum::host {

/// Where checkpoints and events are kept, and who does the writing.
struct Volume {
    std::filesystem::path folder;
    Disk& disk;
    /// Has `work`, which must not throw, done later: for one room, in the order asked.
    std::function<void(const std::string& room, std::function<void()> work)> post;
    Metrics& metrics;

    /// Moves a file that cannot be used to where it is never deleted, and logs `why`.
    /// `moved_to` may be null.
    Status set_aside(const std::filesystem::path& file, const std::string& room, const Error& why,
                     std::filesystem::path* moved_to = nullptr,
                     LogLevel level = LogLevel::error) const;
};

/// Gives what `work` does, with an exception, such as for want of memory, as an error.
template <class Work>
auto without_throwing(const Work& work) -> decltype(work()) {
    try {
        return work();
    } catch (const std::exception& error) {
        return Error{"", error.what()};
    }
}

}  // namespace fulcrum::host
