#include "room/assemblies/free_place.hpp"

#include <algorithm>
#include <array>

namespace fulcrum::room {
namespace {

constexpr int search_rings = 16;
constexpr float ring_spacing = 0.15f;  ///< Of the body's greatest size.
constexpr float clearance = 0.01f;     ///< Likewise.
constexpr float longest_drop = 1.5f;   ///< Likewise.
/// Ground is too steep to be put down on if its normal's upward part is less.
constexpr float least_upward = 0.6f;
constexpr float least_liquid_density = 500;  ///< kg/m^3
/// In eighths of a turn: both sides first, then behind and ahead, then between.
constexpr std::array<float, 8> ways_in_turn{0, 4, 2, 6, 1, 3, 5, 7};

/// The best first.
enum class Footing : std::uint8_t { ground, vehicle, none };

struct Spot {
    Pose pose;
    Footing footing = Footing::none;
};

class SpotFinder {
public:
    explicit SpotFinder(const PlaceSearch& search)
        : search_(search),
          start_(search.upright()),
          up_(rotate(start_.rotation, Vec3{0, 1, 0})),
          bounds_(shape_bounds(search.shape)),
          open_(search.passing) {
        const Vec3 extent = bounds_.max - bounds_.min;
        size_ = std::max({extent.x, extent.y, extent.z});
        width_ = std::max(extent.x, extent.z);
        open_.insert(open_.end(), search.vehicle.begin(), search.vehicle.end());
    }

    [[nodiscard]] std::optional<Pose> best() const {
        Vec3 level = search_.first_way - up_ * dot(search_.first_way, up_);
        level = length_squared(level) > 1e-6f ? normalize(level) : perpendicular(up_);
        std::optional<Spot> found;
        for (int ring = 0; ring <= search_rings; ++ring) {
            for (const float way : std::span(ways_in_turn).first(ring == 0 ? 1 : 8)) {
                const Vec3 offset = rotate(from_axis_angle(up_, way * pi / 4), level) *
                                    (static_cast<float>(ring) * ring_spacing * size_);
                // From higher up, it finds a rise in the ground, or the vehicle's roof.
                for (const float lift : {0.0f, size_ / 2, size_}) {
                    const std::optional<Spot> spot = try_at(offset + up_ * lift);
                    if (!spot || (found && found->footing <= spot->footing)) continue;
                    if (spot->footing == Footing::ground || search_.vehicle.empty()) {
                        return spot->pose;
                    }
                    found = spot;
                }
            }
        }
        return found ? std::optional(found->pose) : std::nullopt;
    }

private:
    [[nodiscard]] bool is_under_liquid(const DVec3& point) const {
        const std::optional<FluidSample> fluid = search_.world.fluid_at(point);
        return fluid && fluid->depth > 0 && fluid->density >= least_liquid_density;
    }

    [[nodiscard]] std::optional<Spot> try_at(Vec3 offset) const {
        const World& world = search_.world;
        if (world.cast_ray({start_.position, offset}, {search_.mask, open_})) return {};
        Spot spot{{start_.position + widen(offset), start_.rotation}};
        const std::optional<Hit> floor = world.cast_ray(
            {spot.pose.position, up_ * (-longest_drop * size_)}, {search_.mask, search_.passing});
        if (const float upward = floor ? dot(floor->normal, up_) : 0;
            floor && upward > least_upward) {
            // On a slope its uphill edge is higher, by half its width times the gradient.
            const float gradient = std::sqrt(std::max(1 - upward * upward, 0.0f)) / upward;
            const float height = clearance * size_ + gradient * width_ / 2 - bounds_.min.y;
            const DVec3 standing = floor->point + widen(up_ * height);
            // The bed of a lake is no place to be put.
            if (!is_under_liquid(standing) || is_under_liquid(start_.position)) {
                spot.pose.position = standing;
                const bool is_aboard = std::ranges::count(search_.vehicle, floor->body) > 0;
                spot.footing = is_aboard ? Footing::vehicle : Footing::ground;
            }
        }
        return search_.is_free(spot.pose) ? std::optional(spot) : std::nullopt;
    }

    const PlaceSearch& search_;
    Pose start_;
    Vec3 up_;
    Aabb bounds_;
    std::vector<BodyId> open_;  ///< What does not bar the way.
    float size_ = 0, width_ = 0;
};

}  // namespace

Pose PlaceSearch::upright() const {
    const Vec3 gravity = world.gravity_at(from.position);
    if (length_squared(gravity) < 1e-6f) return from;
    const Vec3 up = -normalize(gravity);
    const auto level = [&](Vec3 local) {
        const Vec3 way = rotate(from.rotation, local);
        return way - up * dot(way, up);
    };
    // One that lies on its face or its back takes the way that its head points.
    Vec3 back = level({0, 0, 1});
    back = normalize(length_squared(back) > 0.25f ? back : level({0, -1, 0}));
    return {from.position, normalize(from_matrix({cross(up, back), up, back}))};
}

bool PlaceSearch::is_free(const Pose& pose) const {
    return world.overlap(shape, pose, {mask, passing}).empty();
}

std::optional<Pose> PlaceSearch::nearest() const {
    return SpotFinder(*this).best();
}

}  // namespace fulcrum::room
