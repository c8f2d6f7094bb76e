#pragma once

#include <fulcrum/base/bytes.hpp>
#include <fulcrum/physics/shape.hpp>

namespace fulcrum::wire {

struct EncodedShape {
    std::uint64_t hash = 0;  ///< The first eight bytes of the BLAKE2b-128 of `bytes`.
    Bytes bytes;             ///< A buffer whose root is a `Shape`.
};

/// What all copies of a large shape have in common. Null for a small one, which is a plain value.
const void* address_of(const Shape& shape);
EncodedShape encode_shape(const Shape& shape);
/// Accepts any bytes, which must be aligned as an allocation is.
Result<Shape> decode_shape(ByteView bytes);

}  // namespace fulcrum::wire
