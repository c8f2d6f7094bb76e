#include "replication/snapshots/debug_data.hpp"

#include <algorithm>
#include <set>

#include "replication/limits.hpp"

namespace fulcrum::replication {
namespace {

using wire::write;

/// The inspected body, then the nearest moving ones, then the nearest at rest.
std::vector<BodyId> choose_bodies(const DebugRequest& request, const Ledger& ledger,
                                  const Interest& interest) {
    std::vector<std::tuple<int, double, BodyId>> ranked;
    const bool wants_all = request.bodies || request.contacts;
    interest.for_each_held([&](std::uint32_t index) {
        const Entry& entry = ledger[index];
        const BodyId id{index, entry.generation};
        if (!wants_all && id != request.inspect) return;
        const bool moves = entry.touched_at == ledger.tick() && !entry.asleep;
        const int rank = id == request.inspect ? 0 : (moves ? 1 : 2);
        ranked.emplace_back(rank, length_squared(entry.position - interest.focus()), id);
    });
    const auto end = ranked.begin() + static_cast<std::ptrdiff_t>(
                                          std::min(ranked.size(), request.most(max_debug_bodies)));
    std::partial_sort(ranked.begin(), end, ranked.end());
    std::vector<BodyId> chosen;
    std::for_each(ranked.begin(), end, [&](const auto& r) { chosen.push_back(std::get<2>(r)); });
    return chosen;
}

fb::DebugBody describe_body(const World& world, BodyId id) {
    const BodyState state = world.state(id).value();
    const MassProperties mass = world.mass_properties(id).value_or(MassProperties{});
    return {id.index,
            mass.mass,
            write(state.velocity),
            write(state.angular_velocity),
            write(mass.centre_of_mass),
            write(mass.inertia.moments),
            write(mass.inertia.rotation),
            static_cast<std::uint8_t>(state.tier)};
}

std::vector<fb::DebugContact> find_contacts(const World& world, const Interest& interest,
                                            std::span<const BodyId> bodies, std::size_t most) {
    std::vector<fb::DebugContact> found;
    std::vector<ContactPoint> points;
    std::set<BodyId> done;
    for (const BodyId id : bodies) {
        // The ground touches everything, and each of those contacts is found from its other side.
        if (world.body_def(id)->type == BodyType::static_) continue;
        points.clear();
        world.contacts(id, points);
        for (const ContactPoint& p : points) {
            if (found.size() == most) return found;
            if (done.contains(p.b) || !interest.holds(p.b)) continue;
            found.emplace_back(write(p.point), write(p.normal), p.force, p.a.index, p.b.index);
        }
        done.insert(id);
    }
    return found;
}

Pose in_world(const World& world, BodyId body, const Pose& frame) {
    const BodyState state = world.state(body).value_or(BodyState{});
    if (body == BodyId{}) return frame;
    return {state.position + widen(rotate(state.rotation, narrow(frame.position))),
            state.rotation * frame.rotation};
}

std::vector<fb::DebugJoint> find_joints(const World& world, const Interest& interest,
                                        std::size_t most) {
    std::vector<fb::DebugJoint> found;
    for (const JointId id : world.joints()) {
        const JointDef def = world.joint_def(id).value();
        const bool to_world = def.a == BodyId{};
        if (!interest.holds(def.b) || !(to_world || interest.holds(def.a))) continue;
        const Pose a = in_world(world, def.a, def.frame_a);
        const Pose b = in_world(world, def.b, def.frame_b);
        const auto add_line = [&](const DVec3& from, const DVec3& to) {
            found.emplace_back(write(from), write(to), write(rotate(a.rotation, Vec3{1, 0, 0})),
                               to_world ? ~std::uint32_t{0} : def.a.index, def.b.index,
                               static_cast<fb::JointType>(def.kind.index()));
        };
        if (const auto* pulley = std::get_if<PulleyJoint>(&def.kind)) {
            add_line(a.position, pulley->wheel_a);
            add_line(pulley->wheel_a, pulley->wheel_b);
            add_line(pulley->wheel_b, b.position);
        } else {
            add_line(a.position, b.position);
        }
    }
    const auto distance = [&](const fb::DebugJoint& joint) {
        return length_squared(wire::read(&joint.anchor_b()) - interest.focus());
    };
    std::sort(found.begin(), found.end(),
              [&](const auto& x, const auto& y) { return distance(x) < distance(y); });
    found.resize(std::min(found.size(), most));
    return found;
}

}  // namespace

wire::Offset<fb::DebugData> write_debug_data(wire::Builder& out, const DebugRequest& request,
                                             const Ledger& ledger, const Interest& interest,
                                             Duration step_time) {
    const World& world = ledger.room().world();
    const std::vector<BodyId> chosen = choose_bodies(request, ledger, interest);
    std::vector<fb::DebugBody> bodies;
    std::vector<fb::DebugSpin> spins;
    for (const BodyId id : chosen) {
        if (!request.bodies && id != request.inspect) continue;
        bodies.push_back(describe_body(world, id));
        const Control* control = ledger.room().control(id);
        if (control && control->report.target_spin) {
            spins.emplace_back(id.index, write(*control->report.target_spin));
        }
    }
    std::vector<fb::DebugContact> contacts;
    std::vector<fb::DebugJoint> joints;
    if (request.contacts)
        contacts = find_contacts(world, interest, chosen, request.most(max_debug_contacts));
    if (request.joints) joints = find_joints(world, interest, request.most(max_debug_joints));

    const WorldStats stats = world.stats();
    return fb::CreateDebugData(
        out, ledger.tick(), std::chrono::duration<float, std::milli>(step_time).count(),
        stats.bodies, stats.awake_bodies, stats.contacts, wire::optional_list(out, bodies),
        wire::optional_list(out, spins), wire::optional_list(out, contacts),
        wire::optional_list(out, joints));
}

}  // namespace fulcrum::replication
