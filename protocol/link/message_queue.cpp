#include <fulcrum/protocol/link/message_queue.hpp>

#include <array>

#include <fulcrum/base/byte_io.hpp>

namespace fulcrum::protocol {

void MessageQueue::push_message(ByteView message) {
    std::array<std::uint8_t, prefix_size> prefix{};
    ByteWriter(prefix).write(static_cast<std::uint32_t>(message.size()));
    push_bytes(prefix);
    push_bytes(message);
}

void MessageQueue::push_bytes(ByteView bytes) {
    if (buffer_.size() + bytes.size() > buffer_.capacity()) {
        // Growing by a quarter, without what has been read, keeps the memory near the backlog.
        const std::size_t needed = size() + bytes.size();
        Bytes larger;
        larger.reserve(needed + needed / 4 + 256);
        append(larger, this->bytes());
        buffer_ = std::move(larger);
        head_ = 0;
    }
    append(buffer_, bytes);
}

std::optional<std::size_t> MessageQueue::front_size() const {
    if (size() < prefix_size) return {};
    return ByteReader(bytes()).read<std::uint32_t>();
}

std::optional<ByteView> MessageQueue::front() const {
    const auto claimed = front_size();
    if (!claimed || *claimed > size() - prefix_size) return {};
    return bytes().subspan(prefix_size, *claimed);
}

void MessageQueue::pop_message() {
    pop_bytes(prefix_size + front_size().value_or(0));
}

void MessageQueue::pop_bytes(std::size_t size) {
    constexpr std::size_t kept_capacity = std::size_t{16} << 10;
    head_ += size;
    if (head_ < buffer_.size()) return;
    head_ = 0;
    buffer_.clear();
    if (buffer_.capacity() > kept_capacity) buffer_.shrink_to_fit();
}

}  // namespace fulcrum::protocol
