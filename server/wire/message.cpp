#include <fulcrum/wire/message.hpp>

#include <fulcrum/wire/events.hpp>
#include <fulcrum/wire/reflection.hpp>

namespace fulcrum::wire {
namespace {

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

// The verifier lets any number of tables point at one long string, which a client would copy for
// each. These count such bytes, of which an honest message has no more than its own size.

template <class... Lists>
std::size_t sizes(const Lists*... lists) {
    return ((lists ? std::size_t{lists->size()} : 0) + ...);
}

std::size_t unpacked_size(const PropertyList* properties) {
    std::size_t size = 0;
    for_each(properties, [&](const fb::Property& in) { size += sizes(in.key(), in.value()); });
    return size;
}

template <class Held>
std::size_t bytes_in(const Held& /*slot*/) {
    return 0;
}
std::size_t bytes_in(const flatbuffers::String* text) {
    return sizes(text);
}
template <class Item>
std::size_t bytes_in(const flatbuffers::Vector<Item>* list) {
    return sizes(list) * sizeof(std::remove_pointer_t<Item>);
}

/// Of the strings and lists in a union's table.
template <class Union>
std::size_t unpacked_size(Union type, const void* member) {
    std::size_t size = 0;
    model::for_each_type<TablesOf<Union>>([&]<class Table>(std::type_identity<Table>) {
        constexpr Union tag = tag_of<Union, Table>();
        if (type != tag || !member) return;
        [&]<std::size_t... Slot>(std::index_sequence<Slot...>) {
            size =
                (bytes_in(static_cast<const Table*>(member)->template get_field<Slot>()) + ... + 0);
        }(Slots<Table>{});
    });
    return size;
}

std::size_t unpacked_size(const fb::Model* model) {
    return model ? sizes(model->file(), model->url()) + bytes_in(model->parts()) : 0;
}

std::size_t unpacked_size(const fb::Controller* controller) {
    if (!controller) return 0;
    const fb::ScriptController* script = controller->kind_as_ScriptController();
    return unpacked_size(controller->kind_type(), controller->kind()) +
           (script ? unpacked_size(script->base()) : 0);
}

std::size_t unpacked_size(const fb::Update& update) {
    std::size_t size = 0;
    for_each(update.shapes(), [&](const fb::ShapePart& in) { size += sizes(in.bytes()); });
    for_each(update.spawns(), [&](const fb::Spawn& in) {
        size += sizes(in.name(), in.extras()) + unpacked_size(in.properties());
        size += unpacked_size(in.model()) + unpacked_size(in.controller());
    });
    for_each(update.prefabs(), [&](const fb::ScriptPrefab& in) {
        size += sizes(in.prefab(), in.name(), in.extras(), in.shape()->bytes()) +
                unpacked_size(in.model());
    });
    for_each(update.scripts(),
             [&](const fb::BodyScript& in) { size += sizes(in.file(), in.source(), in.params()); });
    for_each(update.events(),
             [&](const fb::Event& in) { size += unpacked_size(in.what_type(), in.what()); });
    return size;
}

}  // namespace

Content open_from_client(const protocol::Message& message, Bytes& scratch) {
    const Content content = open<fb::Inputs>(message);
    if (content || !message.reliable) return content;

    // A builder that wrote the size prefix itself aligned the fields counting those four bytes.
    scratch.resize(sizeof(flatbuffers::uoffset_t));
    flatbuffers::WriteScalar(scratch.data(),
                             static_cast<flatbuffers::uoffset_t>(message.bytes.size()));
    append(scratch, message.bytes);
    flatbuffers::Verifier verifier = verifier_for(scratch);
    if (!fb::VerifySizePrefixedMessageBuffer(verifier)) return {};
    return content_of(*fb::GetSizePrefixedMessage(scratch.data()));
}

Content open_from_server(const protocol::Message& message) {
    const Content content = open<fb::Snapshot>(message);
    const auto* update = content.as<fb::Update>();
    const auto* welcome = content.as<fb::Welcome>();
    const std::size_t size = update    ? unpacked_size(*update)
                             : welcome ? unpacked_size(welcome->properties())
                                       : 0;
    return size <= message.bytes.size() ? content : Content{};
}

}  // namespace fulcrum::wire
