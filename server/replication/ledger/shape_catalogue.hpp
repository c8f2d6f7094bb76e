#pragma once

#include <memory>
#include <unordered_map>

#include <fulcrum/wire/shapes.hpp>

namespace fulcrum::replication {

struct CataloguedShape : wire::EncodedShape {
    Shape shape;      ///< Keeps a shared shape's address from being used again.
    float reach = 0;  ///< m, from its origin to its farthest point, or a little more
};

/// Encodes each shape once, however many bodies have it, and keeps it while any has.
class ShapeCatalogue {
public:
    [[nodiscard]] std::shared_ptr<const CataloguedShape> find(const Shape& shape);

private:
    /// By the address of a shared shape, or else by hash.
    std::unordered_map<const void*, std::weak_ptr<const CataloguedShape>> shared_;
    std::unordered_map<std::uint64_t, std::weak_ptr<const CataloguedShape>> small_;
    std::size_t sweep_at_ = 0;
};

}  // namespace fulcrum::replication
