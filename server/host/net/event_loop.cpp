#include "host/net/event_loop.hpp"

#include <fcntl.h>

#include <asio/executor_work_guard.hpp>
#include <asio/io_context.hpp>
#include <asio/posix/stream_descriptor.hpp>
#include <asio/post.hpp>
#include <asio/signal_set.hpp>
#include <asio/steady_timer.hpp>
#include <list>

#include <fulcrum/host/log.hpp>

namespace fulcrum::host {
namespace {

struct Watch {
    asio::posix::stream_descriptor descriptor;
    std::function<void()> callback;

    void wait() {
        descriptor.async_wait(asio::posix::descriptor_base::wait_read,
                              [this](std::error_code error) {
                                  if (error) return;
                                  wait();
                                  callback();
                              });
    }
};

struct SignalWatch {
    SignalWatch(asio::io_context& context, std::function<void(int)> handler)
        : signals(context), callback(std::move(handler)) {}

    asio::signal_set signals;
    std::function<void(int)> callback;

    void wait() {
        signals.async_wait([this](std::error_code error, int signal) {
            if (error) return;
            wait();
            callback(signal);
        });
    }
};

}  // namespace

struct EventLoop::Impl {
    asio::io_context context{1};
    std::list<Watch> watches;
    std::list<SignalWatch> signal_watches;
    ThrottledLog failures;
};

EventLoop::EventLoop() : impl_(std::make_unique<Impl>()) {}

EventLoop::~EventLoop() = default;

void EventLoop::run() {
    const auto keep_running = asio::make_work_guard(impl_->context);
    while (!impl_->context.stopped()) {
        try {
            impl_->context.run();
        } catch (const std::exception& error) {
            impl_->failures(LogLevel::error, std::string("on the I/O thread: ") + error.what());
        }
    }
}

void EventLoop::stop() {
    impl_->context.stop();
}

void EventLoop::post(std::function<void()> callback) {
    asio::post(impl_->context, std::move(callback));
}

void EventLoop::after(Duration delay, std::function<void()> callback) {
    const auto timer = std::make_shared<asio::steady_timer>(impl_->context, delay);
    timer->async_wait([timer, callback = std::move(callback)](std::error_code error) {
        if (!error) callback();
    });
}

void EventLoop::watch(int descriptor, std::function<void()> callback) {
    // Asio closes what it is given, so it is given a duplicate.
    impl_->watches.push_back(
        {asio::posix::stream_descriptor(impl_->context, fcntl(descriptor, F_DUPFD_CLOEXEC, 0)),
         std::move(callback)});
    impl_->watches.back().wait();
}

void EventLoop::on_signals(const std::vector<int>& signals, std::function<void(int)> callback) {
    SignalWatch& watch = impl_->signal_watches.emplace_back(impl_->context, std::move(callback));
    for (const int signal : signals) watch.signals.add(signal);
    watch.wait();
}

asio::io_context& EventLoop::context() {
    return impl_->context;
}

}  // namespace fulcrum::host
