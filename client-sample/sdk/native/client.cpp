#include <fulcrum/client/client.hpp>

#include <fulcrum/client/core.hpp>
#include "client-sample/sdk/native/connector.hpp"

namespace fulcrum {

Result<Client> Client::connect(const ClientDef& def) {
    Result<std::unique_ptr<client::Connector>> connector = client::Connector::create(def);
    if (!connector) return connector.error();
    return Client(def.join, std::move(connector).value());
}

Client::Client(const JoinDef& def, std::unique_ptr<client::Connector> connector)
    : connector_(std::move(connector)),
      core_(std::make_unique<client::Core>(
          def, std::bind_front(&client::Connector::dial, connector_.get()),
          [] { return std::chrono::steady_clock::now().time_since_epoch(); })) {}

Client::Client(Client&&) noexcept = default;

Client& Client::operator=(Client&& other) noexcept {
    if (this == &other) return *this;
    hang_up();
    connector_ = std::move(other.connector_);
    core_ = std::move(other.core_);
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
    core_->update(now);
    connector_->transmit(now);
}

std::optional<ClientEvent> Client::poll_event() {
    return core_->poll_event();
}

void Client::set_input(const Input& input, BodyId body) {
    core_->set_input(input, body);
}

void Client::hold_input(const Input& input, std::uint32_t ticks, BodyId body) {
    core_->hold_input(input, ticks, body);
}

Status Client::push(const Push& push, std::uint32_t ticks, BodyId body) {
    return core_->push(push, ticks, body);
}

Status Client::send(const CustomMessage& message) {
    return core_->send(message);
}

void Client::set_focus(const DVec3& position) {
    core_->set_focus(position);
}

void Client::disconnect() {
    core_->disconnect();
}

void Client::leave() {
    core_->leave();
}

ClientState Client::state() const {
    return core_->state();
}

const Closure* Client::closure() const {
    return core_->closure();
}

const std::string& Client::resume_key() const {
    return core_->resume_key();
}

const RoomInfo& Client::room() const {
    return core_->room();
}

const std::map<PlayerId, PlayerJoined>& Client::players() const {
    return core_->players();
}

const Properties& Client::player_properties(PlayerId player) const {
    return core_->player_properties(player);
}

ClientStats Client::stats() const {
    return core_->stats();
}

std::uint64_t Client::server_tick() const {
    return core_->server_tick();
}

double Client::view_tick() const {
    return core_->view_tick();
}

std::uint64_t Client::input_tick() const {
    return core_->input_tick();
}

std::uint64_t Client::applied_input_tick() const {
    return core_->applied_input_tick();
}

std::span<const ClientBody> Client::bodies() const {
    return core_->bodies();
}

const ClientBody* Client::body(BodyId id) const {
    return core_->body(id);
}

const ClientBody* Client::own_body() const {
    return core_->own_body();
}

const ClientBody* Client::spectated_body() const {
    return core_->spectated_body();
}

std::span<const Correction> Client::corrections() const {
    return core_->corrections();
}

}  // namespace fulcrum
