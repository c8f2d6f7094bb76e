#pragma once

#include "host/http/router.hpp"
#include "host/rooms/lobby.hpp"

namespace fulcrum::host {

struct SeatRequest {
    std::string game;
    std::string params;  ///< As `read_params` gives them, so that equal ones are written alike.
    std::string subject;
    Duration hold = default_seat_hold;
    Duration close_when_empty = joined_room_patience;  ///< If it opens a room.
    bool takes_default_room = false;
    /// One of these two is called, on the I/O thread.
    std::function<void(const std::string& room)> grant;
    Responder refuse;
};

/// Finds players their seats, among the rooms that it has opened for the same game and params. It
/// opens one room at a time for each such pair, and those who ask meanwhile wait for it. For the
/// I/O thread alone.
class Matchmaker {
public:
    /// Opens a room as `POST /v1/rooms` would, and gives its answer on any thread.
    using Opener = std::function<void(const std::string& name, const SeatRequest&, Responder)>;

    Matchmaker(Lobby& lobby, Opener open) : lobby_(lobby), open_(std::move(open)) {}

    void seat(SeatRequest request);

private:
    using Pool = std::pair<std::string, std::string>;
    struct Opening {
        std::string room;
        std::vector<SeatRequest> waiting;
    };

    /// Null if no open room has a seat.
    [[nodiscard]] const HostedRoom* hold_seat(const SeatRequest& request) const;
    void finish_opening(const Pool& pool, const HttpResponse& outcome);

    Lobby& lobby_;
    Opener open_;
    std::map<Pool, Opening> openings_;
};

}  // namespace fulcrum::host
