#include "host/rooms/seat_book.hpp"

#include <algorithm>

namespace fulcrum::host {

SeatBook::SeatBook(Room& room) : capacity_(room.scene().max_players) {
    for (const auto& [id, player] : room.players()) SeatBook::on_join(player);
    room.add_observer(*this);
}

void SeatBook::on_join(const Player& player) {
    if (!player.identity.plays() || player.identity.bot) return;
    const std::scoped_lock lock(mutex_);
    seated_.insert(player.identity.subject);
    held_.erase(player.identity.subject);
}

void SeatBook::on_leave(const Player& player) {
    if (player.identity.bot) return;
    const std::scoped_lock lock(mutex_);
    seated_.erase(player.identity.subject);
}

std::size_t SeatBook::count_free(Instant now) {
    std::erase_if(held_, [now](const auto& hold) { return hold.second <= now; });
    return capacity_ - std::min(capacity_, seated_.size() + held_.size());
}

bool SeatBook::is_expected(const std::string& subject, Instant now) {
    const auto hold = held_.find(subject);
    const bool is_held = hold != held_.end() && hold->second > now && !locked_;
    return !closed_ && (is_held || seated_.contains(subject));
}

bool SeatBook::expects(const std::string& subject, Instant now) {
    const std::scoped_lock lock(mutex_);
    return is_expected(subject, now);
}

std::size_t SeatBook::free_seats(Instant now) {
    const std::scoped_lock lock(mutex_);
    return locked_ || closed_ ? 0 : count_free(now);
}

bool SeatBook::hold(const std::string& subject, Instant now, Duration time) {
    const std::scoped_lock lock(mutex_);
    if (!is_expected(subject, now) && (locked_ || closed_ || count_free(now) == 0)) return false;
    if (!seated_.contains(subject)) held_[subject] = now + time;
    return true;
}

bool SeatBook::claim(const protocol::Admission& who, Instant now) {
    const std::scoped_lock lock(mutex_);
    if (who.spectate || who.resumed || seated_.contains(who.subject)) return true;
    const bool has_free = count_free(now) > 0;
    if (who.guest && !held_.empty()) {
        held_.erase(
            std::ranges::min_element(held_, {}, [](const auto& hold) { return hold.second; }));
    } else if (!has_free && !held_.empty() && !held_.contains(who.subject)) {
        return false;
    }
    held_[who.subject] = Instant::max();
    return true;
}

void SeatBook::release(const std::string& subject) {
    const std::scoped_lock lock(mutex_);
    const auto hold = held_.find(subject);
    if (hold != held_.end() && hold->second == Instant::max()) held_.erase(hold);
}

void SeatBook::set_locked(bool locked) {
    const std::scoped_lock lock(mutex_);
    locked_ = locked;
}

void SeatBook::close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
}

bool SeatBook::close_unless_awaited(Instant now) {
    const std::scoped_lock lock(mutex_);
    (void)count_free(now);
    closed_ = closed_ || held_.empty();
    return closed_;
}

}  // namespace fulcrum::host
