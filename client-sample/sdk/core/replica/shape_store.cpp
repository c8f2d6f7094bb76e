#include "client-sample/sdk/core/replica/shape_store.hpp"

#include <utility>

#include <fulcrum/wire/shapes.hpp>

#include "client-sample/sdk/core/replica/footprint.hpp"

namespace fulcrum::client {

Result<bool> ShapeStore::receive(const fb::ShapePart& part) {
    if (shapes_.contains(part.hash())) return false;
    const ByteView bytes(part.bytes()->data(), part.bytes()->size());
    if (part.offset() == 0) {
        if (bytes.size() == part.size()) return store(part.hash(), {bytes.begin(), bytes.end()});
        partial_hash_ = part.hash();
        partial_.clear();
    }
    if (part.hash() != partial_hash_ || part.offset() != partial_.size() ||
        partial_.size() + bytes.size() > part.size() || part.size() > wire::max_shape_size) {
        return Error{"shape", "came in parts that do not fit together"};
    }
    append(partial_, bytes);
    if (partial_.size() < part.size()) return false;
    return store(part.hash(), std::exchange(partial_, {}));
}

Result<bool> ShapeStore::store(std::uint64_t hash, const Bytes& bytes) {
    Result<Shape> shape = wire::decode_shape(bytes);
    if (!shape) {
        // A later server may have more kinds of shape, or larger ones. Such a one never arrives.
        flatbuffers::Verifier verifier(bytes.data(), bytes.size());
        if (verifier.VerifyBuffer<fb::Shape>(nullptr)) return false;
        return shape.error();
    }
    shapes_.emplace(hash,
                    Stored{std::make_shared<const Shape>(std::move(shape).value()), bytes.size()});
    return true;
}

std::shared_ptr<const Shape> ShapeStore::find(std::uint64_t hash) const {
    const auto found = shapes_.find(hash);
    return found == shapes_.end() ? nullptr : found->second.shape;
}

void ShapeStore::forget_unused() {
    std::erase_if(shapes_, [](const auto& entry) { return entry.second.shape.use_count() == 1; });
    partial_ = {};
}

std::size_t ShapeStore::footprint() const {
    // A mesh gains a tree as it is decoded.
    constexpr std::size_t growth = 3;
    std::size_t bytes = partial_.size() + footprint_of_nodes(shapes_);
    for (const auto& [hash, stored] : shapes_)
        bytes += sizeof(Shape) + growth * stored.encoded_size;
    return bytes;
}

}  // namespace fulcrum::client
