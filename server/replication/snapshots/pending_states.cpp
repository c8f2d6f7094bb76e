#include "replication/snapshots/pending_states.hpp"

#include <algorithm>

namespace fulcrum::replication {

using snapshot::bit_of;
using snapshot::page_size;

void PendingStates::update(const Interest& interest) {
    for (const Interest::Departure& departure : interest.departures()) remove(departure.body.index);
    for (Page& page : pages_) {
        const BodyMask changed = ledger_.changed(page.number()) & page.deliveries.members();
        page.unsent |= changed;
        page.confirmed &= ~changed;
    }
    for (const std::uint32_t index : interest.arrivals()) add(index);
}

std::vector<PendingStates::Page>::iterator PendingStates::place_of(std::uint32_t number) {
    return std::ranges::lower_bound(pages_, number, {}, &Page::number);
}

PendingStates::Page* PendingStates::find(std::uint32_t number) {
    const auto place = place_of(number);
    return place != pages_.end() && place->number() == number ? &*place : nullptr;
}

void PendingStates::add(std::uint32_t index) {
    const std::uint32_t number = index / page_size;
    auto page = place_of(number);
    if (page == pages_.end() || page->number() != number) page = pages_.emplace(page, number);
    page->deliveries.insert(index);
    // Its spawn has its state.
    page->unsent &= ~bit_of(index);
    page->due &= page->unsent;
}

void PendingStates::remove(std::uint32_t index) {
    const auto page = place_of(index / page_size);
    page->deliveries.erase(index);
    const BodyMask members = page->deliveries.members();
    for (BodyMask* mask : {&page->unsent, &page->due, &page->confirmed, &page->ranked}) {
        *mask &= members;
    }
    if (members == 0) pages_.erase(page);
}

void PendingStates::mark_lost(std::uint32_t page, std::uint32_t tick) {
    if (Page* found = find(page)) found->deliveries.lost.insert(tick);
}

void PendingStates::unmark_lost(std::uint32_t page, std::uint32_t tick) {
    if (Page* found = find(page)) found->deliveries.lost.erase(tick);
}

BodyMask PendingStates::time_out(PageMask sent, std::uint32_t tick) {
    Page* page = find(sent.page);
    if (page == nullptr) return 0;
    const BodyMask overdue = sent.bodies & page->deliveries.last_sent_at(tick) & ~page->confirmed;
    page->deliveries.doubtful |= overdue;
    page->unsent |= overdue;
    return overdue;
}

void PendingStates::confirm(PageMask sent, std::uint32_t tick) {
    Page* page = sent.bodies != 0 ? find(sent.page) : nullptr;
    if (page == nullptr) return;
    const BodyMask held = sent.bodies & page->deliveries.members();
    snapshot::for_each_body(sent.page, held, [&](std::uint32_t index) {
        if (snapshot::ticks_after(ledger_[index].changed_at, tick) <= 0) {
            page->confirmed |= bit_of(index);
        }
    });
    page->deliveries.doubtful &= ~page->confirmed;
    page->unsent &= ~page->confirmed;
    page->due &= page->unsent;
}

}  // namespace fulcrum::replication
