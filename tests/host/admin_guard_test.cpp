#include "host/api/admin_guard.hpp"

#include "host/limits.hpp"
#include "tests/support/catch.hpp"

namespace fulcrum::host {
namespace {

using namespace std::chrono_literals;

/// Requests that are handed to a guard directly, on a clock of their own.
struct Door {
    explicit Door(const std::string& token) : guard(token) { set_log_level(LogLevel::off); }

    HttpResponse ask(const std::string& token, int sender = 0) {
        const auto address = parse_address("192.0.2." + std::to_string(sender)).value();
        return guard
            .objection_to({.headers = {{"authorization", "Bearer " + token}}, .client = {address}},
                          now)
            .value_or(HttpResponse{});
    }

    /// How many guesses are judged in a minute, if no one waits for an answer.
    int flood(int senders) {
        int judged = 0;
        for (int i = 0; i < 30'000; ++i) {
            now += 2ms;
            judged += ask("guess", 1 + i % senders).status == 401 ? 1 : 0;
        }
        while (ask("guess", 1).status == 401) ++judged;
        return judged;
    }

    AdminGuard guard;
    Instant now = Instant() + 1h;
};

TEST_CASE("one who guesses in turn is slowed, and shuts no one out", "[http]") {
    Door door("short");
    const Instant start = door.now;
    for (int guess = 0; guess < free_guesses + 60 * guesses_per_second_per_address; ++guess) {
        const HttpResponse answer = door.ask("guess");
        REQUIRE(answer.status == 401);
        REQUIRE((answer.delay == 0s) == (guess < free_guesses));
        REQUIRE(door.ask("short").status == 200);
        door.now += answer.delay;
    }
    CHECK(door.now - start == 60s);
}

TEST_CASE("a flood of guesses is judged no faster", "[http]") {
    const auto [senders, rate] =
        GENERATE(table<int, int>({{1, guesses_per_second_per_address}, {200, guesses_per_second}}));
    Door door("short");
    REQUIRE(door.ask("short").status == 200);
    const auto most = free_guesses + rate * (60 + max_guess_wait.count());
    CHECK_THAT(door.flood(senders), WithinAbs(static_cast<double>(most), 2));
    CHECK(door.ask("short", 1).status == 429);
    CHECK(door.ask("short").status == 200);
    door.now += 1s;
    CHECK(door.ask("short", 1).status == 200);
}

TEST_CASE("a long token is admitted even from the address of a flood", "[http]") {
    const std::string token(unguessable_token_size, 'x');
    Door door(token);
    door.flood(1);
    CHECK(door.ask("guess", 1).status == 429);
    CHECK(door.ask(token, 1).status == 200);
}

}  // namespace
}  // namespace fulcrum::host
