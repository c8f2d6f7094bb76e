#include <algorithm>

#include <fulcrum/physics/body.hpp>

namespace fulcrum {
namespace {

using Matrix = Matrix3<double>;

/// One step of Jacobi's method: the turn in the plane of axes p and q that zeroes m[p][q].
Matrix jacobi_turn(const Matrix& m, int p, int q) {
    const double cot_double = (m[q][q] - m[p][p]) / (2 * m[p][q]);
    const double tan =
        (cot_double < 0 ? -1 : 1) / (std::abs(cot_double) + std::sqrt(cot_double * cot_double + 1));
    const double cos = 1 / std::sqrt(tan * tan + 1);
    Matrix turn{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    turn[p][p] = turn[q][q] = cos;
    turn[q][p] = tan * cos;
    turn[p][q] = -tan * cos;
    return turn;
}

}  // namespace

Result<Inertia> Inertia::from_matrix(const Mat3& tensor) {
    if (!is_finite(tensor.x) || !is_finite(tensor.y) || !is_finite(tensor.z)) {
        return Error{"inertia", "must be finite numbers"};
    }
    Matrix m{widen(tensor.x), widen(tensor.y), widen(tensor.z)};
    const auto scale_of = [&](int p, int q) { return std::sqrt(std::abs(m[p][p] * m[q][q])); };
    for (int p = 0; p < 3; ++p) {
        const int q = (p + 1) % 3;
        if (std::abs(m[p][q] - m[q][p]) > 1e-4 * scale_of(p, q)) {
            return Error{"inertia", "must be a symmetric matrix"};
        }
        m[p][q] = m[q][p] = (m[p][q] + m[q][p]) / 2;
    }

    Matrix axes{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    bool turned = false;
    for (int turns = 0; turns < 24; ++turns) {
        const int p = turns % 3, q = (p + 1) % 3;
        if (std::abs(m[p][q]) <= 1e-6 * scale_of(p, q)) continue;
        const Matrix turn = jacobi_turn(m, p, q);
        m = transpose(turn) * m * turn;
        axes = axes * turn;
        turned = true;
    }
    const Vec3 moments = narrow({m.x.x, m.y.y, m.z.z});
    if (std::min({moments.x, moments.y, moments.z}) <= 0) {
        return Error{"inertia", "must be positive definite: every principal moment above zero"};
    }
    const Mat3 rotation{narrow(axes.x), narrow(axes.y), narrow(axes.z)};
    return Inertia{moments, turned ? fulcrum::from_matrix(rotation) : Quat{}};
}

Mat3 Inertia::matrix() const {
    const Mat3 axes = to_matrix(rotation);
    return axes * diagonal(moments) * transpose(axes);
}

}  // namespace fulcrum
