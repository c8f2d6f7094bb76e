#include <unistd.h>

#include <fstream>
#include <future>

#include <fulcrum/base/text.hpp>
#include <fulcrum/host/processors.hpp>
#include <fulcrum/protocol/crypto/primitives.hpp>

#include "host/agones/sidecar.hpp"
#include "host/http/request_parser.hpp"
#include "host/http/router.hpp"
#include "host/http/trust.hpp"
#include "host/net/event_loop.hpp"
#include "host/rooms/tick_schedule.hpp"
#include "host/transports/websocket.hpp"
#include "host/worker_pool.hpp"
#include "tests/support/catch.hpp"

namespace fulcrum::host {
namespace {

using namespace std::chrono_literals;

struct FunctionJob final : Job {
    explicit FunctionJob(std::function<void()> work) : body(std::move(work)) {}
    void run() override { body(); }
    std::function<void()> body;
};

TEST_CASE("the CPU quota is the tightest on the way to the process's cgroup", "[processors]") {
    namespace fs = std::filesystem;
    const auto quota = [](const std::string& groups, const StringMap& files) {
        const fs::path root = fs::temp_directory_path() / ("cgroups-" + std::to_string(getpid()));
        const auto write = [&](const fs::path& path, const std::string& text) {
            fs::create_directories((root / path).parent_path());
            std::ofstream(root / path) << text << '\n';
        };
        write("proc/self/cgroup", groups);
        for (const auto& [path, text] : files) write("sys/fs/cgroup/" + path, text);
        const double cores = cpu_quota(root).value_or(0);
        fs::remove_all(root);
        return cores;
    };
    CHECK(quota("0::/", {{"cpu.max", "max 100000"}}) == 0);
    CHECK(quota("0::/", {{"cpu.max", "150000 100000"}}) == 1.5);
    CHECK(quota("0::/a/b:c/d", {{"a/cpu.max", "800000 100000"},
                                {"a/b:c/cpu.max", "100000 50000"},
                                {"a/b:c/d/cpu.max", "max 100000"},
                                {"other/cpu.max", "1000 100000"}}) == 2);
    CHECK(quota("3:cpuset:/\n2:cpu,cpuacct:/docker/f00\n0::/",
                {{"cpu/cpu.cfs_quota_us", "50000"}, {"cpu/cpu.cfs_period_us", "100000"}}) == 0.5);
    CHECK(quota("1:cpu:/a", {{"cpu/cpu.cfs_quota_us", "-1"},
                             {"cpu/cpu.cfs_period_us", "100000"},
                             {"cpu/a/cpu.cfs_quota_us", "300000"},
                             {"cpu/a/cpu.cfs_period_us", "100000"}}) == 3);
}

TEST_CASE("ticks do not drift, however late each one is taken", "[schedule]") {
    TickSchedule schedule(60.0, {});
    std::uint64_t dropped = 0;
    for (int tick = 0; tick < 60 * 3600; ++tick)
        dropped += schedule.take(schedule.due() + (tick % 40) * 1ms);
    CHECK(dropped == 0);
    CHECK(schedule.due() == Instant{} + 1h);
}

TEST_CASE("a stall is caught up for a few ticks only", "[schedule]") {
    TickSchedule schedule(60.0, {});
    const Instant now = Instant{} + 2s + 1ms;
    std::uint64_t dropped = 0;
    unsigned taken = 0;
    for (; schedule.due() <= now; ++taken) dropped += schedule.take(now);
    CHECK(taken == max_catch_up_ticks);
    CHECK(taken + dropped == 121);
}

TEST_CASE("a job never runs early or beside itself, and misses no request", "[pool]") {
    std::atomic<int> inside = 0, overlaps = 0, asked = 0, seen = 0;
    const auto job = std::make_shared<FunctionJob>([&] {
        overlaps += inside++;
        seen = asked.load();
        std::this_thread::yield();
        --inside;
    });
    std::promise<Instant> ran_at;
    const Instant wanted = current_time() + 30ms;
    WorkerPool pool(4);
    pool.schedule(job, current_time() + 1h);
    pool.schedule(std::make_shared<FunctionJob>([&] { ran_at.set_value(current_time()); }), wanted);
    for (int i = 0; i < 20000; ++i) {
        ++asked;
        pool.schedule(job, current_time());
    }
    while (seen != asked) std::this_thread::sleep_for(1ms);
    CHECK(overlaps == 0);
    CHECK(ran_at.get_future().get() >= wanted);
}

TEST_CASE("a job that blocks leaves the time and the tasks to the other workers", "[pool]") {
    std::promise<void> timed, helped, done;
    WorkerPool pool(2);
    pool.schedule(std::make_shared<FunctionJob>([&] { timed.set_value(); }), current_time() + 40ms);
    pool.schedule(std::make_shared<FunctionJob>([&] {
                      pool.post(std::make_shared<FunctionJob>([&] { helped.set_value(); }));
                      helped.get_future().wait();
                      timed.get_future().wait();
                      done.set_value();
                  }),
                  current_time() + 10ms);
    CHECK(done.get_future().wait_for(30s) == std::future_status::ready);
}

TEST_CASE("requests parse the same however they are cut", "[http]") {
    const std::string text =
        "POST /rooms/a%2Fb?x=1+2&y=%41&z HTTP/1.1\r\nX-Empty:\r\nX-List: a \r\nx-list: B\r\n"
        "Host: a\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nhe\r\n3\r\nllo\r\n0\r\nX-List: c\r\n\r\n"
        "GET http://example.com HTTP/1.0\r\n\r\n";
    const std::size_t piece = GENERATE(1, 7, 1000);
    RequestParser parser;
    std::vector<HttpRequest> requests;
    for (std::size_t start = 0; start < text.size(); start += piece) {
        for (std::string_view input = std::string_view(text).substr(start, piece);
             !input.empty();) {
            const auto progress = parser.parse(input);
            REQUIRE(progress != RequestParser::Progress::failed);
            if (progress == RequestParser::Progress::has_head) REQUIRE(parser.limit_body(5));
            if (progress == RequestParser::Progress::has_request)
                requests.push_back(parser.request());
        }
    }
    REQUIRE(requests.size() == 2);
    CHECK(requests[0].query == StringMap{{"x", "1 2"}, {"y", "A"}, {"z", ""}});
    CHECK(requests[0].header("x-list") == "a, B");
    CHECK(requests[0].header_lists("x-list", "b"));
    CHECK(requests[0].body == "hello");
    CHECK(requests[1].path == "/");
    CHECK_FALSE(parser.keep_alive());

    Router router;
    router.add({"POST", "/rooms/{name}"});
    CHECK(std::holds_alternative<const Route*>(router.find(requests[0])));
    CHECK(requests[0].parameters.at("name") == "a/b");
}

TEST_CASE("a forwarded address is believed only as far as trusted proxies wrote it", "[http]") {
    const std::vector proxies{Subnet::parse("10.0.0.0/9").value(),
                              Subnet::parse("fd00::/8").value()};
    const auto client = [&](const char* peer, const char* forwarded) {
        HttpRequest request{.headers = {{"x-forwarded-for", forwarded}}};
        identify_client(request, {parse_address(peer).value()}, proxies);
        return to_string(request.client.address);
    };
    CHECK(client("10.128.0.1", "192.0.2.1") == "10.128.0.1");
    CHECK(client("10.127.0.1", "192.0.2.1") == "192.0.2.1");
    CHECK(client("10.0.0.1", "10.0.0.9, 192.0.2.1:5000, fd00::2") == "192.0.2.1");
    CHECK(client("fd00::1", "[2001:db8::1]:5000") == "2001:db8::1");
    CHECK(client("10.0.0.1", "192.0.2.1, unknown") == "10.0.0.1");
    for (const char* bad : {"", "10.0.0.0/33", "10.0.0.0/", "::/129", "10.0.0/8", "::/-1"}) {
        CHECK_FALSE(Subnet::parse(bad));
    }
}

TEST_CASE("an origin is admitted if it is the server's own, listed, or local", "[http]") {
    const auto admits = [](const OriginPolicy& policy, const char* origin, bool via_proxy = false) {
        return policy.admits({.headers = {{"origin", origin},
                                          {"host", "Game.example:443"},
                                          {"x-forwarded-host", "front.example"}},
                              .via_trusted_proxy = via_proxy});
    };
    const OriginPolicy strict{.listed = {normal_origin("https://Friend.example:443/")}};
    CHECK(admits(strict, "https://game.example"));
    CHECK(admits(strict, "https://friend.example"));
    CHECK(admits(strict, "https://front.example", true));
    for (const char* stranger :
         {"https://front.example", "http://friend.example", "https://game.example:8443",
          "https://game.example.evil.example", "http://localhost:5173", "null", ""}) {
        CHECK_FALSE(admits(strict, stranger));
    }
    for (const char* local :
         {"http://localhost:5173", "http://127.0.0.1", "http://[::1]:3000", "http://[::1]"}) {
        CHECK(admits({.loopback = true}, local));
    }
    CHECK_FALSE(admits({.loopback = true}, "http://localhost.evil.example"));
    CHECK_FALSE(admits({.loopback = true}, "http://127.0.0.1.evil.example"));
    CHECK(admits({.listed = {"*"}}, "null"));
}

TEST_CASE("a WebSocket's close is a close wherever it is cut", "[websocket]") {
    using namespace std::string_view_literals;
    const auto frame = as_bytes("\x88\x8a\0\0\0\0\x03\xe8\xe2\x82\xac \xc3\xa9t!"sv);
    for (std::size_t cut = 0; cut <= frame.size(); ++cut) {
        CAPTURE(cut);
        WebSocket socket;
        (void)socket.receive(frame.first(cut));
        (void)socket.receive(frame.subspan(cut));
        REQUIRE(socket.ending());
        CHECK(socket.ending()->code == CloseCode::connection_lost);
    }
}

TEST_CASE("an HTTP answer is the first one that comes", "[agones]") {
    const auto answer = [](int first, int second) {
        const std::string rest = " X\r\nContent-Length: 3\r\n\r\na\nb";
        return read_answer([&] {
            return "HTTP/1.1 " + std::to_string(first) + rest + "HTTP/1.1 " +
                   std::to_string(second) + rest;
        });
    };
    CHECK(answer(200, 500).value() == "a\nb");
    for (const std::string interim : {"100 Continue", "103 Early Hints"}) {
        const auto read = [&] {
            return "HTTP/1.1 " + interim + "\r\n\r\nHTTP/1.1 204 No Content\r\n\r\n";
        };
        CHECK(read_answer(read));
    }
    CHECK(answer(500, 200).error().cause.starts_with("status 500 a"));
    CHECK(answer(500, 200).error().cause.find('\n') == std::string::npos);
}

TEST_CASE("a webhook's URL is taken apart", "[http]") {
    const auto parts = [](const std::string& text) {
        const Result<HttpUrl> url = HttpUrl::parse(text);
        return url ? url->client.host + ' ' + std::to_string(url->client.port) + ' ' + url->path
                   : "refused";
    };
    CHECK(parts("HTTP://a.example") == "a.example 80 /");
    CHECK(parts("https://a.example?to=http://b/#c") == "a.example 443 /?to=http://b/");
    CHECK(parts("http://[::1]:81/x@y") == "::1 81 /x@y");
    CHECK(parts("http://[::1]") == "::1 80 /");
    for (const char* bad : {"http://", "http://:80", "http://a:0", "http://a:8x", "http://::1",
                            "http://[::1", "/a"}) {
        CHECK(parts(bad) == "refused");
    }
}

TEST_CASE("base64 is read with any padding, and with spare bits", "[text]") {
    for (const char* text : {"+/8=", "+/8", "+/9=", "+/8==="}) {
        CHECK(protocol::from_base64(text) == Bytes{0xfb, 0xff});
    }
    for (const char* text : {"-_8=", "+/ 8", "+/\xc3\xa9"})
        CHECK_FALSE(protocol::from_base64(text));
    CHECK(protocol::to_base64(Bytes{0xfb, 0xff}) == "+/8=");
}

TEST_CASE("text reads the same in every Unicode encoding", "[text]") {
    const bool swapped = GENERATE(false, true);
    const auto normal = [&](auto units) {
        constexpr std::size_t width = sizeof(units[0]);
        std::string text(reinterpret_cast<const char*>(units.data()), units.size() * width);
        for (auto unit = text.begin(); swapped && unit != text.end(); unit += width)
            std::reverse(unit, unit + width);
        normalize_text(text);
        return text;
    };
    const std::string wanted = "{\xc3\xa9\xe2\x82\xac\xf0\x9f\x8e\xb2\n";
    for (const std::size_t mark : {0, 1}) {
        CHECK(normal(std::u16string(u"\ufeff{\u00e9\u20ac\U0001f3b2\r\n").substr(mark)) == wanted);
        CHECK(normal(std::u32string(U"\ufeff{\u00e9\u20ac\U0001f3b2\r\n").substr(mark)) == wanted);
    }
    CHECK(normal(std::u16string{u'{', 0xd800, u'}', 0xd800}) == "{\xff}\xff");
    CHECK(normal(std::u32string{U'{', 0x110000, U'}'}) == "{\xff}");
}

TEST_CASE("a port from Agones is refused, not cut, if it is out of range", "[agones]") {
    const auto port = [](const std::string& number) {
        const std::string json = R"({"status": {"ports": [{"port": )" + number + "}]}}";
        return Sidecar::parse_game_server(json).reached_at.ports.at("");
    };
    CHECK(port("65535") == 65535);
    CHECK_THROWS_AS(port("65536"), Sidecar::Failure);
}

}  // namespace
}  // namespace fulcrum::host
