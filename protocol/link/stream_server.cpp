#include <fulcrum/protocol/admission/authenticator.hpp>

#include "protocol/link/stream_end.hpp"

namespace fulcrum::protocol {
namespace {

class StreamServer final : public StreamEnd {
public:
    StreamServer(const Authenticator& authenticator, Instant now)
        : StreamEnd(Side::server, now), authenticator_(authenticator), nonce_(random_key()) {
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
        auto verdict = authenticator_.admit(hello.request, [&](const Key& key) {
            proven = key;
            return !has_token || secrets_equal(hello.proof, proof_of(key, nonce_));
        });
        if (const auto* refusal = std::get_if<Closure>(&verdict)) return end(*refusal);

        Accept accept = accept_for(std::get<Admission>(verdict), authenticator_.engine_revision());
        if (has_token) mask(accept.resume.key, proven, nonce_);
        send(accept);
        admit(std::get<Admission>(std::move(verdict)));
    }

    const Authenticator& authenticator_;
    Key nonce_;
};

}  // namespace

std::unique_ptr<StreamLink> accept_stream(const Authenticator& authenticator, Instant now) {
    return std::make_unique<StreamServer>(authenticator, now);
}

}  // namespace fulcrum::protocol
