#include "wire/message.hpp"

namespace fulcrum::wire {
namespace {

using protocol::ByteView;

/// Tables may share children, so a small buffer could otherwise ask for endless checking.
flatbuffers::Verifier verifier_for(ByteView bytes) {
    constexpr flatbuffers::uoffset_t max_depth = 8;
    return {bytes.data(), bytes.size(), max_depth,
            static_cast<flatbuffers::uoffset_t>(bytes.size() / 4)};
}

Content content_of(const fb::Message& message) {
    return {message.content_type(), message.content()};
}

template <class Bare>
Content open(const protocol::Message& message) {
    flatbuffers::Verifier verifier = verifier_for(message.bytes);
    if (message.reliable) {
        if (!fb::VerifyMessageBuffer(verifier)) return {};
        return content_of(*fb::GetMessage(message.bytes.data()));
    }
    if (!verifier.VerifyBuffer<Bare>(nullptr)) return {};
    return {fb::ContentTraits<Bare>::enum_value, flatbuffers::GetRoot<Bare>(message.bytes.data())};
}

}  // namespace

Content open_from_client(const protocol::Message& message, protocol::Bytes& scratch) {
    const Content content = open<fb::Inputs>(message);
    if (content || !message.reliable) return content;

    // A builder that wrote the size prefix itself aligned the fields counting those four bytes.
    scratch.resize(sizeof(flatbuffers::uoffset_t));
    flatbuffers::WriteScalar(scratch.data(),
                             static_cast<flatbuffers::uoffset_t>(message.bytes.size()));
    protocol::append(scratch, message.bytes);
    flatbuffers::Verifier verifier = verifier_for(scratch);
    if (!fb::VerifySizePrefixedMessageBuffer(verifier)) return {};
    return content_of(*fb::GetSizePrefixedMessage(scratch.data()));
}

Content open_from_server(const protocol::Message& message) {
    return open<fb::Snapshot>(message);
}

}  // namespace fulcrum::wire
