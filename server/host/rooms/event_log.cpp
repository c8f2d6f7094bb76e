#include "host/rooms/event_log.hpp"

#include <charconv>

#include "host/limits.hpp"
#include "protocol/crypto/primitives.hpp"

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

EventLog::EventLog() : id_((protocol::random_number() >> 16) + 1) {}

void EventLog::add(Worth worth, std::string_view type, std::uint64_t tick,
                   const JsonObject& details) {
    append(worth, type, tick, details, false);
}

void EventLog::end(std::uint64_t tick, const JsonObject& details) {
    append(Worth::result, "room_closed", tick, details, true);
}

void EventLog::append(Worth worth, std::string_view type, std::uint64_t tick,
                      const JsonObject& details, bool is_last) {
    std::vector<std::weak_ptr<Waker>> wakers;
    {
        const std::scoped_lock lock(mutex_);
        JsonObject event;
        event.add("cursor", Cursor{id_, ++count_}.text()).add("type", type).add("tick", tick);
        if (const std::string object = details.json().text; object != "{}") {
            event.splice(std::string_view(object).substr(1, object.size() - 2));
        }
        Shelf& shelf = shelves_.at(static_cast<std::size_t>(worth));
        shelf.numbers.push_back(count_);
        shelf.bytes += (events_[count_] = event.json()).text.size();
        const std::size_t bound = worth == Worth::result ? max_result_bytes : max_routine_bytes;
        for (; shelf.bytes > bound && shelf.numbers.size() > 1; shelf.numbers.pop_front()) {
            shelf.bytes -= events_.extract(shelf.numbers.front()).mapped().text.size();
        }
        ended_ = is_last;
        wakers.swap(wakers_);
    }
    for (const auto& weak : wakers) {
        if (const auto waker = weak.lock()) (*waker)();
    }
}

Cursor EventLog::newest() const {
    const std::scoped_lock lock(mutex_);
    return {id_, count_};
}

EventLog::Page EventLog::read(std::uint64_t after) const {
    const std::scoped_lock lock(mutex_);
    Page page;
    std::size_t bytes = 0;
    auto next = events_.upper_bound(after);
    for (; next != events_.end() && bytes < event_page_bytes; after = (next++)->first) {
        if (const Cursor gap{id_, next->first - 1}; gap.number > after) {
            JsonObject lost;
            lost.add("cursor", gap.text()).add("type", "lost").add("count", gap.number - after);
            page.events.push_back({gap, lost.json()});
        }
        page.events.push_back({{id_, next->first}, next->second});
        bytes += next->second.text.size();
    }
    page.is_last = ended_ && next == events_.end();
    return page;
}

void EventLog::wake_after(std::uint64_t after, const std::shared_ptr<Waker>& waker) {
    {
        const std::scoped_lock lock(mutex_);
        if (after >= count_) {
            std::erase_if(wakers_,
                          [&](const auto& weak) { return weak.expired() || weak.lock() == waker; });
            return wakers_.push_back(waker);
        }
    }
    (*waker)();
}

}  // namespace fulcrum::host
