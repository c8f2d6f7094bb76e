// The constraints of a step, contacts and joints alike, dealt out between threads.
#pragma once

#include "physics/step/step.hpp"

namespace fulcrum::physics {

class Edges {
public:
    explicit Edges(const Step& step)
        : step_(step),
          state_(step.state),
          plan_(step.scratch.plan),
          parts_(step.parts_for(state_.awake_contacts.size() + plan_.joints.size())) {
        if (plan_.parts.size() < parts_) plan_.parts.resize(parts_);
    }

    /// Calls `visit(edge, bouncy, part)`. An edge is in the same part each time.
    template <class Visit>
    void for_each(const Visit& visit) const {
        step_.scratch.workers.share(parts_, 1, [&](Index index, Index, unsigned) {
            Plan::Part& part = plan_.parts[index];
            const auto cut = [&](std::size_t size, Index at) { return size * at / parts_; };
            const std::size_t joints = plan_.joints.size(),
                              awake_contacts = state_.awake_contacts.size();
            for (std::size_t i = cut(joints, index), end = cut(joints, index + 1); i < end; ++i) {
                visit(assigned(plan_.joints[i]), false, part);
            }
            for (std::size_t i = cut(awake_contacts, index), end = cut(awake_contacts, index + 1);
                 i < end; ++i) {
                const AwakeContact& awake_contact = state_.awake_contacts[i];
                if (!step_.solves(awake_contact)) continue;
                visit(
                    assigned({awake_contact.patch ? patch_contact : point_contact,
                              awake_contact.colour, true, awake_contact.type_b == BodyType::dynamic,
                              awake_contact.contact, awake_contact.a,
                              awake_contact.type_b == BodyType::static_ ? none : awake_contact.b}),
                    awake_contact.bouncy, part);
            }
        });
    }

    [[nodiscard]] std::span<Plan::Part> parts() const {
        return std::span(plan_.parts).first(parts_);
    }

private:
    [[nodiscard]] Edge assigned(Edge edge) const {
        if (!plan_.any_direct) return edge;
        const Index index = plan_.candidate_of[edge.own_a ? edge.a : edge.b];
        if (index == none) return edge;
        const Candidate& candidate = plan_.candidates[index];
        const bool is_joint = edge.kind == joint_rows;
        if (candidate.direct
                ? candidate.whole || is_joint
                : is_joint && candidate.transmits && state_.joint_rows[edge.record].transmits)
            edge.assembly = index;
        return edge;
    }

    const Step& step_;
    const State& state_;
    Plan& plan_;
    Index parts_;
};

}  // namespace fulcrum::physics
