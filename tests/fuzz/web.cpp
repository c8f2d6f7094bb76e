// HTTP, WebSocket and /v1, through a real host's routes. No input reaches a socket.
#include <future>
#include <thread>

#include <fulcrum/host/host.hpp>
#include <fulcrum/json/document.hpp>

#include "host/agones/sidecar.hpp"
#include "host/http/http_stream.hpp"
#include "host/rooms/lobby.hpp"
#include "host/transports/websocket.hpp"
#include "protocol/link/link_messages.hpp"
#include "tests/fuzz/sample.hpp"
#include "tests/fuzz/target.hpp"

namespace fulcrum::fuzz {
namespace {

using namespace host;

constexpr std::string_view admin_token = "a-token-for-the-fuzzer";

class RunningHost {
public:
    explicit RunningHost(std::string_view token) {
        set_log_level(LogLevel::off);
        HostDef def{.port = 0, .http_port = 0, .threads = 1, .files = {{"index.html", "<p>"}}};
        def.credentials.admin_token = token;
        def.api.games.bundled = [](const std::string&) { return Result<Scene>(sample_scene()); };
        host_ = Host::create(def).value();
        thread_ = std::thread([this] { host_->run(); });
    }
    ~RunningHost() {
        host_->stop();
        thread_.join();
    }

    Host* operator->() { return host_.get(); }

    /// Runs `work` on the I/O thread, after all that is queued there.
    void on_loop(const std::function<void()>& work) {
        const auto task = std::make_shared<std::packaged_task<void()>>(work);
        std::future<void> done = task->get_future();
        host_->loop().post([task] { (*task)(); });
        done.get();
    }

private:
    std::unique_ptr<Host> host_;
    std::thread thread_;
};

/// A connection whose writes never have to wait.
struct BareStream final : Stream {
    const Endpoint& peer() const override { return address; }
    void hand_over(std::shared_ptr<StreamHandler> next) override {
        handler = std::move(next);
        notify([](StreamHandler& started) { started.on_start(); });
    }
    void write(Bytes bytes) override { write_lasting(bytes, nullptr); }
    void write_lasting(ByteView bytes, std::shared_ptr<const void> /*owner*/) override {
        written += as_text(bytes);
    }
    std::size_t unwritten() const override { return 0; }
    void pause_reading(bool) override {}
    void set_deadline(std::optional<Duration>) override {}
    void finish() override { handler.reset(); }

    void notify(const std::function<void(StreamHandler&)>& call) {
        if (const auto kept = handler) call(*kept);
    }

    Endpoint address;
    std::shared_ptr<StreamHandler> handler;
    std::string written;
};

constexpr unsigned times_out = 1;

bool run_http(ByteView input) {
    static RunningHost host("");
    static const std::vector proxies{Subnet::parse("10.0.0.0/8").value()};
    BareStream stream;
    stream.address.address = parse_address("10.0.0.1").value();
    host.on_loop(
        [&] { stream.hand_over(make_http_stream(host->loop(), stream, host->router(), proxies)); });
    const auto tell = [&](const std::function<void(StreamHandler&)>& call) {
        host.on_loop([&] { stream.notify(call); });
    };
    for (const Piece& piece : split(input)) {
        tell([&](StreamHandler& handler) { handler.on_data(piece.bytes); });
        tell([](StreamHandler& handler) { handler.on_written(); });
        if (piece.has(times_out)) tell([](StreamHandler& handler) { handler.on_deadline(); });
    }
    host.on_loop([&] {
        stream.notify([](StreamHandler& handler) { handler.on_end("the input is over"); });
        stream.finish();
    });
    require(stream.written.empty() || stream.written.starts_with("HTTP/1.1 "));
    require(!stream.written.starts_with("HTTP/1.1 500"));
    return stream.written.starts_with("HTTP/1.1 200") || stream.written.starts_with("HTTP/1.1 101");
}

/// Its mask is zeros, so that the payload can be mutated as it stands.
Bytes frame(std::uint8_t first, ByteView payload) {
    Bytes bytes{first, static_cast<std::uint8_t>(0x80 | payload.size()), 0, 0, 0, 0};
    append(bytes, payload);
    return bytes;
}

std::vector<Bytes> http_seeds() {
    const auto text = [](const char* request) { return Piece{0, bytes_of(request)}; };
    return {
        join(
            {text("GET /?a=%41+b&c HTTP/1.1\r\nHost: a\r\nIf-None-Match: \"1\"\r\n"
                  "X-Forwarded-For: [::1]:5, 10.0.0.2\r\n\r\nHEAD /healthz HTTP/1.0\r\n"),
             text("Connection: keep-alive\r\n\r\nGET /metrics HTTP/1.1\r\nHost: a\r\n\r\n"),
             text(
                 "POST /v1/rooms/%61 HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer x\r\n"
                 "Expect: 100-continue\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n0\r\n\r\n")}),
        join({text("GET /ws HTTP/1.1\r\nHost: a:80\r\nOrigin: http://localhost:5\r\n"
                   "X-Forwarded-Host: b\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                   "Sec-WebSocket-Version: 13\r\n"
                   "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"),
              {0, frame(0x89, as_bytes("ping"))},
              {0, frame(0x82, protocol::encode(protocol::Hello{}))}})};
}

/// Neither the messages nor the ending may depend on where the bytes were cut.
bool run_websocket(ByteView input) {
    WebSocket in_pieces, at_once;
    Bytes all, messages;
    for (const Piece& piece : split(input)) {
        append(all, piece.bytes);
        const protocol::MessageQueue received = in_pieces.receive(piece.bytes);
        append(messages, received.bytes());
        in_pieces.send(received.bytes());
        (void)in_pieces.take_output();
    }
    require(std::ranges::equal(at_once.receive(all).bytes(), messages));
    require(in_pieces.ending().has_value() == at_once.ending().has_value());
    if (in_pieces.ending()) {
        require(in_pieces.ending()->code == at_once.ending()->code);
        in_pieces.close(*in_pieces.ending());
    }
    return !messages.empty();
}

std::vector<Bytes> websocket_seeds() {
    return {join({{0, frame(0x02, as_bytes("first"))},
                  {0, frame(0x89, as_bytes("ping"))},
                  {0, frame(0x80, as_bytes("last"))},
                  {0, frame(0x88, as_bytes("\x03\xe8 bye"))}})};
}

/// `line` is a method, a path under /v1/rooms and a body, with a space between each.
int call(RunningHost& host, std::string_view line) {
    const auto word = [&line] {
        const std::string_view first = line.substr(0, line.find(' '));
        line.remove_prefix(std::min(first.size() + 1, line.size()));
        return std::string(first);
    };
    HttpRequest request{.method = word(), .path = "/v1/rooms" + word(), .body = std::string(line)};
    request.headers["authorization"] = "Bearer " + std::string(admin_token);
    request.query["follow"] = "false";

    const auto answer = std::make_shared<std::promise<HttpResponse>>();
    std::future<HttpResponse> answered = answer->get_future();
    const Responder respond = [answer](HttpResponse given) { answer->set_value(std::move(given)); };
    host.on_loop([&] {
        const auto found = host->router().find(request);
        const auto* refusal = std::get_if<HttpResponse>(&found);
        refusal ? respond(*refusal) : std::get<const Route*>(found)->handler(request, respond);
    });
    const HttpResponse response = answered.get();
    require(response.status != 500);
    if (!response.body.empty()) json::parse_json(response.body, "the answer");
    return response.status;
}

bool run_api(ByteView input) {
    static RunningHost host(admin_token);
    // Steps are the harness's to take: a request may rightly ask for thousands.
    if (asks_for_a_crowd(as_text(input)) || as_text(input).find("ticks") != std::string::npos) {
        return false;
    }
    require(call(host, R"(POST  {"name": "r", "scene": "sample", "paused": true})") == 201);
    bool taken = true;
    for (const Piece& piece : split(input)) taken &= call(host, as_text(piece.bytes)) < 300;
    call(host, "POST /r/step");
    call(host, "GET /r/bodies");
    host.on_loop([] {
        for (Lobby& lobby = host->lobby(); !lobby.rooms().empty();) {
            lobby.close_room(std::string(lobby.rooms().begin()->first), CloseCode::room_closed, "");
        }
    });
    return taken;
}

std::vector<Bytes> api_seeds() {
    std::vector<Bytes> seeds;
    for (
        const char* line :
        {R"(POST  {"name": "s", "scene": {"bodies": []}, "tick_rate": 30, "seed": 1})",
         R"(PATCH /r {"gravity": [0, 1, 0], "properties": {"a": [1], "score": null}})",
         R"(POST /r/messages {"name": "hello", "data": {"a": 1.5}})",
         R"(POST /r/bodies {"prefab": "ball", "position": [0, 2, 0], "velocity": [1, 0, 0]})",
         R"(POST /r/bodies {"shape": {"type": "sphere", "radius": 1}, "controller": {"type": "ship"}})",
         R"(PATCH /r/bodies/a {"position": [0, 1, 0], "mass": 2, "type": "kinematic"})",
         R"(POST /r/bodies/4.1/forces {"force": [5, 0, 0], "mode": "impulse", "point": [0, 0, 1]})",
         R"(POST /r/blasts {"centre": [0, 0, 0], "radius": 5, "impulse": 2})",
         R"(POST /r/joints {"type": "slider", "b": "b", "anchor": [0, 1, 0], "axis": [0, 1, 0]})",
         R"(PATCH /r/joints/j {"motor": {"speed": 2, "max_torque": 50}, "limits": [0, null]})",
         R"(POST /r/queries {"type": "ray", "origin": [0, 5, 0], "translation": [0, -9, 0], "ignore": ["a"]})",
         R"(POST /r/queries {"type": "shape", "origin": [3, 5, 0], "translation": [0, -9, 0], "shape": {"type": "sphere", "radius": 1}})",
         "GET /r/joints/j", "DELETE /r/bodies/b", "GET /r/events", "GET /r/players"}) {
        seeds.push_back(join({{0, bytes_of(line)}}));
    }
    return seeds;
}

Result<std::string> answer_in(const std::vector<Piece>& pieces) {
    return read_answer([&, next = pieces.begin()]() mutable {
        while (next != pieces.end() && next->bytes.empty()) ++next;
        return std::string(next == pieces.end() ? "" : as_text(next++->bytes));
    });
}

/// What Agones answers. It must not depend on where the bytes were cut.
bool run_sidecar(ByteView input) {
    const std::vector<Piece> pieces = split(input);
    Piece all;
    for (const Piece& piece : pieces) append(all.bytes, piece.bytes);
    const Result<std::string> answer = answer_in(pieces), at_once = answer_in({all});
    if (answer && at_once) require(answer.value() == at_once.value());
    if (!answer) return false;
    try {
        const Sidecar::Count found = Sidecar::parse_count(answer.value());
        require(found.count >= 0 && found.capacity >= 0);
        return !Sidecar::parse_game_server(answer.value()).name.empty() || found.capacity > 0;
    } catch (const Sidecar::Failure&) {
        return false;
    }
}

std::vector<Bytes> sidecar_seeds() {
    const auto answer = [](const std::string& headers, const char* body) {
        return join({{0, bytes_of("HTTP/1.1 200 OK\r\n" + headers + "\r\n")}, {0, bytes_of(body)}});
    };
    return {
        answer("", R"({"object_meta": {"name": "a", "labels": {"fulcrum-retiring": ""}},
"status": {"state": "Ready", "address": "203.0.113.7", "ports": [{"name": "web", "port": 7002}],
 "counters": {"rooms": {"count": "1"}, "players": null}}})"),
        answer("Content-Length: 26\r\n", R"({"count":1,"capacity":"9"})"),
        answer("Transfer-Encoding: chunked\r\n", "1\r\n{\r\nd\r\n\"capacity\":9}\r\n0\r\n\r\n")};
}

}  // namespace

const Target api{"api", run_api, api_seeds};
const Target http{"http", run_http, http_seeds};
const Target sidecar{"sidecar", run_sidecar, sidecar_seeds};
const Target websocket{"websocket", run_websocket, websocket_seeds};

}  // namespace fulcrum::fuzz
