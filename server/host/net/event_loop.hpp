#pragma once

#include <functional>
#include <memory>
#include <vector>

#include <fulcrum/protocol/session.hpp>

namespace asio {
class io_context;  // NOLINT(readability-identifier-naming)
}

namespace fulcrum::host {

inline Instant current_time() {
    return std::chrono::steady_clock::now();
}

/// The I/O thread, which is whichever thread calls `run`. It hides Asio, which is slow to compile.
/// Any thread may call `post` and `stop`; the rest is for the loop's own thread, or before it runs.
class EventLoop {
public:
    EventLoop();
    ~EventLoop();
    EventLoop(const EventLoop&) = delete;
    EventLoop& operator=(const EventLoop&) = delete;

    /// Returns after `stop`. An exception from a callback is logged, and the loop goes on.
    void run();
    void stop();

    void post(std::function<void()> callback);
    void after(Duration delay, std::function<void()> callback);
    /// Calls `callback` for as long as there is something to read, between other work.
    void watch(int descriptor, std::function<void()> callback);
    void on_signals(const std::vector<int>& signals, std::function<void(int)> callback);

    [[nodiscard]] asio::io_context& context();

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace fulcrum::host
