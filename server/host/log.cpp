#include "host/log.hpp"

#include <spdlog/async_logger.h>
#include <spdlog/details/thread_pool.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include "protocol/text.hpp"

namespace fulcrum::host {
namespace {

constexpr std::size_t max_queued_lines = 2048;
constexpr std::size_t max_line_size = 2000;

struct Log {
    Log() : writer(std::make_shared<spdlog::details::thread_pool>(max_queued_lines, 1)) {
        logger = std::make_shared<spdlog::async_logger>(
            "fulcrum", std::make_shared<spdlog::sinks::stderr_color_sink_mt>(), writer,
            spdlog::async_overflow_policy::overrun_oldest);
        logger->set_pattern("%Y-%m-%d %H:%M:%S.%e %^%-7l%$ %v");
    }

    std::shared_ptr<spdlog::logger> logger;
    /// Last, so that at exit it writes what is still queued while the logger is whole.
    std::shared_ptr<spdlog::details::thread_pool> writer;
};

spdlog::logger& logger() {
    static const Log instance;
    return *instance.logger;
}

spdlog::level::level_enum to_spdlog(LogLevel level) {
    switch (level) {
        case LogLevel::debug: return spdlog::level::debug;
        case LogLevel::info: return spdlog::level::info;
        case LogLevel::warning: return spdlog::level::warn;
        case LogLevel::error: return spdlog::level::err;
        case LogLevel::off: break;
    }
    return spdlog::level::off;
}

}  // namespace

void set_log_level(LogLevel level) {
    logger().set_level(to_spdlog(level));
}

void log(LogLevel level, std::string_view message) {
    if (!logger().should_log(to_spdlog(level))) return;
    const std::string line = protocol::printable(message, max_line_size);
    logger().log(to_spdlog(level), spdlog::string_view_t(line));
}

void ThrottledLog::operator()(LogLevel level, std::string_view message) {
    const std::scoped_lock lock(mutex_);
    if (!limit_.take(std::chrono::steady_clock::now())) {
        ++left_out_;
    } else if (left_out_ == 0) {
        log(level, message);
    } else {
        log(level,
            std::string(message) + " (" + std::to_string(left_out_) + " such lines left out)");
        left_out_ = 0;
    }
}

}  // namespace fulcrum::host
