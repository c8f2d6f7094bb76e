#include "protocol/link/stream_end.hpp"

namespace fulcrum::protocol {
namespace {

class StreamClient final : public StreamEnd {
public:
    StreamClient(JoinRequest request, Instant now)
        : StreamEnd(Side::client, now), request_(std::move(request)) {
        auto checked = credential_of(request_);
        if (const auto* refusal = std::get_if<Closure>(&checked)) {
            end(*refusal);
        } else {
            credential_ = std::get<Credential>(std::move(checked));
        }
    }

private:
    bool handshake(const LinkMessage& message) override {
        const bool has_token = !credential_.signed_part.empty();
        if (const auto* challenge = std::get_if<Challenge>(&message);
            challenge != nullptr && !nonce_) {
            nonce_ = challenge->nonce;
            Hello hello = hello_for(request_, credential_);
            if (has_token) append(hello.proof, proof_of(credential_.key, *nonce_));
            if (challenge->version == protocol_version) {
                send(hello);
            } else {
                end(version_mismatch(protocol_version, challenge->version));
            }
            return true;
        }
        if (!std::holds_alternative<Accept>(message) || !nonce_) return false;
        Accept accept = std::get<Accept>(message);
        if (has_token) mask(accept.resume.key, credential_.key, *nonce_);
        admit(admission_from(accept, request_));
        return true;
    }

    JoinRequest request_;
    Credential credential_;
    std::optional<Key> nonce_;
};

}  // namespace

std::unique_ptr<StreamLink> connect_stream(const JoinRequest& request, Instant now) {
    return std::make_unique<StreamClient>(request, now);
}

}  // namespace fulcrum::protocol
