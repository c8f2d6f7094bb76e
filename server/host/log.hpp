// The process's log, on standard error. A line is handed to another thread, so no caller waits for
// the terminal; if that thread falls behind, the oldest lines are dropped.
#pragma once

#include <cstdint>
#include <mutex>
#include <string_view>

#include "protocol/link/rates.hpp"

namespace fulcrum::host {

enum class LogLevel : std::uint8_t { debug, info, warning, error, off };

void set_log_level(LogLevel level);
/// Control characters become '?', so that nothing a client chose can forge a line.
void log(LogLevel level, std::string_view message);

/// For lines that strangers can cause at will. It lets `burst` through, then as many again
/// every 20 s, and says how many it left out. Any thread may use it.
class ThrottledLog {
public:
    explicit ThrottledLog(double burst = 100.0) : limit_(burst / 20.0, burst, Instant{}) {}

    void operator()(LogLevel level, std::string_view message);

private:
    std::mutex mutex_;
    protocol::RateLimit limit_;
    std::uint64_t left_out_ = 0;
};

}  // namespace fulcrum::host
