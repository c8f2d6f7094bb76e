#include "host/transports/udp_service.hpp"

#include <thread>

namespace fulcrum::host {
namespace {

constexpr std::chrono::microseconds min_read_interval{400};

class UdpConnection final : public Connection {
public:
    UdpConnection(std::unique_ptr<protocol::DatagramLink> link, std::string origin,
                  const Socket& socket, std::shared_ptr<Mailbox> mailbox,
                  std::function<void()> on_finish)
        : link_(std::move(link)),
          origin_(std::move(origin)),
          socket_(socket),
          mailbox_(std::move(mailbox)),
          on_finish_(std::move(on_finish)) {}

    [[nodiscard]] std::shared_ptr<protocol::Link> link() const override { return link_; }
    [[nodiscard]] Carrier carrier() const override { return Carrier::udp; }
    [[nodiscard]] const std::string& origin() const override { return origin_; }

    void feed() override {
        mailbox_->take_all([&](Instant arrived, ByteView bytes, const protocol::Path& path) {
            link_->handle_datagram(arrived, bytes, path);
        });
    }

    bool flush(Instant now, DatagramBatch& batch) override {
        batch.collect(socket_, *link_, now);
        if (link_->finished()) on_finish_();
        return link_->finished();
    }

private:
    std::shared_ptr<protocol::DatagramLink> link_;
    std::string origin_;
    const Socket& socket_;
    std::shared_ptr<Mailbox> mailbox_;
    std::function<void()> on_finish_;
};

std::string origin_of(const protocol::Path& path) {
    return "udp " + to_string(Endpoint{path.remote, path.port});
}

}  // namespace

UdpService::UdpService(Lobby& lobby, const Socket& socket)
    : lobby_(lobby),
      socket_(socket),
      acceptor_(lobby.authenticator(), lobby.limiter(),
                [this](protocol::ConnectionId id) { return routes_.contains(id); }) {
    lobby.loop().watch(socket.descriptor(), [this] { read(); });
}

void UdpService::read() {
    // Waking for each datagram costs more than all that is done with it, and takes a processor from
    // a tick. So a busy socket is left to fill for a moment, unless there is a backlog.
    std::this_thread::sleep_until(next_read_);
    const std::size_t count = incoming_.receive(socket_);
    const Instant now = current_time();
    next_read_ = count < DatagramBatch::capacity ? now + min_read_interval : now;
    for (std::size_t i = 0; i < count; ++i) {
        const protocol::Transmit datagram = incoming_.received(i);
        const auto id = protocol::connection_of(datagram.bytes);
        if (const auto route = id ? routes_.find(*id) : routes_.end(); route != routes_.end()) {
            route->second->put(now, datagram.bytes, datagram.path);
        } else {
            handshake(now, datagram);
        }
    }
    replies_.send();
}

void UdpService::handshake(Instant now, const protocol::Transmit& datagram) {
    auto outcome = acceptor_.handle_datagram(now, datagram.bytes, datagram.path);
    if (!outcome.reply.empty()) replies_.add(socket_, outcome.reply, datagram.path);
    if (outcome.refusal) lobby_.report_refusal(origin_of(datagram.path), *outcome.refusal);
    if (!outcome.link) return;

    const auto mailbox = routes_[outcome.id] = std::make_shared<Mailbox>();
    const auto on_finish = [this, &loop = lobby_.loop(), id = outcome.id] {
        loop.post([this, id] {
            routes_.erase(id);
            lobby_.leave();
        });
    };
    lobby_.enter(std::make_shared<UdpConnection>(std::move(outcome.link), origin_of(datagram.path),
                                                 socket_, mailbox, on_finish));
}

}  // namespace fulcrum::host
