#include <fulcrum/room/player_view.hpp>

#include <algorithm>

#include "room/state/state.hpp"

namespace fulcrum {
namespace {

using Trail = room::PoseHistory::Trail;

/// All that a query can touch lies within `radius` of a line segment.
struct Path {
    DVec3 start{};
    DVec3 translation{};
    double radius = 0;

    [[nodiscard]] bool passes(const DVec3& centre, double reach) const {
        constexpr double rounding = 1e-3;  // m
        const DVec3 offset = centre - start;
        const double span = length_squared(translation);
        const double along = span > 0 ? std::clamp(dot(offset, translation) / span, 0.0, 1.0) : 0;
        return length(offset - translation * along) <= radius + reach + rounding;
    }
};

}  // namespace

/// Splits the bodies near a path between two worlds. Those that have moved stand where they were
/// in a small world of their own, and are ignored in the room's, which is never changed.
class PlayerView::RewoundWorld {
public:
    RewoundWorld(const PlayerView& view, const Path& path, const QueryFilter& filter)
        : present_(view.room_.world()),
          filter_(filter),
          ignored_(filter.ignore.begin(), filter.ignore.end()) {
        room::Access::state(view.room_).history.for_each([&](const Trail& trail) {
            const double tick = view.seen_at(trail.body());
            const Pose then = trail.at(tick);
            const bool is_near = path.passes(trail.newest().position, trail.reach());
            const bool was_near = path.passes(then.position, trail.reach());
            if (is_near) ignored_.push_back(trail.body());
            if (was_near && std::ranges::count(filter.ignore, trail.body()) == 0) {
                add(trail.body(), then, trail.former_shape_at(tick));
            }
        });
    }

    template <class Cast>
    [[nodiscard]] std::optional<Hit> first_hit(const Cast& cast) const {
        const std::optional<Hit> still = cast(present_, present_filter());
        std::optional<Hit> moved = cast(past_, past_filter());
        if (!moved || (still && still->fraction <= moved->fraction)) return still;
        moved->body = originals_[moved->body.index];
        return moved;
    }

    [[nodiscard]] std::vector<BodyId> overlap(const Shape& shape, const Pose& pose) const {
        std::vector<BodyId> found = present_.overlap(shape, pose, present_filter());
        for (const BodyId copy : past_.overlap(shape, pose, past_filter())) {
            found.push_back(originals_[copy.index]);
        }
        std::ranges::sort(found);
        return found;
    }

private:
    void add(BodyId body, const Pose& pose, const Shape* former_shape) {
        const BodyDef def = present_.body_def(body).value();
        if (past_.create_body({.type = BodyType::static_,
                               .shape = former_shape ? *former_shape : def.shape,
                               .position = pose.position,
                               .rotation = pose.rotation,
                               .friction = def.friction,
                               .restitution = def.restitution,
                               .filter = def.filter,
                               .sensor = def.sensor,
                               .material = def.material})) {
            originals_.push_back(body);
        }
    }

    [[nodiscard]] QueryFilter present_filter() const {
        return {filter_.mask, ignored_, filter_.sensors};
    }
    [[nodiscard]] QueryFilter past_filter() const { return {filter_.mask, {}, filter_.sensors}; }

    const World& present_;
    const QueryFilter& filter_;
    std::vector<BodyId> ignored_;
    World past_;
    std::vector<BodyId> originals_;  ///< By index in `past_`.
};

PlayerView::PlayerView(const Room& room, PlayerId player)
    : room_(room), tick_(static_cast<double>(room.tick())) {
    const room::Seat* seat = room::find_in(room::Access::state(room).seats, player);
    if (!seat || !room::Access::state(room).history.started()) return;
    const double cap = double{room.scene().max_rewind} * room.world().def().tick_rate;
    const std::optional<room::ViewClaims::View>& view = seat->views.view();
    if (!view) return;
    tick_ = std::clamp(view->viewed, tick_ - cap, tick_);
    predicted_ = view->predicted;
    claimed_for_ = static_cast<double>(view->tick);
}

double PlayerView::rewind() const {
    return (static_cast<double>(room_.tick()) - tick_) / room_.world().def().tick_rate;
}

double PlayerView::seen_at(BodyId body) const {
    const auto found = std::ranges::find(predicted_, body.index, &PredictedBody::index);
    return found == predicted_.end() ? tick_ : std::max(claimed_for_ - found->view_lag, tick_);
}

std::optional<Pose> PlayerView::pose(BodyId body) const {
    const Trail* trail = room::Access::state(room_).history.find(body);
    if (trail) return trail->at(seen_at(body));
    const std::optional<BodyState> state = room_.world().state(body);
    if (!state) return std::nullopt;
    return Pose{state->position, state->rotation};
}

std::optional<Hit> PlayerView::cast_ray(const Ray& ray, const QueryFilter& filter) const {
    return RewoundWorld(*this, {ray.origin, widen(ray.translation)}, filter)
        .first_hit([&](const World& world, const QueryFilter& among) {
            return world.cast_ray(ray, among);
        });
}

std::optional<Hit> PlayerView::cast_shape(const ShapeCast& cast, const QueryFilter& filter) const {
    const Path path{cast.start.position, widen(cast.translation), room::reach_of(cast.shape)};
    return RewoundWorld(*this, path, filter)
        .first_hit([&](const World& world, const QueryFilter& among) {
            return world.cast_shape(cast, among);
        });
}

std::vector<BodyId> PlayerView::overlap(const Shape& shape, const Pose& pose,
                                        const QueryFilter& filter) const {
    return RewoundWorld(*this, {pose.position, {}, room::reach_of(shape)}, filter)
        .overlap(shape, pose);
}

}  // namespace fulcrum
