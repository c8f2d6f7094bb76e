#include "replication/ledger/shape_catalogue.hpp"

#include <algorithm>

namespace fulcrum::replication {
namespace {

std::shared_ptr<const CataloguedShape> catalogue(const Shape& shape, wire::EncodedShape encoded) {
    const Aabb box = shape_bounds(shape);
    Vec3 corner;
    for (int axis = 0; axis < 3; ++axis) corner[axis] = std::max(-box.min[axis], box.max[axis]);
    const float reach = std::holds_alternative<Plane>(shape) ? INFINITY : length(corner);
    return std::make_shared<CataloguedShape>(CataloguedShape{std::move(encoded), shape, reach});
}

}  // namespace

std::shared_ptr<const CataloguedShape> ShapeCatalogue::find(const Shape& shape) {
    if (shared_.size() + small_.size() > sweep_at_) {
        const auto unused = [](const auto& entry) { return entry.second.expired(); };
        std::erase_if(shared_, unused);
        std::erase_if(small_, unused);
        sweep_at_ = 2 * (shared_.size() + small_.size());
    }

    std::shared_ptr<const CataloguedShape> found;
    if (const void* address = wire::address_of(shape)) {
        found = shared_[address].lock();
        if (!found) shared_[address] = found = catalogue(shape, wire::encode_shape(shape));
        return found;
    }
    wire::EncodedShape encoded = wire::encode_shape(shape);
    auto& entry = small_[encoded.hash];
    found = entry.lock();
    if (!found) entry = found = catalogue(shape, std::move(encoded));
    return found;
}

}  // namespace fulcrum::replication
