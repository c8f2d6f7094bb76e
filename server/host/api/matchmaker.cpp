#include "host/api/matchmaker.hpp"

#include <algorithm>
#include <cctype>

#include <fulcrum/base/text.hpp>
#include <fulcrum/protocol/crypto/primitives.hpp>

namespace fulcrum::host {
namespace {

/// Too many for a name to come twice, even over many servers that report to one backend.
constexpr int room_name_digits = 12;
constexpr std::size_t room_name_letters = 40;

std::string fresh_room_name(std::string_view game) {
    std::string name;
    for (const char c : game.substr(0, room_name_letters))
        name += std::isalnum(static_cast<unsigned char>(c)) != 0 ? c : '_';
    name += '-';
    std::uint64_t bits = protocol::random_number();
    for (int i = 0; i < room_name_digits; ++i, bits >>= 4) name += "0123456789abcdef"[bits & 15];
    return name;
}

}  // namespace

const HostedRoom* Matchmaker::hold_seat(const SeatRequest& request) const {
    const Instant now = current_time();
    const auto opening = openings_.find({request.game, request.params});
    std::vector<std::pair<std::size_t, HostedRoom*>> candidates;
    for (const auto& [name, room] : lobby_.rooms()) {
        const bool fits = (room->game() == request.game && room->params() == request.params) ||
                          (request.takes_default_room && name == "default");
        // One that is opening may yet fail to be stored.
        if (!fits || (opening != openings_.end() && opening->second.room == name)) continue;
        SeatBook& seats = room->seats();
        if (seats.expects(request.subject, now)) {
            candidates.emplace_back(0, room.get());
        } else if (const std::size_t free = seats.free_seats(now); free > 0 && lobby_.is_ready()) {
            candidates.emplace_back(free, room.get());
        }
    }
    // Their own room first, and then the fullest, so that matches can start.
    std::ranges::stable_sort(candidates, {}, [](const auto& one) { return one.first; });
    for (const auto& [free, room] : candidates) {
        if (room->seats().hold(request.subject, now, request.hold)) return room;
    }
    return nullptr;
}

void Matchmaker::seat(SeatRequest request) {
    if (const HostedRoom* room = hold_seat(request)) return request.grant(room->name());
    if (!lobby_.is_ready())
        return request.refuse(HttpResponse::error(503, "the server is shutting down"));
    const Pool pool{request.game, request.params};
    Opening& opening = openings_[pool];
    opening.waiting.push_back(std::move(request));
    if (opening.waiting.size() > 1) return;
    opening.room = fresh_room_name(pool.first);
    open_(opening.room, opening.waiting.front(),
          [this, pool, answered = std::make_shared<std::once_flag>()](const HttpResponse& outcome) {
              std::call_once(*answered, [&] {
                  lobby_.loop().post([this, pool, outcome] { finish_opening(pool, outcome); });
              });
          });
}

void Matchmaker::finish_opening(const Pool& pool, const HttpResponse& outcome) {
    Opening opening = std::move(openings_.extract(pool).mapped());
    const auto refuse_all = [&](const HttpResponse& why) {
        for (const SeatRequest& request : opening.waiting) request.refuse(why);
    };
    if (outcome.status >= 400) return refuse_all(outcome);
    const std::shared_ptr<HostedRoom> room = lobby_.find_room(opening.room);
    if (!room || room->seats().free_seats(current_time()) == 0) {
        // Each further room would be as useless.
        lobby_.close_room(opening.room, CloseCode::room_closed, "it had no seat to give");
        return refuse_all(HttpResponse::error(
            409, "a new room of " + in_quotes(pool.first) +
                     " has no seat to give: its max_players is 0, or its rules lock or close it"));
    }
    for (SeatRequest& request : opening.waiting) seat(std::move(request));
}

}  // namespace fulcrum::host
