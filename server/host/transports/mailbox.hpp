#pragma once

#include <mutex>
#include <vector>

#include <fulcrum/protocol/link/datagram_link.hpp>

#include "host/limits.hpp"

namespace fulcrum::host {

/// One client's bytes, on their way from the I/O thread to its room's task. Each client has its
/// own, so one that floods crowds out no one else.
class Mailbox {
public:
    /// False, and nothing is kept, if it would pass `max_unread_bytes`.
    bool put(Instant arrived, ByteView bytes, const protocol::Path& path = {}) {
        const std::scoped_lock lock(mutex_);
        if (filling_.cost() + bytes.size() > max_unread_bytes) return false;
        filling_.labels.push_back({arrived, bytes.size(), path});
        append(filling_.bytes, bytes);
        return true;
    }

    /// Calls `read(arrived, bytes, path)` for each in order, without holding up the I/O thread.
    template <class Reader>
    void take_all(Reader read) {
        {
            const std::scoped_lock lock(mutex_);
            std::swap(filling_, reading_);
        }
        ByteView rest = reading_.bytes;
        for (const Label& label : reading_.labels) {
            read(label.arrived, rest.first(label.size), label.path);
            rest = rest.subspan(label.size);
        }
        constexpr std::size_t kept_size = 4096;
        if (reading_.cost() > kept_size) reading_ = {};
        reading_.labels.clear();
        reading_.bytes.clear();
    }

private:
    struct Label {
        Instant arrived;
        std::size_t size = 0;
        protocol::Path path;
    };

    struct Tray {
        std::vector<Label> labels;
        Bytes bytes;

        [[nodiscard]] std::size_t cost() const {
            return bytes.size() + labels.size() * sizeof(Label);
        }
    };

    std::mutex mutex_;
    Tray filling_;
    Tray reading_;
};

}  // namespace fulcrum::host
