#include "host/events/event_log.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include <fulcrum/protocol/crypto/primitives.hpp>

#include "host/limits.hpp"

namespace fulcrum::host {

namespace {

/// Its JSON starts with its id.
std::uint64_t run_of(const storage::Event& event) {
    constexpr std::string_view start = R"({"id":")";
    if (!event.json.starts_with(start)) return 0;
    const std::string_view id = std::string_view(event.json).substr(start.size());
    return Cursor::parse(id.substr(0, id.find('"'))).value_or(Cursor{}).run;
}

}  // namespace

std::optional<Cursor> Cursor::parse(std::string_view text) {
    if (text.empty() || text == "0") return Cursor{};
    const auto read = [](std::string_view digits, std::uint64_t& out) {
        const auto [end, fault] = std::from_chars(digits.begin(), digits.end(), out);
        return fault == std::errc{} && end == digits.end();
    };
    Cursor cursor;
    if (const std::size_t dot = text.find('.'); dot != std::string_view::npos) {
        if (!read(text.substr(dot + 1), cursor.run)) return {};
        text = text.substr(0, dot);
    }
    const std::size_t dash = text.find('-');
    if (dash == std::string_view::npos || !read(text.substr(0, dash), cursor.log) ||
        !read(text.substr(dash + 1), cursor.number) || cursor.log == 0) {
        return {};
    }
    return cursor;
}

std::string Cursor::text() const {
    const std::string place = std::to_string(log) + '-' + std::to_string(number);
    return run == 0 ? place : place + '.' + std::to_string(run);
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
    const std::string place = place_of(count_ + 1).text();
    JsonObject event;
    event.add("id", place).add("cursor", place).add("type", type);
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
    Quota& quota = event.importance == Importance::routine ? routine_ : others_;
    quota.numbers.push_back(count_);
    quota.bytes += event.json.size();
    events_.emplace(count_, std::move(event));
    trim();
}

void EventLog::trim() {
    const auto shrink = [&](Quota& quota, std::size_t bound, std::uint64_t last_to_go) {
        while (quota.bytes > bound && quota.numbers.size() > 1 &&
               quota.numbers.front() <= last_to_go) {
            quota.bytes -= events_.extract(quota.numbers.front()).mapped().json.size();
            quota.numbers.pop_front();
        }
    };
    shrink(routine_, max_routine_bytes, count_);
    shrink(others_, max_result_bytes, has_reader_ ? taken_ : count_);
}

void EventLog::forget_routine_events() {
    const Lock lock(mutex_);
    for (const std::uint64_t number : std::exchange(routine_, {}).numbers) events_.erase(number);
}

Cursor EventLog::place_of(std::uint64_t number) const {
    return {id_, number, std::prev(runs_.upper_bound(number))->second};
}

Cursor EventLog::cursor_at(std::uint64_t number) const {
    const Lock lock(mutex_);
    return place_of(number);
}

std::optional<std::uint64_t> EventLog::seen_up_to(const Cursor& cursor) const {
    const Lock lock(mutex_);
    const auto run =
        std::ranges::find_if(runs_, [&](const auto& entry) { return entry.second == cursor.run; });
    // A run that came after the backup was made does not tell when that was.
    if (run == runs_.end()) return 0;
    if (const auto next = std::next(run); next != runs_.end()) {
        return std::min(cursor.number, next->first - 1);
    }
    return cursor.number <= count_ ? std::optional(cursor.number) : std::nullopt;
}

Cursor EventLog::newest() const {
    const Lock lock(mutex_);
    return place_of(shown_);
}

Cursor EventLog::latest() const {
    const Lock lock(mutex_);
    return place_of(count_);
}

EventLog::Page EventLog::read(std::uint64_t after) const {
    const Lock lock(mutex_);
    Page page;
    for (std::size_t bytes = 0; after < shown_ && bytes < event_page_bytes;) {
        const auto next = events_.upper_bound(after);
        if (next != events_.end() && next->first == after + 1) {
            page.events.push_back({place_of(next->first), {next->second.json}});
        } else {
            const Cursor gap =
                place_of(next == events_.end() ? shown_ : std::min(next->first - 1, shown_));
            JsonObject lost;
            lost.add("id", place_of(after + 1).text() + '-' + std::to_string(gap.number));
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

void EventLog::expect_no_reader() {
    const Lock lock(mutex_);
    has_reader_ = false;
    trim();
}

void EventLog::mark_read(std::uint64_t number) {
    const Lock lock(mutex_);
    if (!expects_delivery_) taken_ = std::max(taken_, std::min(number, shown_));
    trim();
}

void EventLog::mark_taken(std::uint64_t number) {
    const Lock lock(mutex_);
    taken_ = std::max(taken_, number);
    trim();
}

std::uint64_t EventLog::taken() const {
    const Lock lock(mutex_);
    return taken_;
}

bool EventLog::is_awaited() const {
    const Lock lock(mutex_);
    return has_reader_ && taken_ < (expects_delivery_ ? count_ : last_result_);
}

bool EventLog::is_full() const {
    const Lock lock(mutex_);
    return others_.bytes >= max_untaken_bytes;
}

std::vector<Json> EventLog::untaken_results() const {
    const Lock lock(mutex_);
    std::vector<Json> results;
    if (!has_reader_) return results;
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
    runs_.erase(runs_.upper_bound(count_), runs_.end());
    for (const storage::Event& event : events) {
        if (event.number <= count_) continue;
        if (const std::uint64_t run = run_of(event); run != runs_.rbegin()->second) {
            runs_[event.number] = run;
        }
        keep(event);
    }
    count_ = std::max(count_, last);
    runs_[count_ + 1] = (protocol::random_number() >> 16) | 1;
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
