#include "host/api/api.hpp"

#include <fulcrum/base/text.hpp>
#include <fulcrum/protocol/limits.hpp>

#include "host/api/call.hpp"
#include "host/api/events.hpp"
#include "host/api/join.hpp"
#include "host/rooms/create_room.hpp"
#include "host/storage/scene_edits.hpp"

namespace fulcrum::host {
namespace {

using api::Call;
using api::Failure;
using api::Fields;
using api::Value;

constexpr unsigned threads_per_pool = 2;

/// One that needs no escape in a URL, a file's name or a log.
std::string as_room_name(Value value) {
    const std::string_view name = value.text();
    const auto is_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    const auto is_plain = [&](char c) { return is_word(c) || c == '-' || c == '.' || c == ':'; };
    if (name.empty() || name.size() > protocol::max_name_size || !is_word(name.front()) ||
        !std::ranges::all_of(name, is_plain)) {
        value.refuse("must be 1 to " + std::to_string(protocol::max_name_size) +
                     " letters, digits and _, with - . : allowed after the first");
    }
    return std::string(name);
}

/// What a request may set for one room, in place of its scene's.
struct Overrides {
    std::optional<float> tick_rate;
    std::optional<std::uint32_t> max_players, seed;

    [[nodiscard]] std::shared_ptr<const Scene> on(std::shared_ptr<const Scene> shared) const {
        if (!tick_rate && !max_players && !seed) return shared;
        // The copy shares its shapes, and keeps the original in the library for the next room.
        const auto both =
            std::make_shared<std::pair<Scene, std::shared_ptr<const Scene>>>(*shared, shared);
        Scene& own = both->first;
        own.world.tick_rate = tick_rate.value_or(own.world.tick_rate);
        own.max_players = max_players.value_or(own.max_players);
        if (seed) own.seed = seed;
        return {both, &own};
    }
};

HttpResponse opening_reply(const std::string& name, JsonObject room,
                           std::vector<std::string> warnings, const Status& recorded) {
    if (!recorded) warnings.push_back("it is not being recorded: " + recorded.error().message());
    room.add("warnings", json_list(warnings, [](const std::string& warning) {
                 Json text;
                 append_json(text.text, printable(warning, warning.size()));
                 return text;
             }));
    HttpResponse response = api::reply(room, 201);
    response.headers.emplace_back("Location", "/v1/rooms/" + name);
    return response;
}

}  // namespace

struct Api::RoomRequest {
    RoomDef def;        ///< With no scene, `scene` says which to load.
    std::string scene;  ///< A game's name, or JSON.
    bool is_named = true;
    Overrides overrides;
    RoomOptions options;
    std::shared_ptr<WatchedScene> source;  ///< If there is one, it stands in for `scene`.
    std::string served_game{};             ///< For the error, if there is no such game.
};

Api::Api(const ApiDef& def, std::string admin_token, Lobby& lobby, Router& router)
    : def_(def),
      guard_(std::move(admin_token)),
      lobby_(lobby),
      scenes_(def.games),
      matchmaker_(lobby, std::bind_front(&Api::open_for_players, this)) {
    lobby.on_default_match_over([this] { reopen_default_room(); });
    if (def.watch) watcher_.emplace(lobby);
    if (guard_.has_token()) {
        loaders_.emplace(threads_per_pool);
        parsers_.emplace(threads_per_pool);
    }
    add(router, "GET", "/v1", [this](const HttpRequest&, const Responder& respond) {
        const auto quoted = [](const std::string& route) { return Json{'"' + route + '"'}; };
        respond(api::reply(JsonObject().add("routes", json_list(routes_, quoted))));
    });
    add(router, "GET", "/v1/rooms", [this](const HttpRequest&, const Responder& respond) {
        const auto entry = [](const auto& room) { return api::describe(*room.second).json(); };
        respond(api::reply(JsonObject().add("rooms", json_list(lobby_.rooms(), entry))));
    });
    add(router, "POST", "/v1/rooms", [this](const HttpRequest& request, const Responder& respond) {
        parse_on(*loaders_, request, respond,
                 [this](const auto& call) { load_room(read_room_request(*call), call->respond); });
    });
    const std::string room = "/v1/rooms/{room}";
    add(router, "DELETE", room, [this](const HttpRequest& request, const Responder& respond) {
        const std::shared_ptr<HostedRoom> doomed = room_of(request);
        lobby_.close_room(doomed->name(), CloseCode::room_closed, "the room was deleted");
        // Answered after the closing, so that the last event is there to be read.
        doomed->visit(
            [&closed = *doomed, respond](RoomServer*) { api::answer_deletion(closed, respond); });
    });
    add(router, "GET", room + "/events",
        [this](const HttpRequest& request, const Responder& respond) {
            respond(api::events_of(lobby_, request));
        });
    for (const auto operations :
         {api::room_operations(), api::player_operations(), api::rules_operations(),
          api::body_operations(), api::command_operations(), api::joint_operations(),
          api::assembly_operations(), api::force_and_query_operations(),
          api::storage_operations()}) {
        for (const api::Operation& operation : operations) {
            add(router, operation.method, room + operation.path,
                [this, operation](const HttpRequest& request, const Responder& respond) {
                    operate(operation, request, respond);
                });
        }
    }
}

Route Api::guarded_route(const std::string& method, const std::string& pattern, Handler handler) {
    routes_.push_back(method + ' ' + pattern);
    return {
        .method = method,
        .pattern = pattern,
        .handler =
            [handler = std::move(handler)](const HttpRequest& request, const Responder& respond) {
                api::answer_failures(respond, [&] { handler(request, respond); });
            },
        .max_body = method == "GET" ? 0 : max_api_body_bytes,
        .guard = [this](const HttpRequest& request) { return objection_to(request); }};
}

void Api::add(Router& router, const std::string& method, const std::string& pattern,
              Handler handler) {
    router.add(guarded_route(method, pattern, std::move(handler)));
}

void Api::add_join_routes(Router& players, Router& backend, const OriginPolicy& origins) {
    const auto seat = [this](const HttpRequest& request, const Responder& respond) {
        parse_on(*parsers_, request, respond,
                 [this](const auto& call) { api::join_for_backend(*call, lobby_, matchmaker_); });
    };
    Route for_backend = guarded_route("POST", "/v1/join", seat);
    for_backend.max_body = max_join_body_bytes;
    Route for_guests = api::add_guest_routes(players, origins, def_.games, lobby_, matchmaker_);
    if (&players == &backend) return players.add(api::either(for_guests, for_backend, lobby_));
    players.add(std::move(for_guests));
    backend.add(std::move(for_backend));
}

std::optional<HttpResponse> Api::objection_to(const HttpRequest& request) {
    if (!guard_.has_token()) {
        return HttpResponse::error(404, "/v1 is off; set FULCRUM_ADMIN_TOKEN to turn it on");
    }
    std::optional<HttpResponse> objection = guard_.objection_to(request, current_time());
    if (objection) ++lobby_.metrics().refused_requests;
    return objection;
}

std::shared_ptr<HostedRoom> Api::room_of(const HttpRequest& request) const {
    const std::string& name = request.parameters.at("room");
    std::shared_ptr<HostedRoom> room = lobby_.find_room(name);
    if (!room) throw Failure(404, "there is no room " + in_quotes(name));
    return room;
}

void Api::parse_on(WorkerPool& pool, const HttpRequest& request, const Responder& respond,
                   CallHandler handler) {
    pool.post([this, own = request, respond, handler = std::move(handler)]() mutable {
        try {
            api::answer_failures(respond, [&] {
                handler(std::make_shared<const Call>(std::move(own), respond, scenes_.files()));
            });
        } catch (const std::exception& error) {
            log(LogLevel::error, std::string("a request to /v1 failed: ") + error.what());
        }
    });
}

void Api::operate(const api::Operation& operation, const HttpRequest& request,
                  const Responder& respond) {
    const auto hand_to_room = [operation,
                               room = room_of(request)](const std::shared_ptr<const Call>& call) {
        const api::Awaits awaits = api::awaited_by(*call, operation);
        room->visit([&hosted = *room, call, awaits,
                     work = operation.prepare(*call)](RoomServer* server) {
            api::answer_failures(call->respond, [&] {
                if (!server) throw Failure(404, "the room has closed");
                std::optional<HttpResponse> response =
                    work({hosted, *server, server->room(), awaits});
                hosted.publish_status();
                if (response)
                    api::answer_once_stored(hosted, awaits, call->respond, *std::move(response));
            });
        });
    };
    parse_on(*parsers_, request, respond, hand_to_room);
}

Api::RoomRequest Api::read_room_request(const Call& call) {
    Fields fields(call.json());
    RoomRequest request{.def = {.name = as_room_name(fields.require("name"))}};
    const Value source = fields.require("scene");
    Overrides& overrides = request.overrides;
    fields.read("tick_rate", overrides.tick_rate, json::within(1, 1000));
    fields.read("max_players", overrides.max_players, json::whole<std::uint32_t>(0, 65535));
    fields.read("seed", overrides.seed, json::whole<std::uint32_t>());
    fields.read("params", request.def.params, api::read_params);
    RoomOptions& options = request.options;
    fields.read("paused", options.paused, json::as_bool);
    fields.read("record", options.record, json::as_bool);
    fields.read("close_when_empty", options.close_when_empty, api::read_close_when_empty);
    fields.finish();

    request.is_named = source.kind() == json::Kind::text;
    if (!request.is_named && source.kind() != json::Kind::object) {
        source.refuse_kind("a game's name or a scene object");
    }
    request.scene = request.is_named ? json::as_text(source) : source.dump();
    return request;
}

bool Api::is_served(const std::string& game) const {
    return lobby_.served_scene() && game_of(*lobby_.served_scene()) == game;
}

void Api::open_for_players(const std::string& name, const SeatRequest& wanted,
                           const Responder& respond) {
    RoomRequest request{.def = {.name = name, .params = wanted.params, .game = wanted.game},
                        .scene = wanted.game,
                        .options = {.close_when_empty = wanted.close_when_empty}};
    if (lobby_.served_scene()) request.served_game = game_of(*lobby_.served_scene());
    if (is_served(wanted.game) && served_source_) {
        request.source = served_source_->unread_copy();
    } else if (is_served(wanted.game)) {
        request.def.scene = lobby_.served_scene();
    }
    start_loading(std::move(request), respond);
}

void Api::reopen_default_room() {
    if (!lobby_.served_scene() || !lobby_.is_ready() || lobby_.find_room("default")) return;
    if (const Duration early = next_reopening_ - current_time(); early > Duration(0))
        return lobby_.loop().after(early, [this] { reopen_default_room(); });
    next_reopening_ = current_time() + reopening_interval;
    start_loading({.def = {.scene = lobby_.served_scene()}}, [](const HttpResponse& outcome) {
        if (outcome.status >= 400) log(LogLevel::error, "not reopened: " + outcome.body, "default");
    });
}

void Api::start_loading(RoomRequest request, const Responder& respond) {
    if (!loaders_) loaders_.emplace(threads_per_pool);
    loaders_->post([this, request = std::move(request), respond] {
        try {
            api::answer_failures(respond, [&] { load_room(request, respond); });
        } catch (const std::exception& error) {
            log(LogLevel::error, std::string("not opened: ") + error.what(), request.def.name);
        }
    });
}

void Api::load_room(const RoomRequest& request, const Responder& respond) {
    const auto load = [this, is_named = request.is_named, overrides = request.overrides,
                       text = request.scene, is_game = !request.def.game.empty(),
                       served =
                           request.served_game](const FileReader& reader) -> SceneLibrary::Loaded {
        const auto loaded =
            is_named ? scenes_.by_name(text, reader) : scenes_.from_json(text, reader);
        if (!loaded && is_game && loaded.error().field == "scene") {
            return Error{
                "game",
                loaded.error().cause +
                    (served.empty() ? "" : "; this server was started with " + in_quotes(served))};
        }
        if (!loaded) return loaded.error();
        return overrides.on(loaded.value());
    };
    RoomDef def = request.def;
    std::shared_ptr<WatchedScene> watched = request.source;
    if (watcher_ && !def.scene && !watched)
        watched = std::make_shared<WatchedScene>(load, scenes_.files(), def_.games.folder);
    if (!def.scene) def.scene = or_refuse(watched ? watched->load() : load({}));
    const auto server = std::make_shared<RoomServer>(or_refuse(create_room(def)), current_time);
    if (watched) watched->accept(*def.scene);
    lobby_.loop().post([this, def, server, watched, options = request.options, respond] {
        api::answer_failures(respond, [&] {
            open_room(std::move(*server), options, respond);
            if (watched) {
                watcher_->follow({def.name, watched, options, false, def.params, def.game});
            } else if (watcher_) {
                watcher_->follow_successor(def.name);
            }
        });
    });
}

void Api::watch_rooms(const std::shared_ptr<WatchedScene>& source) {
    if (!watcher_) return;
    if (source->has_files()) {
        served_source_ = source;
        watcher_->follow({.name = "default", .scene = source, .lasting = true});
    }
    for (const auto& [name, room] : lobby_.rooms()) {
        if (watcher_->follows(name)) continue;
        const RoomStatus status = room->status();
        const auto overrides = std::make_shared<Overrides>();
        const auto load = [this, overrides,
                           game = status.scene](const FileReader& reader) -> SceneLibrary::Loaded {
            const auto loaded = scenes_.by_name(game, reader);
            if (!loaded) return loaded.error();
            return overrides->on(loaded.value());
        };
        const auto watched =
            served_source_ && is_served(room->game())
                ? served_source_->unread_copy()
                : std::make_shared<WatchedScene>(load, scenes_.files(), def_.games.folder);
        const SceneLibrary::Loaded loaded = watched->load();
        if (!watched->has_files()) continue;
        if (loaded) {
            // What differs from the file is taken to be what the request had set.
            const Scene& scene = *loaded.value();
            if (scene.world.tick_rate != status.tick_rate) overrides->tick_rate = status.tick_rate;
            if (scene.max_players != status.max_players)
                overrides->max_players = status.max_players;
            watched->accept(scene);
        }
        watcher_->follow({name,
                          watched,
                          {.paused = status.paused, .close_when_empty = room->close_when_empty()},
                          false,
                          room->params(),
                          room->game()});
    }
}

void Api::open_room(RoomServer server, const RoomOptions& options, const Responder& respond) {
    const std::string name = server.room().name();
    if (lobby_.find_room(name)) throw Failure(409, "there is already a room " + in_quotes(name));
    if (options.record.value_or(false) && lobby_.storage() == nullptr) {
        throw Failure(409, api::no_data_folder);
    }
    if (lobby_.rooms().size() >= def_.max_rooms) {
        throw Failure(503, "the server has its limit of " + std::to_string(def_.max_rooms) +
                               " rooms (--max-rooms)");
    }
    const std::vector<std::string> warnings = server.room().scene().warnings;
    const auto opened = lobby_.open_room(std::move(server), options);
    if (!opened) throw Failure(503, opened.error().message());
    log(LogLevel::info, "opened", name);

    const std::shared_ptr<HostedRoom>& room = opened.value();
    const JsonObject description = api::describe(*room, api::Awaits::room)
                                       .add("first_cursor", Cursor{room->events()->id()}.text());
    api::await_opening(*room, [this, &loop = lobby_.loop(), room, respond, description, warnings](
                                  const Status& saved, const Status& recorded) {
        if (saved) return respond(opening_reply(room->name(), description, warnings, recorded));
        loop.post([this, room, respond, saved] {
            if (lobby_.find_room(room->name()) == room) {
                lobby_.close_room(room->name(), CloseCode::room_closed,
                                  "the room could not be saved");
            }
            respond(HttpResponse::error(
                507, "the room is not opened, as it cannot be saved: " + saved.error().message()));
        });
    });
}

}  // namespace fulcrum::host
