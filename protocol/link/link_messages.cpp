#include "protocol/link/link_messages.hpp"

#include <algorithm>

#include <fulcrum/base/printable.hpp>

#include "schemas/link_generated.h"

namespace fulcrum::protocol {
namespace {

using Builder = flatbuffers::FlatBufferBuilder;

static_assert(static_cast<int>(link::CloseCode::MAX) ==
              static_cast<int>(CloseCode::internal_error));
static_assert(static_cast<int>(link::Role::MAX) == static_cast<int>(Role::debugger));

template <class Table>
void finish(Builder& builder, flatbuffers::Offset<Table> body) {
    link::FinishLinkMessageBuffer(
        builder,
        link::CreateLinkMessage(builder, link::LinkBodyTraits<Table>::enum_value, body.Union()));
}

void build(Builder& builder, std::monostate /*unknown*/) {
    link::FinishLinkMessageBuffer(builder, link::CreateLinkMessage(builder));
}

void build(Builder& builder, const Challenge& challenge) {
    const auto nonce = builder.CreateVector(challenge.nonce.data(), challenge.nonce.size());
    finish(builder, link::CreateChallenge(builder, challenge.version, nonce));
}

void build(Builder& builder, const Hello& hello) {
    const JoinRequest& request = hello.request;
    const auto room = builder.CreateString(request.room);
    const auto token = builder.CreateString(request.token);
    const auto proof = builder.CreateVector(hello.proof);
    const auto codecs = builder.CreateVector(request.codecs);
    const auto name = builder.CreateString(request.name);
    finish(builder,
           link::CreateHello(builder, hello.version, room, token, proof, request.spectate, codecs,
                             request.engine_revision, name, request.predict, request.neighbours));
}

void build(Builder& builder, const Accept& accept) {
    const Admission& admission = accept.admission;
    const auto subject = builder.CreateString(admission.subject);
    const auto room = builder.CreateString(admission.room);
    const auto token = builder.CreateString(accept.resume.signed_part);
    const auto signature = builder.CreateVector(accept.resume.key.data(), accept.resume.key.size());
    finish(builder, link::CreateAccept(
                        builder, subject, room, static_cast<link::Role>(admission.role),
                        admission.guest, admission.resumed, admission.codec,
                        admission.engine_revision, token, signature, admission.packed_inputs));
}

void build(Builder& builder, const Closure& closure) {
    const auto reason = builder.CreateString(closure.reason);
    finish(builder, link::CreateClose(builder, static_cast<link::CloseCode>(closure.code), reason));
}

void build(Builder& builder, Ping ping) {
    finish(builder, link::CreatePing(builder, ping.id));
}

void build(Builder& builder, Pong pong) {
    finish(builder, link::CreatePong(builder, pong.id));
}

std::string text_of(const flatbuffers::String* text) {
    return text != nullptr ? text->str() : "";
}

template <class T>
std::vector<T> values_of(const flatbuffers::Vector<T>* values) {
    if (values == nullptr) return {};
    return {values->begin(), values->end()};
}

bool read_key(const flatbuffers::Vector<std::uint8_t>* bytes, Key& key) {
    if (bytes == nullptr || bytes->size() != key.size()) return false;
    std::copy_n(bytes->data(), key.size(), key.begin());
    return true;
}

std::optional<LinkMessage> read(const link::Challenge& table) {
    Challenge challenge{.version = table.version()};
    // Another version may have another nonce, and must still be told apart from nonsense.
    if (!read_key(table.nonce(), challenge.nonce) && table.version() == protocol_version) return {};
    return challenge;
}

std::optional<LinkMessage> read(const link::Hello& table) {
    return Hello{.version = table.version(),
                 .request = {.room = text_of(table.room()),
                             .token = text_of(table.token()),
                             .name = text_of(table.name()),
                             .spectate = table.spectate(),
                             .codecs = values_of(table.codecs()),
                             .engine_revision = table.engine_revision(),
                             .predict = table.predict(),
                             .neighbours = table.neighbours()},
                 .proof = values_of(table.proof())};
}

std::optional<LinkMessage> read(const link::Accept& table) {
    Accept accept{.admission = {.subject = printable(text_of(table.subject()), max_subject_size),
                                .room = printable(text_of(table.room()), max_name_size),
                                .role = static_cast<Role>(table.role()),
                                .guest = table.guest(),
                                .resumed = table.resumed(),
                                .codec = table.codec(),
                                .engine_revision = table.engine_revision(),
                                .packed_inputs = table.packed_inputs()},
                  .resume = {.signed_part = text_of(table.resume_token())}};
    if (!read_key(table.resume_signature(), accept.resume.key)) accept.resume = {};
    return accept;
}

}  // namespace

bool is_link_message(ByteView bytes) {
    return bytes.size() >= 8 && link::LinkMessageBufferHasIdentifier(bytes.data());
}

Bytes encode(const LinkMessage& message) {
    Builder builder(256);
    std::visit([&](const auto& body) { build(builder, body); }, message);
    return {builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize()};
}

std::optional<LinkMessage> decode_link_message(ByteView bytes) {
    if (!is_link_message(bytes)) return {};
    const Bytes aligned(bytes.begin(), bytes.end());
    flatbuffers::Verifier verifier(aligned.data(), aligned.size());
    if (!link::VerifyLinkMessageBuffer(verifier)) return {};

    const link::LinkMessage& message = *link::GetLinkMessage(aligned.data());
    if (const auto* table = message.body_as_Challenge()) return read(*table);
    if (const auto* table = message.body_as_Hello()) return read(*table);
    if (const auto* table = message.body_as_Accept()) return read(*table);
    if (const auto* table = message.body_as_Ping()) return Ping{table->id()};
    if (const auto* table = message.body_as_Pong()) return Pong{table->id()};
    if (const auto* table = message.body_as_Close()) {
        return closure_from_peer(static_cast<std::uint16_t>(table->code()),
                                 text_of(table->reason()));
    }
    return std::monostate{};
}

Hello hello_for(JoinRequest request, const Credential& credential) {
    request.token = credential.signed_part;
    request.name = printable(request.name, max_name_size);
    request.codecs.resize(std::min(request.codecs.size(), max_codecs));
    return {.request = std::move(request)};
}

Accept accept_for(const Admission& admission, std::uint32_t engine_revision) {
    Accept accept{admission, split_token(admission.resume_key).value_or(Credential{})};
    accept.admission.engine_revision = engine_revision;
    accept.admission.packed_inputs = true;
    return accept;
}

Admission admission_from(const Accept& accept, const JoinRequest& request) {
    Admission admission = accept.admission;
    admission.name = request.name;
    admission.spectate = request.spectate || admission.role == Role::spectator;
    if (!accept.resume.signed_part.empty()) admission.resume_key = accept.resume.token();
    return admission;
}

Closure version_mismatch(std::uint16_t client, std::uint16_t server) {
    return {CloseCode::version_mismatch, "the client speaks protocol version " +
                                             std::to_string(client) + " and the server version " +
                                             std::to_string(server)};
}

Closure closure_from_peer(std::uint16_t code, std::string_view reason) {
    return {static_cast<CloseCode>(code), printable(reason, max_reason_size), true};
}

}  // namespace fulcrum::protocol
