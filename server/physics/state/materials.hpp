// The friction and restitution of a pair, from those of its two sides.
#pragma once

#include <algorithm>
#include <cmath>

#include <fulcrum/physics/shape.hpp>

namespace fulcrum::physics {

inline float combined(Combine rule, float a, float b) {
    switch (rule) {
        case Combine::average: return (a + b) / 2;
        case Combine::min: return std::min(a, b);
        case Combine::multiply: return a * b;
        default: return std::max(a, b);
    }
}

inline float combined_restitution(const Material& a, const Material& b) {
    return combined(std::min(a.restitution_combine, b.restitution_combine), a.restitution,
                    b.restitution);
}

/// A character must slide on every surface, so this one material overrules the other side's rule.
inline bool is_frictionless(const Material& material) {
    return material.friction == 0 && material.friction_combine == Combine::multiply;
}

inline float combined_friction(const Material& a, const Material& b) {
    const Combine rule = std::min(a.friction_combine, b.friction_combine);
    if (rule == Combine::unspecified) {
        return a.friction == b.friction ? a.friction : std::sqrt(a.friction * b.friction);
    }
    return is_frictionless(a) || is_frictionless(b) ? 0 : combined(rule, a.friction, b.friction);
}

}  // namespace fulcrum::physics
