#include <utility>

#include <fulcrum/physics/shape_traits.hpp>

#include "physics/shapes/compound_data.hpp"
#include "physics/shapes/limits.hpp"
#include "physics/shapes/mass.hpp"
#include "physics/shapes/surfaces.hpp"

namespace fulcrum {

namespace {

Status check_child(const Collider& child) {
    if (const Status status = validate(child.shape); !status) {
        return Error{"shape." + status.error().field, status.error().cause};
    }
    if (!in_range(child.position)) return out_of_range("position");
    const float squared = dot(child.rotation, child.rotation);
    if (!std::isfinite(squared) || squared < 1e-12f) {
        return Error{"rotation", "must be finite and not zero"};
    }
    if (Status status = physics::check_name("name", child.name); !status) return status;
    if (Status status = physics::check_name("material", child.material_name); !status)
        return status;
    return physics::check_material(child.material);
}

/// Leaves a rotation alone if it is near enough, so that a stored compound comes back the same.
Quat of_unit_length(Quat q) {
    return std::abs(dot(q, q) - 1) < 1e-6f ? q : normalize(q);
}

/// A child of the compound in `parent`, as a child of what holds `parent`.
Collider lifted(const Collider& parent, const Collider& child) {
    return {child.shape,
            parent.position + rotate(parent.rotation, child.position),
            of_unit_length(parent.rotation * child.rotation),
            child.material ? child.material : parent.material,
            child.filter ? child.filter : parent.filter,
            child.material_name.empty() ? parent.material_name : child.material_name,
            child.name.empty() ? parent.name : child.name};
}

}  // namespace

Result<Compound> Compound::create(std::vector<Collider> children) {
    if (children.empty()) return Error{"children", "must not be empty"};
    auto compound = std::make_shared<physics::CompoundData>();
    for (std::size_t i = 0; i < children.size(); ++i) {
        Collider& child = children[i];
        if (const Status status = check_child(child); !status) {
            return Error{element("children", i) + "." + status.error().field, status.error().cause};
        }
        child.rotation = of_unit_length(child.rotation);
        if (const auto* nested = std::get_if<Compound>(&child.shape)) {
            for (const Collider& inner : nested->children()) {
                compound->children.push_back(lifted(child, inner));
            }
        } else {
            compound->children.push_back(std::move(child));
        }
        if (compound->children.size() > max_children) {
            return Error{"children", "a compound can have at most 65535 colliders"};
        }
    }

    std::vector<Aabb> boxes;
    for (const Collider& child : compound->children) {
        boxes.push_back(moved(shape_bounds(child.shape, child.rotation), child.position));
        compound->solid = compound->solid && physics::is_solid(child.shape);
        compound->curved = compound->curved || physics::is_curved(child.shape);
    }
    compound->tree = FixedTree::build(boxes, 1, compound->order);
    compound->mass = combined_mass(compound->children);

    Compound result;
    result.data_ = std::move(compound);
    return result;
}

std::span<const Collider> Compound::children() const {
    return data_->children;
}

}  // namespace fulcrum
