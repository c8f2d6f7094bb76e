#include <fulcrum/host/log.hpp>

#include <poll.h>
#include <unistd.h>

#include <future>

#include <spdlog/async_logger.h>
#include <spdlog/details/null_mutex.h>
#include <spdlog/details/thread_pool.h>
#include <spdlog/sinks/base_sink.h>

#include <fulcrum/host/json_object.hpp>

#include "host/limits.hpp"
#include "host/redactor.hpp"

namespace fulcrum::host {
namespace {

constexpr std::size_t max_queued_lines = 2048;
constexpr std::size_t max_line_size = 2000;

/// Writes to the descriptor itself. A thread that is stuck inside stdio holds a lock that `exit`
/// needs.
class StandardError final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
    void sink_it_(const spdlog::details::log_msg& message) override {
        spdlog::memory_buf_t formatted;
        formatter_->format(message, formatted);
        std::string line(formatted.data(), formatted.size());
        if (is_terminal_ && message.color_range_end > 0 && message.level >= spdlog::level::warn) {
            line.insert(message.color_range_end, "\x1b[m");
            line.insert(message.color_range_start,
                        message.level == spdlog::level::warn ? "\x1b[33m" : "\x1b[31m");
        }
        for (std::string_view rest = line; !rest.empty();) {
            if (const ssize_t size = write(STDERR_FILENO, rest.data(), rest.size()); size >= 0) {
                rest.remove_prefix(static_cast<std::size_t>(size));
            } else if (errno == EAGAIN) {
                pollfd output{.fd = STDERR_FILENO, .events = POLLOUT};
                poll(&output, 1, -1);
            } else if (errno != EINTR) {
                return;
            }
        }
    }

    void flush_() override {}

    bool is_terminal_ = isatty(STDERR_FILENO) != 0;
};

struct Log {
    Log() { logger->set_pattern("%Y-%m-%d %H:%M:%S.%e %^%-7l%$ %v"); }
    Log(const Log&) = delete;
    Log& operator=(const Log&) = delete;

    /// The writer ends when it has written what is queued, which is never if no one reads it.
    ~Log() {
        std::packaged_task<void()> finish([last = std::move(writer)]() mutable { last.reset(); });
        const std::future<void> finished = finish.get_future();
        std::thread finisher(std::move(finish));
        finished.wait_for(shutdown_timeout) == std::future_status::ready ? finisher.join()
                                                                         : finisher.detach();
    }

    std::shared_ptr<spdlog::details::thread_pool> writer =
        std::make_shared<spdlog::details::thread_pool>(max_queued_lines, 1);
    std::shared_ptr<spdlog::logger> logger =
        std::make_shared<spdlog::async_logger>("fulcrum", std::make_shared<StandardError>(), writer,
                                               spdlog::async_overflow_policy::overrun_oldest);
    Redactor redactor;
    bool is_json = false;
};

Log& the_log() {
    static Log instance;
    return instance;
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

std::string as_json_members(const std::string& message, std::string_view room) {
    JsonObject object;
    if (!room.empty()) object.add("room", room);
    const std::string text = object.add("message", message).json().text;
    return text.substr(1, text.size() - 2);
}

}  // namespace

void set_log_level(LogLevel level) {
    the_log().logger->set_level(to_spdlog(level));
}

void log_as_json() {
    the_log().is_json = true;
    the_log().logger->set_pattern(R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l",%v})",
                                  spdlog::pattern_time_type::utc);
}

void hide_from_log(const std::string& secret) {
    the_log().redactor.add(secret);
}

std::uint64_t dropped_log_lines() {
    return the_log().writer->overrun_counter();
}

void log(LogLevel level, std::string_view message, std::string_view room) {
    const Log& output = the_log();
    if (!output.logger->should_log(to_spdlog(level))) return;
    // It is cut after redacting, so that no secret is cut to where it is not recognised.
    std::string line =
        printable(output.redactor(message.substr(0, 2 * max_line_size)), max_line_size);
    const std::string place = printable(output.redactor(room), max_line_size);
    if (output.is_json) {
        line = as_json_members(line, place);
    } else if (!place.empty()) {
        line = "room " + place + ": " + line;
    }
    output.logger->log(to_spdlog(level), spdlog::string_view_t(line));
}

void ThrottledLog::operator()(LogLevel level, std::string_view message, std::string_view room) {
    if (!the_log().logger->should_log(to_spdlog(level))) return;
    const Instant now = std::chrono::steady_clock::now();
    const std::size_t digest = std::hash<std::string_view>()(message);
    const std::scoped_lock lock(mutex_);
    if (std::exchange(last_digest_, digest) != digest) repeats_ = fresh_repeats();
    if (!repeats_.take(now) || !limit_.take(now)) {
        ++left_out_;
    } else if (left_out_ == 0) {
        log(level, message, room);
    } else {
        const std::string count = std::to_string(std::exchange(left_out_, 0));
        log(level, std::string(message) + " (" + count + " such lines left out)", room);
    }
}

}  // namespace fulcrum::host
