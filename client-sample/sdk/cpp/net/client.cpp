#include <fulcrum/client/client.hpp>

#include "client-sample/sdk/cpp/net/connector.hpp"

namespace fulcrum {

Result<Client> Client::connect(const ClientDef& def) {
    Result<std::unique_ptr<client::Connector>> connector = client::Connector::create(def);
    if (!connector) return connector.error();
    return Client(def.join, std::move(connector).value());
}

Client::Client(const JoinDef& def, std::unique_ptr<client::Connector> connector)
    : ClientCore(def, std::bind_front(&client::Connector::dial, connector.get())),
      connector_(std::move(connector)) {}

Client::Client(Client&&) noexcept = default;

Client& Client::operator=(Client&& other) noexcept {
    if (this == &other) return *this;
    hang_up();
    connector_ = std::move(other.connector_);
    ClientCore::operator=(std::move(other));
    return *this;
}

Client::~Client() {
    hang_up();
}

void Client::hang_up() noexcept {
    if (!connector_) return;
    disconnect();
    connector_->flush(std::chrono::steady_clock::now());
}

void Client::update() {
    const Instant now = std::chrono::steady_clock::now();
    connector_->receive(now);
    ClientCore::update(now);
    connector_->transmit(now);
}

}  // namespace fulcrum
