#include <fulcrum/protocol/admission/gate.hpp>

#include "protocol/link/stream_end.hpp"

namespace fulcrum::protocol {
namespace {

class StreamServer final : public StreamEnd {
public:
    StreamServer(const Gate& gate, Instant now)
        : StreamEnd(Side::server, now), gate_(gate), nonce_(random_key()) {
        send(Challenge{.nonce = nonce_});
    }

private:
    bool handshake(const LinkMessage& message) override {
        const auto* hello = std::get_if<Hello>(&message);
        if (hello == nullptr) return false;
        if (hello->version == protocol_version) {
            decide(*hello);
        } else {
            end(version_mismatch(hello->version, protocol_version));
        }
        return true;
    }

    void decide(const Hello& hello) {
        const bool has_token = !hello.request.token.empty();
        Key proven{};
        auto verdict = gate_.admit(hello.request, [&](const Key& key) {
            proven = key;
            return !has_token || secrets_equal(hello.proof, proof_of(key, nonce_));
        });
        if (const auto* refusal = std::get_if<Closure>(&verdict)) return end(*refusal);

        Accept accept = accept_for(std::get<Admission>(verdict), gate_.engine_revision());
        if (has_token) mask(accept.resume.key, proven, nonce_);
        send(accept);
        admit(std::get<Admission>(std::move(verdict)));
    }

    const Gate& gate_;
    Key nonce_;
};

}  // namespace

std::unique_ptr<StreamLink> accept_stream(const Gate& gate, Instant now) {
    return std::make_unique<StreamServer>(gate, now);
}

}  // namespace fulcrum::protocol
