#pragma once

#include <memory>
#include <unordered_map>

#include <fulcrum/wire/values.hpp>

namespace fulcrum::client {

/// The shapes that a client has been sent, by hash.
class ShapeStore {
public:
    /// Whether the part completed a shape that was not yet held. Fails on one that is malformed.
    Result<bool> receive(const fb::ShapePart& part);
    /// Null if it has not arrived.
    [[nodiscard]] std::shared_ptr<const Shape> find(std::uint64_t hash) const;
    /// Bodies that have it keep it.
    void forget(std::uint64_t hash) { shapes_.erase(hash); }
    /// Drops those that no body has. A new session is sent again all that it needs.
    void forget_unused();
    [[nodiscard]] std::size_t footprint() const;

private:
    struct Stored {
        std::shared_ptr<const Shape> shape;
        std::size_t encoded_size = 0;
    };

    Result<bool> store(std::uint64_t hash, const Bytes& bytes);

    std::unordered_map<std::uint64_t, Stored> shapes_;
    /// Shapes that take several parts come one at a time.
    std::uint64_t partial_hash_ = 0;
    Bytes partial_;
};

}  // namespace fulcrum::client
