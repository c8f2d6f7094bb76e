#include "host/server/routes.hpp"

#include "host/rooms/lobby.hpp"
#include "host/transports/game_stream.hpp"
#include "host/transports/websocket.hpp"

namespace fulcrum::host {
namespace {

std::string content_type_of(std::string_view path) {
    static const StringMap types{{"html", "text/html; charset=utf-8"},
                                 {"js", "text/javascript; charset=utf-8"},
                                 {"css", "text/css; charset=utf-8"},
                                 {"txt", "text/plain; charset=utf-8"},
                                 {"json", "application/json"},
                                 {"map", "application/json"},
                                 {"wasm", "application/wasm"},
                                 {"svg", "image/svg+xml"},
                                 {"png", "image/png"},
                                 {"ico", "image/x-icon"}};
    const auto found = types.find(path.substr(path.rfind('.') + 1));
    return found == types.end() ? "application/octet-stream" : found->second;
}

Route file_route(std::string pattern, const StaticFile& file) {
    const std::string tag = '"' + std::to_string(std::hash<std::string_view>()(file.bytes)) + '"';
    // Browsers ask each time whether their copy is current, so an upgrade shows at once.
    const HttpResponse whole{.content_type = content_type_of(file.path),
                             .lasting_body = file.bytes,
                             .headers = {{"ETag", tag}, {"Cache-Control", "no-cache"}}};
    return {"GET", std::move(pattern),
            [whole, tag](const HttpRequest& request, const Responder& respond) {
                const bool is_current =
                    request.header("if-none-match").find(tag) != std::string_view::npos;
                respond(is_current ? HttpResponse{.status = 304, .headers = whole.headers} : whole);
            }};
}

/// Empty for a well-formed opening handshake (RFC 6455, section 4.2.1).
std::optional<HttpResponse> fault_in_upgrade(const HttpRequest& request) {
    if (request.method != "GET" || !request.header_lists("upgrade", "websocket") ||
        !request.header_lists("connection", "upgrade") ||
        request.header("sec-websocket-version") != "13") {
        HttpResponse response = HttpResponse::error(
            426, "/ws takes WebSocket version 13; a proxy must pass Upgrade and Connection on");
        response.headers = {
            {"Upgrade", "websocket"}, {"Connection", "Upgrade"}, {"Sec-WebSocket-Version", "13"}};
        return response;
    }
    if (request.before_http_1_1) return HttpResponse::error(400, "a WebSocket opens with HTTP/1.1");
    constexpr std::string_view base64 =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    if (const std::string_view key = request.header("sec-websocket-key");
        key.size() != 24 || key.find_first_not_of(base64) != 22 || !key.ends_with("==")) {
        return HttpResponse::error(400, "Sec-WebSocket-Key must be 16 bytes in base64");
    }
    return {};
}

}  // namespace

void add_health_routes(Router& router, const Lobby& lobby) {
    router.add({"GET", "/healthz",
                [](const HttpRequest&, const Responder& respond) { respond({.body = "ok\n"}); }});
    router.add({"GET", "/readyz", [&lobby](const HttpRequest&, const Responder& respond) {
                    respond(lobby.is_ready()
                                ? HttpResponse{.body = "ready\n"}
                                : HttpResponse::error(503, "the server is shutting down"));
                }});
}

void add_websocket_route(Router& router, Lobby& lobby, OriginPolicy origins) {
    const auto upgrade = [&lobby, origins = std::move(origins),
                          refusals = std::make_shared<ThrottledLog>()](const HttpRequest& request,
                                                                       const Responder& respond) {
        if (const auto fault = fault_in_upgrade(request)) return respond(*fault);
        if (!origins.admits(request)) {
            const std::string origin(request.header("origin").substr(0, 200));
            const std::string cause =
                "pages from " + origin +
                " may not connect; to admit them, start the server with --allow-origin " +
                (normal_origin(origin).empty() ? "'*'" : origin);
            (*refusals)(LogLevel::warning,
                        "refused ws " + to_string(request.client.address) + ": " + cause);
            return respond(HttpResponse::error(403, cause));
        }
        respond({.status = 101,
                 .headers = {{"Upgrade", "websocket"},
                             {"Connection", "Upgrade"},
                             {"Sec-WebSocket-Accept",
                              WebSocket::accept_value(request.header("sec-websocket-key"))}},
                 .upgrade = [&lobby, client = request.client](Stream& stream) {
                     return make_game_stream(lobby, stream, Framing::websocket, client);
                 }});
    };
    router.add({"GET", "/ws", upgrade});
}

void add_asset_route(Router& router, Lobby& lobby) {
    const auto serve = [&lobby](const HttpRequest& request, const Responder& respond) {
        const std::string& name = request.parameters.at("name");
        auto bytes = lobby.assets().find("assets/" + name);
        if (!bytes) return respond(HttpResponse::error(404, "no open room has this asset"));
        // The name follows from the content, so a copy is good for ever. Only a client that was
        // admitted is told the name, so a game's page may be on any site.
        const std::string tag = '"' + name + '"';
        HttpResponse response{.content_type = "model/gltf-binary",
                              .headers = {{"ETag", tag},
                                          {"Cache-Control", "public, max-age=31536000, immutable"},
                                          {"Access-Control-Allow-Origin", "*"}}};
        if (request.header("if-none-match").find(tag) != std::string_view::npos) {
            response.status = 304;
        } else {
            response.lasting_body = *bytes;
            response.body_owner = std::move(bytes);
        }
        respond(std::move(response));
    };
    router.add({"GET", "/assets/{name}", serve});
}

void add_file_routes(Router& router, const std::vector<StaticFile>& files) {
    for (const StaticFile& file : files) {
        router.add(file_route("/" + std::string(file.path), file));
        if (file.path == "index.html") router.add(file_route("/", file));
    }
    router.add(
        file_route("/", {"index.txt", "Fulcrum is running. It was built without its viewer.\n"}));
}

}  // namespace fulcrum::host
