// An assembly's bounces, one instant after another. All the points that close at one instant are
// stopped together, and then pushed apart by `restitution` times the impulse that took (Poisson's
// law). Elastic points that only touch wait for a turn of their own, so a blow passes along a row.
// See Smith and others, "Reflections on Simultaneous Impact" (2012).
#include "physics/solver/direct/parts.hpp"

namespace fulcrum::physics {
namespace {

using Point = DirectContact::Point;

class Bounces {
public:
    Bounces(const GroupView& group, Assembly::Parts& parts)
        : group_(group), parts_(parts), solver_(parts.equations.solver) {}

    bool run() {
        // The warm start tells how much of gravity's kick is borne, but it may hold a past impact.
        const float most = length(group_.gravity) * group_.h;
        for_each_point([&](const DirectContact& contact, Point& point) {
            point.gap = point.separation;
            point.kick = std::clamp(
                rate(group_.velocities, contact, point) - rate(group_.before_kick, contact, point),
                -most, most);
        });
        int count = 0;
        for (; count < tuning::max_bounces && advance_to_next(); ++count) {
            compress();
            expand();
            apply();
        }
        return count > 0;
    }

private:
    template <class Visit>
    void for_each_point(const Visit& visit) const {
        for (DirectContact& contact : parts_.contacts) {
            for (Point& point : contact.points()) visit(contact, point);
        }
    }

    static float rate(const VelocityRow* rows, const DirectContact& contact, const Point& point) {
        const Coupling& coupling = contact.coupling();
        return static_cast<float>(point.direction.rate(rows[coupling.row_a], rows[coupling.row_b]));
    }

    [[nodiscard]] bool is_fast(const DirectContact& contact, const Point& point) const {
        return rate(group_.before_kick, contact, point) < -tuning::min_bounce_speed;
    }

    /// m, in a whole sub-step.
    [[nodiscard]] float closing(const DirectContact& contact, const Point& point) const {
        return -(rate(group_.before_kick, contact, point) + point.kick) * group_.h;
    }

    bool advance_to_next() {
        float wait = 1;
        for_each_point([&](const DirectContact& contact, const Point& point) {
            if (contact.restitution() <= 0 || !is_fast(contact, point)) return;
            if (const float speed = closing(contact, point); speed > 0)
                wait = std::min(wait, std::max(point.gap, 0.0f) / speed);
        });
        if (fraction_ + wait >= 1) return false;
        fraction_ += wait;
        for_each_point([&](const DirectContact& contact, Point& point) {
            point.gap -= closing(contact, point) * wait;
        });
        return true;
    }

    void compress() {
        Firmness rigid = parts_.firmness;
        rigid.hardness = tuning::bounce_hardness;
        solver_.rows.clear();
        for (DirectJoint& joint : parts_.joints)
            joint.add_rows(group_, group_.before_kick, parts_.equations, rigid, Pass::bounce);
        for_each_point([&](const DirectContact& contact, Point& point) {
            point.row = none;
            if (point.gap > tuning::simultaneous_gap) return;
            if (contact.restitution() > 0 && !is_fast(contact, point)) return;
            contact.add_point(group_.before_kick, parts_.equations, point, -point.kick * fraction_,
                              rigid.linear());
        });
        std::ranges::fill(solver_.changes, Six{});
        solver_.solve();
    }

    /// Joints and inelastic points are solved again, around the elastic points' impulses.
    void expand() {
        parts_.compression = solver_.changes;
        parts_.compressed.clear();
        for (const Row& row : solver_.rows) parts_.compressed.push_back(row.impulse);
        for_each_point([&](const DirectContact& contact, const Point& point) {
            if (point.row == none || contact.restitution() <= 0) return;
            Row& row = solver_.rows[point.row];
            row.low = row.high = (1 + contact.restitution()) * bounded_impulse(row);
            row.inside = false;
        });
        solver_.solve();

        const double kept = share_without_gain();
        for (std::size_t node = 0; node < solver_.changes.size(); ++node) {
            Six& change = solver_.changes[node];
            add_scaled(change, change, kept - 1);
            add_scaled(change, parts_.compression[node], 1 - kept);
        }
        for (std::size_t i = 0; i < solver_.rows.size(); ++i) {
            Row& row = solver_.rows[i];
            row.impulse += (parts_.compressed[i] - row.impulse) * (1 - kept);
            row.low = std::min(row.low, 0.0);
        }
    }

    /// Points of unlike restitution can together gain energy. The work of the impulses, with the
    /// share s of the expansion, is  lost + s slope + s^2 curvature / 2.
    [[nodiscard]] double share_without_gain() const {
        double lost = 0, slope = 0, curvature = 0;
        for (std::size_t i = 0; i < solver_.rows.size(); ++i) {
            const Row& row = solver_.rows[i];
            lost += parts_.compressed[i] * row.rate;
            slope += (row.impulse - parts_.compressed[i]) * row.rate;
        }
        for (std::size_t node = 0; node < solver_.changes.size(); ++node) {
            const Six& first = parts_.compression[node];
            Six second = solver_.changes[node];
            add_scaled(second, first, -1);
            lost += dot(first, first) / 2, slope += dot(first, second);
            curvature += dot(second, second);
        }
        if (lost + slope + curvature / 2 <= 0) return 1;
        if (!(lost < 0 && curvature > 0)) return 0;
        return (std::sqrt(slope * slope - 2 * curvature * lost) - slope) / curvature;
    }

    void apply() const {
        for (Index node = 0; node < parts_.equations.nodes(); ++node) {
            const Six impulse = parts_.equations.roots[node].impulse_of(solver_.changes[node]);
            parts_.apply(group_.before_kick, node, impulse, 1);
            parts_.apply(group_.velocities, node, impulse, 1 - fraction_);
            add_scaled(parts_.members[node].bounce, impulse, 1);
            add_scaled(parts_.members[node].rebound, impulse, fraction_);
        }
        for (DirectJoint& joint : parts_.joints) joint.count_bounce(solver_.rows);
        for_each_point([&](const DirectContact&, Point& point) {
            if (point.row != none) point.bounce += bounded_impulse(solver_.rows[point.row]);
        });
    }

    const GroupView& group_;
    Assembly::Parts& parts_;
    RowSolver& solver_;
    float fraction_ = 0;  ///< Of the sub-step.
};

}  // namespace

bool take_bounces(const GroupView& group, Assembly::Parts& parts) {
    return Bounces(group, parts).run();
}

}  // namespace fulcrum::physics
