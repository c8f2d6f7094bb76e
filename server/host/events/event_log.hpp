#pragma once

#include <array>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include <fulcrum/host/json_object.hpp>
#include <fulcrum/room/storage/events.hpp>

namespace fulcrum::host {

using storage::Importance;

/// A place in one room's events, written "LOG-NUMBER" or "LOG-NUMBER.RUN". Names are used again and
/// servers restart, so it says which log it belongs to.
struct Cursor {
    std::uint64_t log = 0;     ///< 0 for that of the newest room with the name.
    std::uint64_t number = 0;  ///< Of the last event seen. They count from 1.
    /// Which process added that event; 0 for the log's first. A data folder that is put back from a
    /// copy gives the same numbers to other events.
    std::uint64_t run = 0;

    [[nodiscard]] static std::optional<Cursor> parse(std::string_view text);
    [[nodiscard]] std::string text() const;
};

/// What has happened in a room, for the game's backend. Any thread may use it.
class EventLog {
public:
    struct Event {
        Cursor cursor;
        Json json;
    };
    struct Page {
        std::vector<Event> events;
        bool is_over = false;  ///< The room has closed, and nothing follows in this process.
        bool is_last = false;  ///< Nor in any other.
    };
    using Waker = std::function<void()>;

    explicit EventLog(std::string room);
    EventLog(std::string room, std::uint64_t id) : room_(std::move(room)), id_(id) {}

    [[nodiscard]] const std::string& room() const { return room_; }
    [[nodiscard]] std::uint64_t id() const { return id_; }

    void add(Importance importance, std::string_view type, std::uint64_t tick,
             const JsonObject& details);
    /// Adds the last event.
    void end(Importance importance, std::optional<std::uint64_t> tick, const JsonObject& details);

    // For readers.

    /// Of the newest event that can be read, and of the newest that has happened.
    [[nodiscard]] Cursor newest() const;
    [[nodiscard]] Cursor latest() const;
    [[nodiscard]] Cursor cursor_at(std::uint64_t number) const;
    /// The number up to which a reader with that cursor has surely seen this log's events. It is
    /// less than the cursor's if that is of events which a restored backup has undone. Empty if no
    /// event can have had the cursor.
    [[nodiscard]] std::optional<std::uint64_t> seen_up_to(const Cursor& cursor) const;
    /// The next events after number `after`. One event, `lost`, stands for each run that has gone.
    [[nodiscard]] Page read(std::uint64_t after) const;
    /// Calls `waker` once, on any thread, when there is an event to read after that one.
    void wake_after(std::uint64_t after, const std::shared_ptr<Waker>& waker);

    // What the backend has had.

    /// From now on, reading an event does not count as taking it.
    void expect_delivery();
    /// No backend can take its results, so none is kept for one.
    void expect_no_reader();
    void mark_read(std::uint64_t number);
    void mark_taken(std::uint64_t number);
    [[nodiscard]] std::uint64_t taken() const;
    /// The backend has yet to take a result, or where it expects delivery, any event.
    [[nodiscard]] bool is_awaited() const;
    /// So many results wait for the backend that no more should be added.
    [[nodiscard]] bool is_full() const;
    [[nodiscard]] std::vector<Json> untaken_results() const;
    /// Frees the memory of all but its results and milestones.
    void forget_routine_events();

    // For storage.

    /// For a log that no one has read. An event can then be read only once it has been shown.
    void hold();
    void show(std::uint64_t number);
    /// It is stored, so its room may go on with it in another process, until it is sealed.
    [[nodiscard]] bool may_resume() const;
    void seal();
    /// Takes back those of `events` that are new to it. The next has a number above `last` too.
    void restore(const std::vector<storage::Event>& events, std::uint64_t last, bool ended);
    /// Those that it still has after number `after`, up to number `last`.
    [[nodiscard]] std::vector<storage::Event> between(std::uint64_t after,
                                                      std::uint64_t last) const;
    [[nodiscard]] bool ends_at(std::uint64_t number) const;
    /// About how much memory it takes.
    [[nodiscard]] std::size_t bytes() const;

private:
    using Lock = std::unique_lock<std::mutex>;

    struct Quota {
        std::deque<std::uint64_t> numbers;
        std::size_t bytes = 0;
    };

    void append(Importance importance, std::string_view type, std::optional<std::uint64_t> tick,
                const JsonObject& details, bool is_last);
    void keep(storage::Event event);
    void trim();
    void show(std::uint64_t number, Lock lock);
    [[nodiscard]] Cursor place_of(std::uint64_t number) const;

    const std::string room_;
    const std::uint64_t id_;
    mutable std::mutex mutex_;
    std::map<std::uint64_t, storage::Event> events_;
    Quota routine_, others_;
    /// Each `Cursor::run`, by the number of its first event. The last is this process's.
    std::map<std::uint64_t, std::uint64_t> runs_{{0, 0}};
    std::uint64_t count_ = 0, shown_ = 0, taken_ = 0, last_result_ = 0;
    bool ended_ = false, held_ = false, sealed_ = false, expects_delivery_ = false;
    bool has_reader_ = true;
    std::vector<std::weak_ptr<Waker>> wakers_;
};

}  // namespace fulcrum::host
