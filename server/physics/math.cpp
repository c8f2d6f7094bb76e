#include <fulcrum/physics/math.hpp>

#include <numbers>

namespace fulcrum {

SinCos sin_cos(float radians) {
    // Taylor series about the nearest quarter turn, in doubles so that the floats come out right.
    constexpr double quarter_turn = std::numbers::pi / 2;
    const double quarters = std::floor(radians / quarter_turn + 0.5);
    const double x = radians - quarters * quarter_turn;
    double sin = 1, cos = 1;
    for (int n = 10; n > 0; n -= 2) {
        sin = 1 - sin * x * x * (1.0 / (n * (n + 1)));
        cos = 1 - cos * x * x * (1.0 / (n * (n - 1)));
    }
    const auto s = static_cast<float>(sin * x), c = static_cast<float>(cos);
    const double quadrant = quarters - 4 * std::floor(quarters / 4);
    if (quadrant == 0) return {s, c};
    if (quadrant == 1) return {c, -s};
    if (quadrant == 2) return {-s, -c};
    return {-c, s};
}

float arc_tangent(float y, float x) {
    const double rise = std::abs(y), run = std::abs(x);
    if (rise == 0 && run == 0) return 0;
    // Halving the angle twice, by tan(a / 2) = t / (1 + sqrt(1 + t^2)), makes the series short.
    double t = rise > run ? run / rise : rise / run;
    for (int halving = 0; halving < 2; ++halving) t /= 1 + std::sqrt(1 + t * t);
    double series = 0;
    for (int n = 11; n > 0; n -= 2) series = 1.0 / n - series * t * t;
    double angle = 4 * t * series;
    if (rise > run) angle = std::numbers::pi / 2 - angle;
    if (x < 0) angle = std::numbers::pi - angle;
    return static_cast<float>(y < 0 ? -angle : angle);
}

Quat from_axis_angle(Vec3 axis, float radians) {
    const SinCos half = sin_cos(radians / 2);
    return {axis.x * half.sin, axis.y * half.sin, axis.z * half.sin, half.cos};
}

Quat from_rotation_vector(Vec3 turn) {
    const float angle = length(turn);
    return angle > 0 ? from_axis_angle(turn / angle, angle) : Quat{};
}

Vec3 rotation_vector(Quat q) {
    const float sin = length(q.vector());
    if (sin == 0) return {};
    const float angle = 2 * arc_tangent(sin, std::abs(q.w));
    return q.vector() * ((q.w < 0 ? -angle : angle) / sin);
}

Quat from_matrix(const Mat3& rotation) {
    // Shepperd's method: work from the largest component, which is the best conditioned.
    const Vec3 &x = rotation.x, &y = rotation.y, &z = rotation.z;
    if (x.x + y.y + z.z > 0) {
        return normalize(Quat{y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z});
    }
    if (x.x >= y.y && x.x >= z.z) {
        return normalize(Quat{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y});
    }
    if (y.y >= z.z) return normalize(Quat{x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z});
    return normalize(Quat{x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x});
}

Vec3 perpendicular(Vec3 v) {
    return normalize(std::abs(v.x) > 0.6f ? Vec3{v.y, -v.x, 0} : Vec3{0, v.z, -v.y});
}

}  // namespace fulcrum
