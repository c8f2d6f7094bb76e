#pragma once

#include <ostream>

#include <fulcrum/physics/math.hpp>

#include "tests/support/catch.hpp"

namespace fulcrum {

template <class T>
std::ostream& operator<<(std::ostream& out, const Vector3<T>& v) {
    return out << '(' << v.x << ", " << v.y << ", " << v.z << ')';
}

/// Fails the test unless `actual` is within `margin` of `expected`.
template <class T>
void check_near(const Vector3<T>& actual, const Vector3<T>& expected, double margin = 1e-4) {
    CAPTURE(actual, expected);
    CHECK(length(actual - expected) <= margin);
}

}  // namespace fulcrum
