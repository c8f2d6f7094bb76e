// Whole game messages: verified on the way in, and given their root on the way out.
#pragma once

#include <fulcrum/protocol/link/link.hpp>
#include <fulcrum/wire/values.hpp>

namespace fulcrum::wire {

/// The table that a message carries, once verified.
class Content {
public:
    Content() = default;
    Content(fb::Content type, const void* table) : type_(type), table_(table) {}

    /// False if the message was malformed. One of a type from a later version is well formed.
    explicit operator bool() const { return table_ != nullptr; }

    /// Null if it is of another type.
    template <class Table>
    [[nodiscard]] const Table* as() const {
        return type_ == fb::ContentTraits<Table>::enum_value ? static_cast<const Table*>(table_)
                                                             : nullptr;
    }

private:
    fb::Content type_ = fb::Content::NONE;
    const void* table_ = nullptr;
};

/// The result points into `message` or `scratch`.
Content open_from_client(const protocol::Message& message, Bytes& scratch);
Content open_from_server(const protocol::Message& message);

/// Finishes a `Message`. The bytes last until the builder is cleared.
template <class Table>
ByteView finish(Builder& builder, Offset<Table> table) {
    fb::FinishMessageBuffer(
        builder, fb::CreateMessage(builder, fb::ContentTraits<Table>::enum_value, table.Union()));
    return {builder.GetBufferPointer(), builder.GetSize()};
}

/// The same for `send_unreliable`, which on UDP takes a bare table.
template <class Table>
ByteView finish_unreliable(Builder& builder, Offset<Table> table, protocol::Transport transport) {
    if (transport == protocol::Transport::stream) return finish(builder, table);
    builder.Finish(table);
    return {builder.GetBufferPointer(), builder.GetSize()};
}

}  // namespace fulcrum::wire
