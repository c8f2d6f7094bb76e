// Two cores are as far apart as the origin is from their difference, the set of all b - a. The
// search walks a point, segment or triangle over that set, from where it stopped last time.
//
// The walk needs its target outside the set. So for cores that overlap a little, as resting ones
// do, it aims at a point just outside, and repeats until the origin lies under its triangle.
#include <cstring>
#include <utility>

#include "physics/collision/convex/gap.hpp"
#include "physics/collision/convex/nearest.hpp"

namespace fulcrum::inline geometry {

namespace {

constexpr int max_steps = 32;
constexpr int max_rounds = 8;

struct Vertex {
    Vec3 point;                 ///< b - a
    Vec3 on_a;                  ///< From `a`'s origin.
    std::uint32_t indices = 0;  ///< Of the vertex of `a`, and 16 bits up, that of `b`.

    [[nodiscard]] std::uint32_t index_a() const { return indices & 0xffff; }
    [[nodiscard]] std::uint32_t index_b() const { return indices >> 16; }
};

std::uint32_t index_count(const Convex& piece) {
    if (piece.kind == Kind::hull) return piece.hull->vertex_count;
    return piece.kind == Kind::triangle ? 3 : 8;
}

class Search {
public:
    Search(const Convex& a, const Convex& b, float limit)
        : a_(a),
          b_(b),
          offset_(b.origin - a.origin),
          limit_(limit + a.radius + b.radius),
          curved_(a.kind == Kind::cylinder || b.kind == Kind::cylinder),
          tolerance_((curved_ ? 1e-5f : 4e-6f) * lesser(a.reach, b.reach) +
                     2e-7f * greater(a.reach, b.reach)) {}

    void run(Vec3 guess, const CollisionCache& cache) {
        normal_ = guess;
        restore(cache);
        probe();
        if (count_ == 0) restart();
        if (is_out_of_range()) return;

        const float inner = lesser(a_.inner, b_.inner);
        if (distance_ >= -shallow_share * inner) {
            if (is_settled()) return;
        } else {
            const Vec3 first_normal = normal_;
            if (walk({}) && distance_ > 0) return;
            normal_ = shallowest_normal(a_, b_, first_normal, tolerance_);
            probe();
            restart();
        }
        const float skin = greater((curved_ ? 2e-2f : 2e-3f) * inner, 16 * tolerance_);
        for (int round = 0; round < max_rounds; ++round) {
            const float before = distance_;
            const bool apart = before > (curved_ ? skin : 16 * tolerance_);
            walk(apart ? Vec3{} : normal_ * (before - skin));
            if (apart || is_out_of_range() || is_settled()) return;
            if (std::abs(distance_ - before) <= tolerance_) return;
        }
    }

    void store(CollisionCache& cache) const {
        if (curved_) {
            cache = cache_of_normal(normal_);
            return;
        }
        for (std::size_t i = 0; i < 3; ++i) {
            cache.words[i] = i < count_ ? simplex_[i].indices : 0;
        }
        cache.words[3] = count_;
    }

    [[nodiscard]] Gap result() const {
        Gap gap{normal_, distance_ - a_.radius - b_.radius};
        if (is_out_of_range()) return gap;

        gap.vertex_a = simplex_[0].index_a();
        gap.vertex_b = simplex_[0].index_b();
        Vec3 on_a;
        for (std::uint32_t i = 0; i < count_; ++i) {
            const Vertex& vertex = simplex_[i];
            on_a += vertex.on_a * weights_[i];
            gap.corners_a |= 1U << (vertex.index_a() & 3);
        }
        gap.point = a_.origin + (on_a + normal_ * (a_.radius + gap.distance / 2));
        return gap;
    }

private:
    [[nodiscard]] bool is_out_of_range() const { return distance_ > limit_; }

    /// Takes up last time's simplex, and its normal as it now stands. Any cache is safe.
    void restore(const CollisionCache& cache) {
        const std::uint32_t count = cache.words[3];
        if (count == holds_normal) {
            std::array<float, 3> stored{};
            std::memcpy(stored.data(), cache.words.data(), sizeof stored);
            const Vec3 normal{stored[0], stored[1], stored[2]};
            if (std::abs(length_squared(normal) - 1) < 1e-5f) normal_ = normal;
        }
        if (curved_ || !holds_simplex(cache)) return;
        for (std::uint32_t i = 0; i < count; ++i) {
            const std::uint32_t index_a = cache.words[i] & 0xffff, index_b = cache.words[i] >> 16;
            if (index_a >= index_count(a_) || index_b >= index_count(b_)) return;
            const Vec3 on_a = core_vertex(a_, index_a);
            simplex_[i] = {offset_ + core_vertex(b_, index_b) - on_a, on_a, cache.words[i]};
        }
        count_ = count;
        const Vec3 p = simplex_[0].point, q = simplex_[1].point;
        const Vec3 direction = count == 3   ? cross(q - p, simplex_[2].point - p)
                               : count == 2 ? nearest_on_segment(p, q).point
                                            : p;
        normal_ = direction_or(direction, normal_);
        if (count < 3) keep(count == 2 ? nearest_on_segment(p, q).weights : Vec3{1, 0, 0});
    }

    /// Finds the lowest point of the difference along the normal.
    void probe() {
        const Support on_a = support(a_, normal_), on_b = support(b_, -normal_);
        lowest_ = {offset_ + on_b.point - on_a.point, on_a.point, on_a.index | on_b.index << 16};
        distance_ = dot(normal_, lowest_.point);
    }

    void restart() {
        simplex_[0] = lowest_;
        weights_ = {1, 0, 0};
        count_ = 1;
    }

    /// Whether the simplex is on the surface of the difference, and the normal leads from the
    /// origin to it.
    bool is_settled() {
        const Vec3 p = simplex_[0].point;
        if (dot(normal_, p) - distance_ > tolerance_) return false;
        if (count_ < 3) {
            const Vec3 nearest = p * weights_[0] + simplex_[1].point * weights_[1];
            const float aside = length_squared(nearest - normal_ * distance_);
            return distance_ > 0 && aside <= tolerance_ * tolerance_;
        }
        const Vec3 shares = corner_shares(p, simplex_[1].point, simplex_[2].point, normal_);
        const float sum = shares.x + shares.y + shares.z;
        if (least(shares) < 0 || sum < 1e-20f) return false;
        const Vec3 weights = shares * (1 / sum);
        weights_ = {weights.x, weights.y, weights.z};
        return true;
    }

    /// Drops the vertices that have no weight.
    void keep(Vec3 weights) {
        const std::array given{weights.x, weights.y, weights.z};
        weights_ = {};
        count_ = 0;
        for (std::size_t i = 0; i < 3; ++i) {
            if (!(given[i] > 0)) continue;
            simplex_[count_] = simplex_[i];
            weights_[count_++] = given[i];
        }
    }

    /// Takes `nearest`, which is measured from the target, as the simplex's nearest point.
    void accept(const Nearest& nearest) {
        keep(nearest.weights);
        if (count_ < 3) return;
        // A triangle is wound so that its normal leads away from the target.
        const Vec3 p = simplex_[0].point;
        if (dot(cross(simplex_[1].point - p, simplex_[2].point - p), nearest.point) < 0) {
            std::swap(simplex_[1], simplex_[2]);
            std::swap(weights_[1], weights_[2]);
        }
    }

    /// Of the simplex with the lowest point added. `slot` is where that point would go. Empty if
    /// the four points enclose the target.
    std::optional<Nearest> extended(Vec3 target, std::uint32_t& slot) const {
        const Vec3 added = lowest_.point - target;
        const std::array p{simplex_[0].point - target, simplex_[1].point - target,
                           simplex_[2].point - target};
        slot = count_;
        if (count_ == 1) return nearest_on_segment(p[0], added);
        if (count_ == 2) return nearest_on_triangle(p[0], p[1], added);

        std::optional<Nearest> best;
        for (std::uint32_t i = 0; i < 3; ++i) {
            Triangle face = p;
            face[i] = added;
            if (dot(cross(face[1] - face[0], face[2] - face[0]), added) <= 0) continue;
            const Nearest nearest = nearest_on_triangle(face[0], face[1], face[2]);
            if (best && length_squared(nearest.point) >= length_squared(best->point)) continue;
            best = nearest;
            slot = i;
        }
        return best;
    }

    /// Moves the simplex to the point that is nearest to `target`. False if the target is inside.
    bool walk(Vec3 target) {
        const Vec3 p = simplex_[0].point - target, q = simplex_[1].point - target;
        Nearest nearest = count_ == 3   ? nearest_on_triangle(p, q, simplex_[2].point - target)
                          : count_ == 2 ? nearest_on_segment(p, q)
                                        : Nearest{p, {1, 0, 0}};
        for (int step = 0;; ++step) {
            accept(nearest);
            const float range = length(nearest.point);
            if (range <= tolerance_) return false;
            normal_ = nearest.point * (1 / range);
            probe();
            const float progress = range - (distance_ - dot(normal_, target));
            if (progress <= tolerance_ || is_out_of_range() || step == max_steps) return true;

            std::uint32_t slot = 0;
            const std::optional<Nearest> next = extended(target, slot);
            if (!next) return false;
            // Rounding can hide a step that only turns the normal, so an equal one is taken.
            if (!(next->weights[static_cast<int>(slot)] > 0) ||
                length(next->point) > range + tolerance_) {
                return true;
            }
            simplex_[slot] = lowest_;
            nearest = *next;
        }
    }

    const Convex& a_;
    const Convex& b_;
    Vec3 offset_;
    float limit_;
    bool curved_;
    float tolerance_;

    std::array<Vertex, 3> simplex_;
    std::array<float, 3> weights_{};
    std::uint32_t count_ = 0;
    Vec3 normal_;
    Vertex lowest_;
    float distance_ = 0;  ///< Between the cores, along the normal.
};

}  // namespace

Gap search_gap(const Convex& a, const Convex& b, Vec3 guess, float limit, CollisionCache& cache) {
    Search search(a, b, limit);
    search.run(guess, cache);
    search.store(cache);
    return search.result();
}

}  // namespace fulcrum::inline geometry
