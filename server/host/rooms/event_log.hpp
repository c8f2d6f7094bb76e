#pragma once

#include <array>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "host/json_object.hpp"

namespace fulcrum::host {

/// A place in one room's events, written "LOG-NUMBER". Names are used again and servers restart,
/// so it says which log it belongs to.
struct Cursor {
    std::uint64_t log = 0;     ///< 0 for that of the newest room with the name.
    std::uint64_t number = 0;  ///< Of the last event seen. They count from 1.

    [[nodiscard]] static std::optional<Cursor> parse(std::string_view text);
    [[nodiscard]] std::string text() const;
};

/// What has happened in a room, for the game's backend. Any thread may use it.
class EventLog {
public:
    /// Each has its own bound, past which its oldest go, so no flood of the first drives out a
    /// match's result.
    enum class Worth : std::uint8_t { routine, result };

    struct Event {
        Cursor cursor;
        Json json;
    };
    struct Page {
        std::vector<Event> events;
        bool is_last = false;  ///< The room has closed, and nothing follows.
    };
    using Waker = std::function<void()>;

    EventLog();

    void add(Worth worth, std::string_view type, std::uint64_t tick, const JsonObject& details);
    /// Adds the last event.
    void end(std::uint64_t tick, const JsonObject& details);

    [[nodiscard]] std::uint64_t id() const { return id_; }
    [[nodiscard]] Cursor newest() const;
    /// The next events after number `after`. One event, `lost`, stands for each run that has gone.
    [[nodiscard]] Page read(std::uint64_t after) const;
    /// Calls `waker` once, on any thread, when there is an event after that one.
    void wake_after(std::uint64_t after, const std::shared_ptr<Waker>& waker);

private:
    struct Shelf {
        std::deque<std::uint64_t> numbers;
        std::size_t bytes = 0;
    };

    void append(Worth worth, std::string_view type, std::uint64_t tick, const JsonObject& details,
                bool is_last);

    const std::uint64_t id_;
    mutable std::mutex mutex_;
    std::map<std::uint64_t, Json> events_;
    std::array<Shelf, 2> shelves_;  ///< By `Worth`.
    std::uint64_t count_ = 0;
    bool ended_ = false;
    std::vector<std::weak_ptr<Waker>> wakers_;
};

}  // namespace fulcrum::host
