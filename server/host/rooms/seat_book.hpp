#pragma once

#include <map>
#include <mutex>
#include <set>

#include <fulcrum/protocol/admission/admission.hpp>
#include <fulcrum/room/room.hpp>

namespace fulcrum::host {

/// Who has one of a room's seats for players, and for whom one is held. Bots do not count, since
/// they give way. The matchmaker and the room's task both ask it, so no seat is promised twice.
class SeatBook final : private RoomObserver {
public:
    explicit SeatBook(Room& room);

    // For any thread.

    /// Whether the subject has a seat, or can still take the one that is held.
    [[nodiscard]] bool expects(const std::string& subject, Instant now);
    /// 0 while the room is locked.
    [[nodiscard]] std::size_t free_seats(Instant now);
    /// False if the room neither expects the subject nor has a free seat.
    bool hold(const std::string& subject, Instant now, Duration time);

    // For the room's task.

    /// Call it just before the room is asked for a seat, and `release` just after. False if those
    /// that are left are held for others. A guest cannot say who it is, so it takes any.
    [[nodiscard]] bool claim(const protocol::Admission& who, Instant now);
    void release(const std::string& subject);
    void set_locked(bool locked);
    /// From then on it holds none.
    void close();
    /// The same, unless it holds one now.
    [[nodiscard]] bool close_unless_awaited(Instant now);

private:
    void on_join(const Player& player) override;
    void on_leave(const Player& player) override;
    /// Forgets the holds that have run out. The mutex must be held, for the next too.
    [[nodiscard]] std::size_t count_free(Instant now);
    [[nodiscard]] bool is_expected(const std::string& subject, Instant now);

    const std::size_t capacity_;
    std::mutex mutex_;
    std::set<std::string> seated_;
    std::map<std::string, Instant> held_;  ///< Until when.
    bool locked_ = false;
    bool closed_ = false;
};

}  // namespace fulcrum::host
