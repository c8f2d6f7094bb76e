// A client's half of the UDP handshake.
#include <fulcrum/protocol/udp/udp_link.hpp>

#include "protocol/link/link_messages.hpp"

namespace fulcrum::protocol {
namespace {

constexpr std::chrono::milliseconds resend_interval{200};

class UdpClient final : public UdpLink {
public:
    UdpClient(JoinRequest request, Instant now)
        : UdpLink(Side::client, now), request_(std::move(request)), started_(now), next_send_(now) {
        const auto checked = credential_of(request_);
        if (const auto* refusal = std::get_if<Closure>(&checked)) {
            end(*refusal);
            return;
        }
        const auto& credential = std::get<Credential>(checked);
        hello_ = encode(hello_for(request_, credential));
        first_message_ = noise_.emplace(hello_, credential.key).write_first(random_key(), {});
    }

    void handle_datagram(Instant arrived, ByteView datagram, const Path& path) override {
        if (admission() != nullptr) return UdpLink::handle_datagram(arrived, datagram, path);
        if (closure() != nullptr) return;

        ByteReader reader(datagram);
        const DatagramType type{reader.read<std::uint8_t>()};
        if (!std::ranges::equal(reader.take(sizeof(Echo)), echo_of(first_message_))) {
            return count_refused();
        }
        const ByteView body = reader.rest();
        if (type == DatagramType::retry && body.size() == cookie_size) {
            if (!std::ranges::equal(body, cookie_)) next_send_ = arrived;
            std::ranges::copy(body, cookie_.begin());
        } else if (type == DatagramType::refusal && body.size() >= 2) {
            end(decode_closure(body));
        } else if (type != DatagramType::response || !handle_response(arrived, body)) {
            count_refused();
        }
    }

    std::optional<Transmit> poll_transmit(Instant now, DatagramBuffer buffer) override {
        if (admission() != nullptr) return UdpLink::poll_transmit(now, buffer);
        if (now - started_ >= handshake_timeout) time_out(handshake_timeout);
        if (closure() != nullptr || now < next_send_) return {};

        next_send_ = now + resend_interval;
        ByteWriter writer(buffer);
        writer.put(encode(Initial{.noise = first_message_, .cookie = cookie_, .hello = hello_}));
        count_sent(now, writer.size());
        return Transmit{.bytes = writer.written()};
    }

private:
    bool handle_response(Instant arrived, ByteView second_message) {
        const auto payload = noise_ ? noise_->read_second(second_message) : std::nullopt;
        if (!payload) return false;
        ByteReader reader(*payload);
        const auto id = reader.read<ConnectionId>();
        const auto message = decode_link_message(reader.rest());
        if (const auto* accept = message ? std::get_if<Accept>(&*message) : nullptr) {
            establish({id, noise_->split(), admission_from(*accept, request_)}, arrived);
        } else {
            close(CloseCode::protocol_error, "the server's response holds no Accept");
        }
        noise_.reset();
        return true;
    }

    JoinRequest request_;
    Bytes hello_;
    std::optional<NoiseHandshake> noise_;
    Bytes first_message_;
    std::array<std::uint8_t, cookie_size> cookie_{};
    Instant started_;
    Instant next_send_;
};

}  // namespace

std::unique_ptr<DatagramLink> connect_datagram(const JoinRequest& request, Instant now) {
    return std::make_unique<UdpClient>(request, now);
}

}  // namespace fulcrum::protocol
