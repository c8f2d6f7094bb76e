#include "host/net/tcp_listener.hpp"

#include <map>
#include <set>

#include <fulcrum/host/log.hpp>

#include "host/net/tcp_stream.hpp"

namespace fulcrum::host {

using asio::ip::tcp;

class TcpListener::Impl {
public:
    Impl(EventLoop& loop, Socket socket, ListenerPolicy& policy, HandlerFactory factory)
        : loop_(loop), acceptor_(loop.context()), policy_(policy), factory_(std::move(factory)) {
        acceptor_.assign(socket.is_ipv6() ? tcp::v6() : tcp::v4(), socket.release());
        accept();
    }

    [[nodiscard]] bool is_writing() const {
        return std::ranges::any_of(streams_,
                                   [](const auto& stream) { return stream->unwritten() > 0; });
    }

private:
    void accept() {
        acceptor_.async_accept(caller_, [this](std::error_code error, tcp::socket socket) {
            if (error == asio::error::operation_aborted) return;
            if (error) {
                // Out of descriptors, the connection stays queued and would fail again at once.
                const char* advice =
                    error == asio::error::no_descriptors ? "; raise `ulimit -n`" : "";
                log_(LogLevel::warning, "cannot accept a connection: " + error.message() + advice);
                return loop_.after(std::chrono::milliseconds(100), [this] { accept(); });
            }
            const Endpoint peer = endpoint_of(caller_.data());
            accept();
            open(std::move(socket), peer);
        });
    }

    /// Empty if there is none.
    std::string objection_to(const IpAddress& address) {
        if (streams_.size() >= policy_.max_connections) {
            return std::to_string(streams_.size()) + " connections are open; see --max-clients";
        }
        if (is_within(policy_.trusted_proxies, address)) return "";
        const auto count = counts_.find(protocol::subscriber_of(address));
        if (count != counts_.end() && count->second >= max_connections_per_address) {
            return "its address has its limit of " + std::to_string(max_connections_per_address) +
                   " connections; if it is a proxy, see --trusted-proxy";
        }
        if (policy_.certificate && !policy_.tls_handshakes.allow(current_time(), address)) {
            return protocol::too_many_handshakes().reason;
        }
        return "";
    }

    void open(tcp::socket socket, const Endpoint& peer) {
        if (const std::string objection = objection_to(peer.address); !objection.empty()) {
            return log_(LogLevel::warning, "dropped " + to_string(peer) + ": " + objection);
        }
        const auto stream = std::make_shared<TcpStream>(
            std::move(socket), peer, [this](TcpStream& closed, const std::string& tls_failure) {
                forget(closed, tls_failure);
            });
        streams_.insert(stream);
        ++counts_[protocol::subscriber_of(peer.address)];
        stream->start(policy_.certificate, factory_);
    }

    void forget(TcpStream& stream, const std::string& tls_failure) {
        if (!tls_failure.empty()) {
            log_(LogLevel::info, "no TLS with " + to_string(stream.peer()) + ": " + tls_failure);
        }
        const auto count = counts_.find(protocol::subscriber_of(stream.peer().address));
        if (--count->second == 0) counts_.erase(count);
        // Whoever closed the stream may still be inside one of its functions.
        loop_.post([this, owner = stream.shared_from_this()] { streams_.erase(owner); });
    }

    EventLoop& loop_;
    tcp::acceptor acceptor_;
    tcp::endpoint caller_;
    ListenerPolicy& policy_;
    HandlerFactory factory_;
    std::set<std::shared_ptr<TcpStream>> streams_;
    std::map<IpAddress, std::size_t> counts_;
    ThrottledLog log_;
};

TcpListener::TcpListener(EventLoop& loop, Socket socket, ListenerPolicy& policy,
                         HandlerFactory factory)
    : impl_(std::make_unique<Impl>(loop, std::move(socket), policy, std::move(factory))) {}

TcpListener::~TcpListener() = default;

bool TcpListener::is_writing() const {
    return impl_->is_writing();
}

}  // namespace fulcrum::host
