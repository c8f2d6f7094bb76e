#pragma once

#include <optional>

#include <fulcrum/base/bytes.hpp>

namespace fulcrum::protocol {

/// A run of messages, each after its size in 4 little-endian bytes. Whole messages or arbitrary
/// pieces go in at the back, and come out at the front. Any change ends the views given before.
class MessageQueue {
public:
    static constexpr std::size_t prefix_size = 4;

    void push_message(ByteView message);
    void push_bytes(ByteView bytes);

    /// The size that the first message claims, once its prefix is here.
    [[nodiscard]] std::optional<std::size_t> front_size() const;
    /// The first message, once all of it is here.
    [[nodiscard]] std::optional<ByteView> front() const;
    void pop_message();

    [[nodiscard]] ByteView bytes() const { return ByteView(buffer_).subspan(head_); }
    void pop_bytes(std::size_t size);

    [[nodiscard]] std::size_t size() const { return buffer_.size() - head_; }
    [[nodiscard]] bool empty() const { return size() == 0; }

private:
    Bytes buffer_;
    std::size_t head_ = 0;
};

}  // namespace fulcrum::protocol
