#include "host/api/join.hpp"

#include <algorithm>

#include <fulcrum/base/printable.hpp>
#include <fulcrum/base/text.hpp>
#include <fulcrum/protocol/admission/token.hpp>
#include <fulcrum/protocol/limits.hpp>

#include "host/storage/scene_edits.hpp"

namespace fulcrum::host::api {
namespace {

std::string with_sorted_keys(Value value) {
    const bool is_object = value.kind() == json::Kind::object;
    if (!is_object && value.kind() != json::Kind::list) return value.dump();
    std::vector<std::string> parts;
    for (const Value part : is_object ? value.members() : value.items()) {
        std::string& text = parts.emplace_back();
        if (is_object) append_json(text, part.key());
        text += (is_object ? ":" : "") + with_sorted_keys(part);
    }
    if (is_object) std::ranges::sort(parts);
    std::string all;
    for (const std::string& part : parts) all += (all.empty() ? "" : ",") + part;
    return is_object ? '{' + all + '}' : '[' + all + ']';
}

std::string read_printable(Value value, std::size_t longest) {
    std::string text = json::as_text(value);
    if (text.empty() || printable(text, longest) != text)
        value.refuse("must be 1 to " + std::to_string(longest) + " printable bytes");
    return text;
}

std::string read_own_claims(Value object) {
    for (const char* name : protocol::server_claims) {
        if (const auto taken = object.find(name)) taken->refuse("is read by the server itself");
    }
    return object.dump();
}

JsonObject seat_in(const std::string& room, Duration hold) {
    return JsonObject().add("room", room).add("hold", protocol::in_seconds(hold));
}

void seat_with_token(SeatRequest request, protocol::TokenClaims claims, Lobby& lobby,
                     Matchmaker& matchmaker) {
    const protocol::Authenticator& authenticator = lobby.authenticator();
    if (authenticator.admits_guests() && !claims.own.empty())
        throw Failure(409, "claims travel in a token, and this server has no secret to sign one");
    const std::int64_t lifetime = (request.hold + join_token_slack) / std::chrono::seconds(1);
    // Tried before a seat is held, with the longest name that the room could have.
    claims.room.assign(protocol::max_name_size, 'x');
    const std::string trial = authenticator.sign(claims, lifetime);
    if (!trial.empty() && trial.rfind('.') > protocol::max_token_size) {
        throw Failure(400, "claims: are too large; a token may have " +
                               std::to_string(protocol::max_token_size) + " bytes");
    }
    request.grant = [&authenticator, claims, lifetime, hold = request.hold,
                     respond = request.refuse](const std::string& room) mutable {
        claims.room = room;
        JsonObject answer = seat_in(room, hold);
        if (!authenticator.admits_guests())
            answer.add("token", authenticator.sign(claims, lifetime));
        respond(reply(answer));
    };
    matchmaker.seat(std::move(request));
}

/// What strangers may ask for: the games that the operator has put up, and no other file.
class GuestRoutes {
public:
    GuestRoutes(OriginPolicy origins, const Games& games, Lobby& lobby, Matchmaker& matchmaker)
        : origins_(std::move(origins)), games_(games), lobby_(lobby), matchmaker_(matchmaker) {}

    [[nodiscard]] std::optional<HttpResponse> objection_to(const HttpRequest& request) const {
        if (!lobby_.authenticator().admits_guests())
            return HttpResponse::error(404, "this server admits only players with a token");
        if (origins_.admits(request)) return {};
        return HttpResponse::error(403, "pages from this origin may not join (--allow-origin)");
    }

    void list(const Responder& respond) const {
        const auto entry = [&](const std::string& game) {
            std::uint32_t players = 0;
            for (const auto& [name, room] : lobby_.rooms()) {
                if (room->game() == game || (name == "default" && game == served_game()))
                    players += room->status().players;
            }
            return JsonObject().add("name", game).add("players", players).json();
        };
        respond(reply(JsonObject().add("games", json_list(game_names(), entry))));
    }

    void join(const HttpRequest& request, const Responder& respond) {
        const Call call(request, respond, no_files);
        Fields fields(call.json());
        const std::string game = json::as_text(fields.require("game"));
        std::string subject = "#" + std::to_string(++guests_);
        fields.read("sub", subject,
                    [](Value id) { return ' ' + read_printable(id, protocol::max_subject_size); });
        // Rules trust these, and each would let a stranger keep more rooms open.
        for (const char* key : {"params", "claims", "hold", "close_when_empty"}) {
            if (call.json().find(key))
                throw Failure(403, std::string(key) + ": needs the FULCRUM_ADMIN_TOKEN");
        }
        fields.finish();
        if (std::ranges::count(game_names(), game) == 0)
            throw Failure(404, "there is no game " + in_quotes(game));
        if (!take_turn(request.client.address))
            throw Failure(429, "too many seats have been asked for from this address");
        const auto refuse = [game, respond](const HttpResponse& why) {
            if (why.status != 400) return respond(why);
            // The cause may quote the game's files.
            log(LogLevel::error, "a guest could not open " + game + ": " + why.body);
            respond(HttpResponse::error(503, "the game has a fault, which the server has logged"));
        };
        matchmaker_.seat({.game = game,
                          .subject = "guest" + subject,
                          .takes_default_room = game == served_game(),
                          .grant =
                              [respond](const std::string& room) {
                                  respond(reply(seat_in(room, default_seat_hold)));
                              },
                          .refuse = refuse});
    }

private:
    [[nodiscard]] std::string served_game() const {
        return lobby_.served_scene() ? game_of(*lobby_.served_scene()) : "";
    }

    [[nodiscard]] std::vector<std::string> game_names() const {
        namespace fs = std::filesystem;
        std::vector<std::string> in_folder, names;
        std::error_code error, ignored;
        for (fs::directory_iterator next(games_.folder, error), end; !error && next != end;
             next.increment(error)) {
            const std::string name = next->path().filename().string();
            if (is_utf8(name) && !name.starts_with('.') &&
                fs::is_regular_file(next->path() / "scene.json", ignored)) {
                in_folder.push_back(name);
            }
        }
        std::ranges::sort(in_folder);
        const auto add = [&](const std::string& name) {
            if (!name.empty() && std::ranges::count(names, name) == 0) names.push_back(name);
        };
        add(served_game());
        std::ranges::for_each(in_folder, add);
        std::ranges::for_each(games_.listed, add);
        return names;
    }

    bool take_turn(const protocol::IpAddress& address) {
        const Instant now = current_time();
        std::erase_if(paid_until_, [now](const auto& entry) { return entry.second <= now; });
        Instant& paid =
            paid_until_.try_emplace(protocol::subscriber_of(address), now).first->second;
        if (paid - now >= guest_join_interval * guest_join_burst) return false;
        paid += guest_join_interval;
        return true;
    }

    OriginPolicy origins_;
    const Games& games_;
    Lobby& lobby_;
    Matchmaker& matchmaker_;
    /// By when each address will have earned the turns that it has taken.
    std::map<protocol::IpAddress, Instant> paid_until_;
    std::uint64_t guests_ = 0;
};

/// Lets a page of another origin, which the guard has admitted, read the answer.
Responder for_page_of(const HttpRequest& request, const Responder& respond) {
    return [origin = normal_origin(request.header("origin")), respond](HttpResponse response) {
        response.headers.emplace_back("Cache-Control", "no-store");
        if (!origin.empty()) {
            response.headers.emplace_back("Access-Control-Allow-Origin", origin);
            response.headers.emplace_back("Access-Control-Allow-Headers", "Content-Type");
        }
        respond(std::move(response));
    };
}

}  // namespace

std::string read_params(Value object) {
    if (object.members().size() == 0) return {};
    if (object.dump().size() > max_params_bytes)
        object.refuse("may take at most " + std::to_string(max_params_bytes) + " bytes");
    return with_sorted_keys(object);
}

Duration read_close_when_empty(Value seconds) {
    return protocol::from_seconds(json::number_within(seconds, 0.1, 86400));
}

void join_for_backend(const Call& call, Lobby& lobby, Matchmaker& matchmaker) {
    Fields fields(call.json());
    SeatRequest request{
        .game = read_printable(fields.require("game"), max_game_name_bytes),
        .subject = read_printable(fields.require("sub"), protocol::max_subject_size),
        .refuse = call.respond};
    protocol::TokenClaims claims{.subject = request.subject};
    fields.read("params", request.params, read_params);
    fields.read("name", claims.name,
                [](Value name) { return read_printable(name, protocol::max_name_size); });
    fields.read("claims", claims.own, read_own_claims);
    fields.read("hold", request.hold, [](Value seconds) {
        return protocol::from_seconds(json::number_within(seconds, 0.1, 600));
    });
    fields.read("close_when_empty", request.close_when_empty, read_close_when_empty);
    fields.finish();
    lobby.loop().post([request, claims, &lobby, &matchmaker] {
        answer_failures(request.refuse,
                        [&] { seat_with_token(request, claims, lobby, matchmaker); });
    });
}

Route add_guest_routes(Router& router, const OriginPolicy& origins, const Games& games,
                       Lobby& lobby, Matchmaker& matchmaker) {
    const auto routes = std::make_shared<GuestRoutes>(origins, games, lobby, matchmaker);
    const auto guard = [routes](const HttpRequest& request) {
        return routes->objection_to(request);
    };
    const auto list = [routes](const HttpRequest& request, const Responder& respond) {
        routes->list(for_page_of(request, respond));
    };
    const auto join = [routes](const HttpRequest& request, const Responder& respond) {
        const Responder answer = for_page_of(request, respond);
        answer_failures(answer, [&] { routes->join(request, answer); });
    };
    const auto allow = [](const HttpRequest& request, const Responder& respond) {
        for_page_of(request, respond)(no_content());
    };
    router.add({"GET", "/games", list, 0, guard});
    router.add({"OPTIONS", "/v1/join", allow, 0, guard});
    return {"POST", "/v1/join", join, max_join_body_bytes, guard};
}

Route either(const Route& for_guests, const Route& for_backend, Lobby& lobby) {
    const auto has_token = [](const HttpRequest& request) {
        return !request.header("authorization").empty();
    };
    Route both = for_backend;
    both.guard = [=, &lobby](const HttpRequest& request) {
        const bool is_guest = !has_token(request) && lobby.authenticator().admits_guests();
        return (is_guest ? for_guests : for_backend).guard(request);
    };
    both.handler = [=](const HttpRequest& request, const Responder& respond) {
        (has_token(request) ? for_backend : for_guests).handler(request, respond);
    };
    return both;
}

}  // namespace fulcrum::host::api
