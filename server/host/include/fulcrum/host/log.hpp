// The process's log, on standard error. A line is handed to another thread, so no caller waits for
// the terminal; if that thread falls behind, the oldest lines are dropped.
#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>

#include <fulcrum/protocol/link/rates.hpp>

namespace fulcrum::host {

enum class LogLevel : std::uint8_t { debug, info, warning, error, off };

void set_log_level(LogLevel level);
/// One object a line, from now on. Call it before any other thread logs.
void log_as_json();
/// No later line shows `secret`, whoever put it there.
void hide_from_log(const std::string& secret);
/// Lines that were dropped because standard error did not take them in time.
[[nodiscard]] std::uint64_t dropped_log_lines();

/// Control characters become '?', so that nothing a client chose can forge a line, and a token
/// loses its signature.
void log(LogLevel level, std::string_view message, std::string_view room = {});

/// For lines that strangers or scripts can cause at will. It lets `burst` through, then as many
/// again every 20 s, and says how many it left out. One that only repeats the last gets through
/// thrice, and then every 5 s. Any thread may use it.
class ThrottledLog {
public:
    explicit ThrottledLog(double burst = 100.0) : limit_(burst / 20.0, burst, Instant{}) {}

    void operator()(LogLevel level, std::string_view message, std::string_view room = {});

private:
    static protocol::RateLimit fresh_repeats() { return {0.2, 3.0, Instant{}}; }

    std::mutex mutex_;
    protocol::RateLimit limit_;
    protocol::RateLimit repeats_ = fresh_repeats();
    std::size_t last_digest_ = 0;
    std::uint64_t left_out_ = 0;
};

}  // namespace fulcrum::host
