// Vectors, quaternions and matrices. They are templates so that the solver can use the same
// formulas on vector lanes. All of it gives the same bits on every processor.
#pragma once

#include <cmath>
#include <type_traits>

namespace fulcrum {

inline constexpr float pi = 3.14159265358979323846f;

template <class T>
struct Vector3 {
    T x{}, y{}, z{};

    constexpr T& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
    constexpr const T& operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }

    friend constexpr Vector3 operator+(const Vector3& a, const Vector3& b) {
        return {a.x + b.x, a.y + b.y, a.z + b.z};
    }
    friend constexpr Vector3 operator-(const Vector3& a, const Vector3& b) {
        return {a.x - b.x, a.y - b.y, a.z - b.z};
    }
    friend constexpr Vector3 operator-(const Vector3& a) { return {-a.x, -a.y, -a.z}; }
    friend constexpr Vector3 operator*(const Vector3& a, const T& s) {
        return {a.x * s, a.y * s, a.z * s};
    }
    friend constexpr Vector3 operator*(const T& s, const Vector3& a) { return a * s; }
    friend constexpr Vector3 operator/(const Vector3& a, const T& s) {
        return {a.x / s, a.y / s, a.z / s};
    }
    constexpr Vector3& operator+=(const Vector3& b) { return *this = *this + b; }
    constexpr Vector3& operator-=(const Vector3& b) { return *this = *this - b; }
    constexpr Vector3& operator*=(const T& s) { return *this = *this * s; }
    friend constexpr bool operator==(const Vector3& a, const Vector3& b) {
        return a.x == b.x && a.y == b.y && a.z == b.z;
    }
};

using Vec3 = Vector3<float>;
using DVec3 = Vector3<double>;

constexpr DVec3 widen(Vec3 v) {
    return {v.x, v.y, v.z};
}
constexpr Vec3 narrow(const DVec3& v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

template <class T>
constexpr T dot(const Vector3<T>& a, const Vector3<T>& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
template <class T>
constexpr Vector3<T> cross(const Vector3<T>& a, const Vector3<T>& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
/// Multiplies component by component.
template <class T>
constexpr Vector3<T> scale(const Vector3<T>& a, const Vector3<T>& b) {
    return {a.x * b.x, a.y * b.y, a.z * b.z};
}
template <class T>
constexpr T length_squared(const Vector3<T>& v) {
    return dot(v, v);
}
template <class T>
inline T length(const Vector3<T>& v) {
    using std::sqrt;
    return sqrt(dot(v, v));
}
/// `v` must not be zero.
template <class T>
inline Vector3<T> normalize(const Vector3<T>& v) {
    return v * (T(1) / length(v));
}
template <class T>
inline bool is_finite(const Vector3<T>& v) {
    return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
}

/// A rotation, as a unit quaternion.
template <class T>
struct Quaternion {
    T x{}, y{}, z{}, w = T(1);

    [[nodiscard]] constexpr Vector3<T> vector() const { return {x, y, z}; }

    /// Turns by `b`, then by `a`.
    friend constexpr Quaternion operator*(const Quaternion& a, const Quaternion& b) {
        const Vector3<T> v = b.vector() * a.w + a.vector() * b.w + cross(a.vector(), b.vector());
        return {v.x, v.y, v.z, a.w * b.w - dot(a.vector(), b.vector())};
    }
    friend constexpr bool operator==(const Quaternion& a, const Quaternion& b) {
        return a.vector() == b.vector() && a.w == b.w;
    }
};

using Quat = Quaternion<float>;

template <class T>
constexpr T dot(const Quaternion<T>& a, const Quaternion<T>& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}
template <class T>
constexpr Quaternion<T> conjugate(const Quaternion<T>& q) {
    return {-q.x, -q.y, -q.z, q.w};
}
template <class T>
inline Quaternion<T> normalize(const Quaternion<T>& q) {
    using std::sqrt;
    const T s = T(1) / sqrt(dot(q, q));
    return {q.x * s, q.y * s, q.z * s, q.w * s};
}
template <class T>
constexpr Vector3<T> rotate(const Quaternion<T>& q, const Vector3<T>& v) {
    const Vector3<T> half = cross(q.vector(), v);
    const Vector3<T> t = half + half;
    return v + t * q.w + cross(q.vector(), t);
}
template <class T>
constexpr Vector3<T> unrotate(const Quaternion<T>& q, const Vector3<T>& v) {
    return rotate(conjugate(q), v);
}
inline bool is_finite(const Quat& q) {
    return is_finite(q.vector()) && std::isfinite(q.w);
}

/// A 3 x 3 matrix, by columns.
template <class T>
struct Matrix3 {
    Vector3<T> x, y, z;

    constexpr Vector3<T>& operator[](int column) { return column == 0 ? x : column == 1 ? y : z; }
    constexpr const Vector3<T>& operator[](int column) const {
        return column == 0 ? x : column == 1 ? y : z;
    }

    friend constexpr Vector3<T> operator*(const Matrix3& m, const Vector3<T>& v) {
        return m.x * v.x + m.y * v.y + m.z * v.z;
    }
    friend constexpr Matrix3 operator*(const Matrix3& a, const Matrix3& b) {
        return {a * b.x, a * b.y, a * b.z};
    }
    friend constexpr Matrix3 operator*(const Matrix3& m, const T& s) {
        return {m.x * s, m.y * s, m.z * s};
    }
    friend constexpr Matrix3 operator+(const Matrix3& a, const Matrix3& b) {
        return {a.x + b.x, a.y + b.y, a.z + b.z};
    }
    friend constexpr bool operator==(const Matrix3& a, const Matrix3& b) {
        return a.x == b.x && a.y == b.y && a.z == b.z;
    }
};

using Mat3 = Matrix3<float>;

constexpr Mat3 diagonal(Vec3 d) {
    return {{d.x, 0, 0}, {0, d.y, 0}, {0, 0, d.z}};
}
template <class T>
constexpr Matrix3<T> transpose(const Matrix3<T>& m) {
    return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}
/// Multiplies by the transpose, which undoes a rotation matrix.
template <class T>
constexpr Vector3<T> unrotate(const Matrix3<T>& m, const Vector3<T>& v) {
    return {dot(m.x, v), dot(m.y, v), dot(m.z, v)};
}
template <class T>
constexpr Matrix3<T> to_matrix(const Quaternion<T>& q) {
    const Vector3<T> d = q.vector() + q.vector();
    const T xx = q.x * d.x, yy = q.y * d.y, zz = q.z * d.z;
    const T xy = q.x * d.y, xz = q.x * d.z, yz = q.y * d.z;
    const T wx = q.w * d.x, wy = q.w * d.y, wz = q.w * d.z;
    const T one(1);
    return {{one - (yy + zz), xy + wz, xz - wy},
            {xy - wz, one - (xx + zz), yz + wx},
            {xz + wy, yz - wx, one - (xx + yy)}};
}

/// Where a body's shape stands in the world.
struct Pose {
    DVec3 position{};  ///< m
    Quat rotation{};
};

struct SinCos {
    float sin = 0, cos = 1;
};

// The standard library's versions of these two differ between platforms.
SinCos sin_cos(float radians);
float arc_tangent(float y, float x);

/// `axis` must have length 1.
Quat from_axis_angle(Vec3 axis, float radians);
/// A rotation vector points along the axis, and its length is the angle.
Quat from_rotation_vector(Vec3 turn);
/// The shorter way round.
Vec3 rotation_vector(Quat q);
Quat from_matrix(const Mat3& rotation);
/// Some unit vector at right angles to the unit vector `v`.
Vec3 perpendicular(Vec3 v);

}  // namespace fulcrum
