// A counting sort of the constraints by zone, colour and kind.
#include <bit>
#include <utility>

#include "physics/step/schedule/edges.hpp"

namespace fulcrum::physics {
namespace {

class Planner {
public:
    explicit Planner(const Step& step)
        : step_(step),
          state_(step.state),
          plan_(step.scratch.plan),
          width_(step.kernels.width),
          edges_(step),
          has_borders_(plan_.has_borders()) {}

    void run() {
        find_regions(step_);
        count_edges();
        lay_out_rows(step_);
        lay_out_slots();
        lay_out_assemblies();
        edges_.for_each([&](const Edge& edge, bool, Plan::Part& part) {
            if (edge.colour == colour_count || edge.assembly != none) return;
            const Index region = region_of(edge);
            plan_.slots[edge.kind][part.buckets[region][edge.kind][edge.colour]++] = {
                edge.record, row_of(region / 2, edge.a, edge.own_a),
                row_of(region / 2, edge.b, edge.own_b)};
        });
        plan_.membership_version = step_.tiered ? Plan::outdated : state_.membership_version;
        plan_.contact_version = state_.contact_version;
        plan_.width = width_;
        plan_.threads = step_.scratch.workers.worker_count();
    }

private:
    /// An edge goes with its lowest dynamic body, and is on the border if either body is.
    [[nodiscard]] Index region_of(const Edge& edge) const {
        if (!has_borders_ || !edge.own_a || !edge.own_b)
            return plan_.body_rows[edge.own_a ? edge.a : edge.b].region;
        const auto [low, high] = std::minmax(edge.a, edge.b);
        return plan_.body_rows[low].region & (plan_.body_rows[high].region | ~1U);
    }

    [[nodiscard]] Index row_of(Index zone, Index body, bool own) const {
        if (own) return plan_.body_rows[body].row;
        const Index static_row = plan_.zones[zone].static_row;
        if (body == none) return static_row;
        const auto first = plan_.guests.begin() + plan_.first_guests[zone];
        const auto last = plan_.guests.begin() + plan_.first_guests[zone + 1];
        const auto found = std::lower_bound(first, last, std::uint64_t{zone} << 32U | body);
        return static_row + 1 + static_cast<Index>(found - first);
    }

    void count_edges() {
        for (Plan::Part& part : edges_.parts()) {
            part.buckets.assign(2 * plan_.zones.size(), {});
            part.guests.clear(), part.uncoloured.clear(), part.direct.clear(),
                part.bouncy_groups.clear();
        }
        const auto note = [](auto& list, auto value) {
            if (list.empty() || list.back() != value) list.push_back(value);
        };
        edges_.for_each([&](const Edge& edge, bool bouncy, Plan::Part& part) {
            const Index region = region_of(edge), zone = region / 2;
            if (bouncy) note(part.bouncy_groups, plan_.zones[zone].group);
            const Index guest = !edge.own_a ? edge.a : !edge.own_b ? edge.b : none;
            if (guest != none) note(part.guests, std::uint64_t{zone} << 32U | guest);
            if (edge.assembly != none) {
                part.direct.push_back(
                    {zone, edge.assembly, edge.kind, edge.record, edge.a, edge.b});
            } else if (edge.colour < colour_count) {
                ++part.buckets[region][edge.kind][edge.colour];
            } else {
                part.uncoloured.push_back({zone, 0, edge.kind, edge.record, edge.a, edge.b});
            }
        });
        plan_.guests.clear(), plan_.uncoloured.clear(), plan_.direct.clear();
        for (const Plan::Part& part : edges_.parts()) {
            plan_.guests.insert(plan_.guests.end(), part.guests.begin(), part.guests.end());
            plan_.uncoloured.insert(plan_.uncoloured.end(), part.uncoloured.begin(),
                                    part.uncoloured.end());
            plan_.direct.insert(plan_.direct.end(), part.direct.begin(), part.direct.end());
            for (const Index group : part.bouncy_groups) plan_.groups[group].bouncy = true;
        }
        std::sort(plan_.guests.begin(), plan_.guests.end());
        plan_.guests.erase(std::unique(plan_.guests.begin(), plan_.guests.end()),
                           plan_.guests.end());
        level_uncoloured();
    }

    /// Each uncoloured constraint goes one level after the last that shares a body with it.
    void level_uncoloured() {
        std::sort(plan_.uncoloured.begin(), plan_.uncoloured.end(),
                  [](const auto& one, const auto& other) {
                      return std::pair(one.kind, one.record) < std::pair(other.kind, other.record);
                  });
        std::vector<Index>& levels = plan_.tallies;
        const auto for_each_body = [&](const Plan::Uncoloured& constraint, const auto& visit) {
            for (const Index body : {constraint.a, constraint.b}) {
                if (state_.is_dynamic(body)) visit(levels[body]);
            }
        };
        for (const Plan::Uncoloured& constraint : plan_.uncoloured)
            for_each_body(constraint, [](Index& l) { l = 0; });
        for (Plan::Uncoloured& constraint : plan_.uncoloured) {
            for_each_body(constraint, [&](Index level) {
                constraint.level = std::max(constraint.level, level);
            });
            for_each_body(constraint, [&](Index& level) { level = constraint.level + 1; });
        }
        std::sort(plan_.uncoloured.begin(), plan_.uncoloured.end());
    }

    /// Adds a colour with room for `counts`, and returns where each kind's slots begin.
    KindCounts add_colour(Index zone, const KindCounts& on_border, const KindCounts& counts) {
        Group& group = plan_.groups[plan_.zones[zone].group];
        const Index static_row = plan_.zones[zone].static_row;
        KindCounts first{};
        Colour colour{.begin = group.batches};
        for (int kind = 0; kind < constraint_kinds; ++kind) {
            first[kind] = group.first_slot[kind] + group.batches[kind] * width_;
            const Index end = first[kind] + step_.padded(counts[kind]);
            std::vector<Slot>& slots = plan_.slots[kind];
            if (slots.size() < end) slots.resize(end);
            std::fill(slots.begin() + first[kind] + counts[kind], slots.begin() + end,
                      Slot{none, static_row, static_row});
            colour.border_end[kind] = group.batches[kind] + step_.padded(on_border[kind]) / width_;
            group.batches[kind] += step_.padded(counts[kind]) / width_;
        }
        colour.end = group.batches;
        plan_.colours.push_back(colour);
        return first;
    }

    /// Lays out the leading uncoloured ones, if they are of this zone and level. All count as on
    /// the border.
    void add_uncoloured(Index zone, Index level, std::span<const Plan::Uncoloured>& uncoloured) {
        KindCounts counts{};
        std::size_t end = 0;
        for (; end < uncoloured.size() && uncoloured[end].zone == zone &&
               uncoloured[end].level == level;
             ++end) {
            ++counts[uncoloured[end].kind];
        }
        KindCounts next = add_colour(zone, counts, counts);
        for (const Plan::Uncoloured& constraint : uncoloured.first(end)) {
            plan_.slots[constraint.kind][next[constraint.kind]++] = {
                constraint.record, row_of(zone, constraint.a, state_.is_dynamic(constraint.a)),
                row_of(zone, constraint.b, state_.is_dynamic(constraint.b))};
        }
        uncoloured = uncoloured.subspan(end);
    }

    using Kinds = std::initializer_list<ConstraintKind>;

    /// A bit for each colour that any of a group's zones has.
    [[nodiscard]] std::uint32_t colours_in(const Group& group, Kinds kinds) const {
        std::uint32_t used = 0;
        for (const Plan::Part& part : edges_.parts()) {
            for (const Plan::Buckets& buckets :
                 std::span(part.buckets).subspan(2UL * group.first_zone, 2UL * group.zones)) {
                for (const ConstraintKind kind : kinds) {
                    for (unsigned colour = 0; colour < colour_count; ++colour)
                        used |= (buckets[kind][colour] != 0 ? 1U : 0U) << colour;
                }
            }
        }
        return used;
    }

    /// Adds each of `colours` to a zone. Each bucket's count becomes its first slot.
    void add_buckets(Index zone, std::uint32_t colours, Kinds kinds) {
        for (; colours != 0; colours &= colours - 1) {
            const auto for_each_bucket = [&](Index region, const auto& visit) {
                for (Plan::Part& part : edges_.parts()) {
                    for (const ConstraintKind kind : kinds)
                        visit(kind, part.buckets[region][kind][std::countr_zero(colours)]);
                }
            };
            KindCounts counts{};
            const auto count = [&](ConstraintKind kind, Index size) { counts[kind] += size; };
            for_each_bucket(2 * zone, count);
            const KindCounts on_border = counts;
            for_each_bucket(2 * zone + 1, count);

            KindCounts next = add_colour(zone, on_border, counts);
            const auto place = [&](ConstraintKind kind, Index& bucket) {
                next[kind] += std::exchange(bucket, next[kind]);
            };
            for_each_bucket(2 * zone, place);
            for_each_bucket(2 * zone + 1, place);
        }
    }

    /// Joints go first, then uncoloured ones, then contacts. All of a group's zones have the same
    /// colours.
    void lay_out_colours(Group& group, std::span<const Plan::Uncoloured>& uncoloured) {
        const Index end_zone = group.first_zone + group.zones;
        const std::uint32_t of_joints = plan_.joints.empty() ? 0 : colours_in(group, {joint_rows});
        const std::uint32_t of_contacts =
            group.ballistic ? 0 : colours_in(group, {point_contact, patch_contact});
        Index levels = 0;
        for (std::size_t i = 0; i < uncoloured.size() && uncoloured[i].zone < end_zone; ++i)
            levels = std::max(levels, uncoloured[i].level + 1);
        group.joints_end = std::popcount(of_joints);
        group.uncoloured_end = group.joints_end + levels;
        group.colours = group.uncoloured_end + std::popcount(of_contacts);
        group.movers_end = group.colours - std::popcount(of_contacts >> colour_count / 2);

        for (Index zone = group.first_zone; zone < end_zone; ++zone) {
            plan_.zones[zone].first_colour = size_of(plan_.colours);
            plan_.zones[zone].first_batch = group.batches;
            add_buckets(zone, of_joints, {joint_rows});
            for (Index level = 0; level < levels; ++level) add_uncoloured(zone, level, uncoloured);
            add_buckets(zone, of_contacts, {point_contact, patch_contact});
            plan_.zones[zone].end_batch = group.batches;
        }
    }

    void lay_out_slots() {
        plan_.colours.clear();
        KindCounts next_slot{};
        std::span<const Plan::Uncoloured> uncoloured = plan_.uncoloured;
        for (Group& group : plan_.groups) {
            group.first_slot = next_slot;
            lay_out_colours(group, uncoloured);
            for (int kind = 0; kind < constraint_kinds; ++kind) {
                next_slot[kind] += group.batches[kind] * width_;
            }
        }
    }

    void lay_out_assemblies() {
        std::sort(plan_.direct.begin(), plan_.direct.end());
        plan_.assemblies.clear(), plan_.direct_slots.clear();
        Index last = none;
        for (const auto [index, candidate, kind, record, a, b] : plan_.direct) {
            if (std::exchange(last, candidate) != candidate) {
                Zone& zone = plan_.zones[index];
                Group& group = plan_.groups[zone.group];
                const Index assembly = size_of(plan_.assemblies);
                if (group.assemblies++ == 0) group.first_assembly = assembly;
                if (std::exchange(zone.end_assembly, assembly + 1) == 0)
                    zone.first_assembly = assembly;
                plan_.assemblies.push_back(
                    {size_of(plan_.direct_slots), 0, !plan_.candidates[candidate].whole});
            }
            ++plan_.assemblies.back().count;
            plan_.direct_slots.push_back({{record, row_of(index, a, state_.is_dynamic(a)),
                                           row_of(index, b, state_.is_dynamic(b))},
                                          static_cast<ConstraintKind>(kind)});
        }
    }

    const Step& step_;
    const State& state_;
    Plan& plan_;
    Index width_;
    Edges edges_;
    bool has_borders_;
};

}  // namespace

void make_plan(const Step& step) {
    form_groups(step);
    Planner(step).run();
}

}  // namespace fulcrum::physics
