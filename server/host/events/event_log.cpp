#include "host/events/event_log.hpp"

#include <charconv>
#include <utility>

#include <fulcrum/protocol/crypto/primitives.hpp>

#include "host/limits.hpp"

namespace fulcrum::host {

std::optional<Cursor> Cursor::parse(std::string_view text) {
    if (text.empty() || text == "0") return Cursor{};
    const auto read = [](std::string_view digits, std::uint64_t& out) {
        const auto [end, fault] = std::from_chars(digits.begin(), digits.end(), out);
        return fault == std::errc{} && end == digits.end();
    };
    Cursor cursor;
    const std::size_t dash = text.find('-');
    if (dash == std::string_view::npos || !read(text.substr(0, dash), cursor.log) ||
        !read(text.substr(dash + 1), cursor.number) || cursor.log == 0) {
        return {};
    }
    return cursor;
}

std::string Cursor::text() const {
    return std::to_string(log) + '-' + std::to_string(number);
}

EventLog::EventLog(std::string room)
    : EventLog(std::move(room), (protocol::random_number() >> 1) | 1) {}

void EventLog::add(Importance importance, std::string_view type, std::uint64_t tick,
                   const JsonObject& details) {
    append(importance, type, tick, details, false);
}

void EventLog::end(Importance importance, std::optional<std::uint64_t> tick,
                   const JsonObject& details) {
    append(importance, "room_closed", tick, details, true);
}

void EventLog::append(Importance importance, std::string_view type,
                      std::optional<std::uint64_t> tick, const JsonObject& details, bool is_last) {
    Lock lock(mutex_);
    const std::string place = Cursor{id_, count_ + 1}.text();
    JsonObject event;
    event.add("id", place + id_suffix_).add("cursor", place).add("type", type);
    if (tick) event.add("tick", *tick);
    if (const std::string object = details.json().text; object.size() > 2) {
        event.splice(std::string_view(object).substr(1, object.size() - 2));
    }
    keep({count_ + 1, importance, event.json().text});
    ended_ = is_last;
    if (!held_) show(count_, std::move(lock));
}

void EventLog::keep(storage::Event event) {
    count_ = event.number;
    if (event.importance == Importance::result) last_result_ = count_;
    const bool is_routine = event.importance == Importance::routine;
    Quota& quota = is_routine ? routine_ : others_;
    quota.numbers.push_back(count_);
    quota.bytes += event.json.size();
    events_.emplace(count_, std::move(event));
    const std::size_t bound = is_routine ? max_routine_bytes : max_result_bytes;
    for (; quota.bytes > bound && quota.numbers.size() > 1; quota.numbers.pop_front()) {
        quota.bytes -= events_.extract(quota.numbers.front()).mapped().json.size();
    }
}

Cursor EventLog::newest() const {
    const Lock lock(mutex_);
    return {id_, shown_};
}

Cursor EventLog::latest() const {
    const Lock lock(mutex_);
    return {id_, count_};
}

EventLog::Page EventLog::read(std::uint64_t after) const {
    const Lock lock(mutex_);
    Page page;
    for (std::size_t bytes = 0; after < shown_ && bytes < event_page_bytes;) {
        const auto next = events_.upper_bound(after);
        if (next != events_.end() && next->first == after + 1) {
            page.events.push_back({{id_, next->first}, {next->second.json}});
        } else {
            const Cursor gap{id_,
                             next == events_.end() ? shown_ : std::min(next->first - 1, shown_)};
            JsonObject lost;
            lost.add("id", Cursor{id_, after + 1}.text() + '-' + std::to_string(gap.number));
            lost.add("cursor", gap.text()).add("type", "lost").add("count", gap.number - after);
            page.events.push_back({gap, lost.json()});
        }
        after = page.events.back().cursor.number;
        bytes += page.events.back().json.text.size();
    }
    page.is_over = ended_ && shown_ == count_ && after >= count_;
    page.is_last = page.is_over && (!held_ || sealed_);
    return page;
}

void EventLog::wake_after(std::uint64_t after, const std::shared_ptr<Waker>& waker) {
    {
        const Lock lock(mutex_);
        if (after >= shown_) {
            std::erase_if(wakers_,
                          [&](const auto& weak) { return weak.expired() || weak.lock() == waker; });
            return wakers_.push_back(waker);
        }
    }
    (*waker)();
}

void EventLog::expect_delivery() {
    const Lock lock(mutex_);
    expects_delivery_ = true;
}

void EventLog::mark_read(std::uint64_t number) {
    const Lock lock(mutex_);
    if (!expects_delivery_) taken_ = std::max(taken_, std::min(number, shown_));
}

void EventLog::mark_taken(std::uint64_t number) {
    const Lock lock(mutex_);
    taken_ = std::max(taken_, number);
}

std::uint64_t EventLog::taken() const {
    const Lock lock(mutex_);
    return taken_;
}

bool EventLog::is_awaited() const {
    const Lock lock(mutex_);
    return taken_ < (expects_delivery_ ? count_ : last_result_);
}

std::vector<Json> EventLog::untaken_results() const {
    const Lock lock(mutex_);
    std::vector<Json> results;
    for (auto next = events_.upper_bound(taken_); next != events_.end(); ++next) {
        if (next->second.importance == Importance::result) results.push_back({next->second.json});
    }
    return results;
}

void EventLog::hold() {
    const Lock lock(mutex_);
    held_ = true;
    shown_ = 0;
}

void EventLog::show(std::uint64_t number) {
    show(number, Lock(mutex_));
}

void EventLog::show(std::uint64_t number, Lock lock) {
    if (number <= shown_) return;
    shown_ = number;
    const std::vector<std::weak_ptr<Waker>> wakers = std::exchange(wakers_, {});
    lock.unlock();
    for (const auto& weak : wakers) {
        if (const auto waker = weak.lock()) (*waker)();
    }
}

bool EventLog::may_resume() const {
    const Lock lock(mutex_);
    return held_ && !sealed_;
}

void EventLog::seal() {
    const Lock lock(mutex_);
    sealed_ = true;
}

void EventLog::restore(const std::vector<storage::Event>& events, std::uint64_t last, bool ended) {
    const Lock lock(mutex_);
    for (const storage::Event& event : events) {
        if (event.number > count_) keep(event);
    }
    // A data folder that is put back from a copy gives the same numbers to other events.
    id_suffix_ = '.' + std::to_string(protocol::random_number() >> 16);
    count_ = std::max(count_, last);
    ended_ = ended;
}

std::vector<storage::Event> EventLog::between(std::uint64_t after, std::uint64_t last) const {
    const Lock lock(mutex_);
    std::vector<storage::Event> events;
    for (auto next = events_.upper_bound(after); next != events_.end() && next->first <= last;) {
        events.push_back(next++->second);
    }
    return events;
}

bool EventLog::ends_at(std::uint64_t number) const {
    const Lock lock(mutex_);
    return ended_ && number == count_;
}

std::size_t EventLog::bytes() const {
    constexpr std::size_t for_itself = 2048, for_each_event = 128;
    const Lock lock(mutex_);
    return for_itself + for_each_event * events_.size() + routine_.bytes + others_.bytes;
}

}  // namespace fulcrum::host
