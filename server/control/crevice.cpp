// Walls that are each too steep to stand on can bear a character between them.
#include <algorithm>

#include "control/ground_probe.hpp"

namespace fulcrum::control {
namespace {

constexpr std::size_t max_walls = 8;
constexpr float least_spread = 1e-4f;  // Normals that are nearer to dependent span nothing.

/// The walls' shares of a unit weight. All are positive if those walls hold it up.
struct Shares {
    std::array<NearContact*, 3> walls{};
    std::array<float, 3> of{};
    std::size_t count = 0;

    [[nodiscard]] Vec3 lift() const {
        Vec3 sum{};
        for (std::size_t i = 0; i < count; ++i) {
            if (of[i] <= 0) return {};
            sum += walls[i]->normal * of[i];
        }
        return sum;
    }

    /// m along the lift before it lies on all of them.
    [[nodiscard]] float gap() const {
        float sum = 0;
        for (std::size_t i = 0; i < count; ++i) sum += walls[i]->gap * of[i];
        return sum / length(lift());
    }
};

/// The projection of `up` on the plane of the two normals, which is square to their groove.
Shares in_groove(NearContact& a, NearContact& b) {
    const float cos = dot(a.normal, b.normal), spread = 1 - cos * cos;
    if (spread < least_spread) return {};
    return {
        {&a, &b}, {(a.upward - cos * b.upward) / spread, (b.upward - cos * a.upward) / spread}, 2};
}

/// Cramer's rule for `up` as a sum of the three normals.
Shares in_pit(NearContact& a, NearContact& b, NearContact& c, Vec3 up) {
    const float volume = dot(a.normal, cross(b.normal, c.normal));
    if (std::abs(volume) < least_spread) return {};
    return {
        {&a, &b, &c},
        {dot(cross(b.normal, c.normal), up) / volume, dot(cross(c.normal, a.normal), up) / volume,
         dot(cross(a.normal, b.normal), up) / volume},
        3};
}

}  // namespace

std::optional<NearContact> find_crevice(std::span<NearContact> touches, const Vertical& vertical,
                                        float least_upward, Vec3 heading) {
    std::array<NearContact*, max_walls> walls{};
    std::size_t count = 0;
    for (NearContact& touch : touches) {
        if (touch.kind != NearContact::Kind::wall || touch.gap > touching || count == max_walls)
            continue;
        if (dot(heading, touch.normal) > 0) continue;
        const auto is_alike = [&](const NearContact* wall) { return wall->normal == touch.normal; };
        const auto alike = std::ranges::find_if(walls.begin(), walls.begin() + count, is_alike);
        if (alike == walls.begin() + count) {
            walls[count++] = &touch;
        } else if (touch.gap < (*alike)->gap) {
            *alike = &touch;
        }
    }

    // The length of the lift is the cosine of the slope that the walls make together.
    // The nearest floor bears it, and of those that are within millimetres, the flattest.
    const auto rank = [&](const Shares& shares) {
        return shares.gap() - 0.01f * vertical.of(shares.lift());
    };
    Shares best;
    const auto consider = [&](const Shares& shares) {
        if (length(shares.lift()) < least_upward) return;
        if (best.count == 0 || rank(shares) < rank(best)) best = shares;
    };
    for (std::size_t i = 0; i < count; ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            consider(in_groove(*walls[i], *walls[j]));
            for (std::size_t k = 0; k < j; ++k) {
                consider(in_pit(*walls[i], *walls[j], *walls[k], vertical.up()));
            }
        }
    }
    if (best.count == 0) return std::nullopt;

    NearContact floor = *best.walls[std::ranges::max_element(best.of) - best.of.begin()];
    floor.kind = NearContact::Kind::crevice;
    floor.normal = normalize(best.lift());
    floor.upward = vertical.of(floor.normal);
    floor.gap = best.gap();
    // The walls then bar only the way across the groove, and not the way along it.
    for (NearContact& touch : touches) {
        const auto is_alike = [&](const NearContact* wall) {
            return wall && dot(wall->normal, touch.normal) > 0.999f;
        };
        if (std::ranges::none_of(best.walls, is_alike)) continue;
        touch.out = vertical.level(touch.normal - floor.normal * dot(touch.normal, floor.normal));
    }
    return floor;
}

}  // namespace fulcrum::control
