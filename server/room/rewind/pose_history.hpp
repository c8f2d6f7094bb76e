#pragma once

#include <utility>
#include <vector>

#include <fulcrum/room/effect.hpp>

namespace fulcrum::room {

/// Where each body was over the last few ticks. One that has been still for that long costs a
/// single pose, and no time.
class PoseHistory {
public:
    /// The recent path of one body.
    class Trail {
    public:
        [[nodiscard]] BodyId body() const { return body_; }
        /// m from the body's origin to its farthest point, or more. Known only while it moves.
        [[nodiscard]] double reach() const { return reach_; }
        [[nodiscard]] const Pose& newest() const { return newest_; }
        /// Before the trail begins, the body is where it begins.
        [[nodiscard]] Pose at(double tick) const;
        /// Null if it had the shape that it has now.
        [[nodiscard]] const Shape* former_shape_at(double tick) const;

    private:
        friend class PoseHistory;

        BodyId body_{};
        Pose newest_{};
        std::uint64_t first_ = 0, last_ = 0;  ///< The ticks that `ring_` speaks for.
        std::vector<Pose> ring_;              ///< By tick, modulo its size. Empty while still.
        /// Each with the first tick on which it had another, the oldest first.
        std::vector<std::pair<std::uint64_t, Shape>> former_shapes_;
        double reach_ = 0;
        bool strides_ = false;  ///< It is on a slow tier, so it moves between reports too.
        bool listed_ = false;   ///< In `moving_`.
    };

    /// From now on, it can look back by `ticks`.
    void start(const World& world, std::uint64_t tick, double ticks);
    [[nodiscard]] bool started() const { return length_ > 0; }
    /// Call it after each step.
    void record(const World& world, std::uint64_t tick);
    void follow(const World& world, std::uint64_t tick, const Effect& effect);
    /// Call it before the step to `tick`, for a body whose controller has changed its shape.
    void note_former_shape(const World& world, BodyId body, std::uint64_t tick, const Shape& shape);

    /// Null unless the body has moved within the history's reach.
    [[nodiscard]] const Trail* find(BodyId body) const;
    /// Visits all that `find` would give.
    template <class Visit>
    void for_each(const Visit& visit) const {
        for (const std::uint32_t index : moving_) {
            if (!trails_[index].ring_.empty()) visit(trails_[index]);
        }
    }

private:
    void begin_trail(const World& world, BodyId body, std::uint64_t tick);
    void open_ring(const World& world, Trail& trail);
    void extend(const World& world, Trail& trail, const Pose& pose, std::uint64_t tick);

    std::size_t length_ = 0;     ///< Of each ring.
    std::vector<Trail> trails_;  ///< By body index.
    std::vector<std::uint32_t> moving_;
};

/// m from a shape's origin to the farthest corner of its box.
double reach_of(const Shape& shape);

}  // namespace fulcrum::room
