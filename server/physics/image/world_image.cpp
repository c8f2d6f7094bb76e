#include <fulcrum/physics/world_image.hpp>

#include <fulcrum/physics/validation.hpp>

#include "physics/collision/narrow_phase.hpp"
#include "physics/image/caches.hpp"
#include "physics/state/contact_patch.hpp"
#include "physics/state/graph.hpp"
#include "physics/world/impl.hpp"

namespace fulcrum {

using namespace physics;  // NOLINT(google-build-using-namespace): `World` is that namespace's face.

namespace {

template <class T>
Vector3<T> within(const Vector3<T>& v, double limit) {
    const auto high = static_cast<T>(limit);
    return {std::clamp(v.x, -high, high), std::clamp(v.y, -high, high),
            std::clamp(v.z, -high, high)};
}

/// A body can get further and faster than one may be made. The caches keep the true figures.
BodyDef definable(BodyDef def) {
    def.position = within(def.position, max_coordinate);
    def.velocity = within(def.velocity, max_velocity);
    def.angular_velocity = within(def.angular_velocity, max_velocity);
    return def;
}

Error at(const char* list, std::uint32_t index, const Error& error) {
    const std::string item = list + ('[' + std::to_string(index) + ']');
    return {error.field.empty() ? item : item + '.' + error.field, error.cause};
}

template <class Id>
bool is_current(Id id, const std::vector<std::uint32_t>& generations) {
    return id.generation != 0 && id.index < generations.size() &&
           generations[id.index] == id.generation;
}

const char* const bad_id = "its id is repeated, or is not of its slot's generation";

// Each is made as usual, with only its own slot on offer.

Status restore_bodies(const WorldImage& image, World& world, State& s) {
    const std::size_t count = image.body_generations.size();
    while (s.bodies.size() < count) take_body_slot(s);
    s.generations = image.body_generations;
    for (const auto& [id, def] : image.bodies) {
        if (!is_current(id, image.body_generations) || s.bodies[id.index].alive) {
            return at("bodies", id.index, {"", bad_id});
        }
        --s.generations[id.index];
        s.free_bodies.push_back(id.index);
        if (const auto made = world.create_body(def); !made) {
            return at("bodies", id.index, made.error());
        }
    }
    for (Index body = size_of(s.bodies); body-- > 0;) {
        if (!s.bodies[body].alive) s.free_bodies.push_back(body);
    }
    return {};
}

Status restore_joints(const WorldImage& image, World& world, State& s) {
    for (const std::uint32_t generation : image.joint_generations) {
        s.joints[take_joint_slot(s)].generation = generation;
    }
    for (const auto& [id, def] : image.joints) {
        if (!is_current(id, image.joint_generations) || s.joints[id.index].alive) {
            return at("joints", id.index, {"", bad_id});
        }
        --s.joints[id.index].generation;
        s.free_joints.push_back(id.index);
        if (const auto made = world.create_joint(def); !made) {
            return at("joints", id.index, made.error());
        }
    }
    for (Index joint = size_of(s.joints); joint-- > 0;) {
        if (!s.joints[joint].alive) s.free_joints.push_back(joint);
    }
    return {};
}

/// What is in a sensor has been reported already, or a ball that lies in a goal would score again.
void note_visitors(State& s, Index sensor) {
    const auto placed = [&](Index body) {
        return Placed{&s.collidables[body].shape, shape_pose(s, body).rotation,
                      s.collidables[body].filter};
    };
    for (Index body = 0; body < size_of(s.bodies); ++body) {
        if (!s.bodies[body].alive || !bounds::overlap(s.proxies[sensor].box, s.proxies[body].box) ||
            pair_key(s, sensor, body) == 0) {
            continue;
        }
        const Vec3 offset = narrow(shape_pose(s, body).position - shape_pose(s, sensor).position);
        if (!overlaps(placed(sensor), placed(body), offset)) continue;
        create_pair(s, sensor, body);
        s.pairs[find_pair(s, sensor, body)].reported = true;
    }
}

/// The same for touches. A copy in which nothing moves takes one step, to find the contacts.
void note_touches(WorldImage image, State& s) {
    image.tick = 0;
    for (auto& [id, def] : image.bodies) def.velocity = def.angular_velocity = {};
    World copy = restore_world(image).value();
    copy.step();
    const State& found = Access::state(copy);
    for (Index index = 0; index < size_of(found.pairs); ++index) {
        const auto [a, b] = found.pairs[index].bodies;
        if (found.pairs[index].first_contact == none ||
            !(s.def.contact_events || s.bodies[a].contact_events || s.bodies[b].contact_events) ||
            (s.is_dynamic(b) && s.activities[a].awake != s.activities[b].awake)) {
            continue;
        }
        const float reach = std::min(s.collidables[a].margin, s.collidables[b].margin) / 4;
        bool touches = false;
        found.for_each_contact(index, [&](Index contact) {
            touches |= least_separation(found.contacts[contact],
                                        found.contact_nodes[contact].count) <= reach;
        });
        if (!touches) continue;
        create_pair(s, a, b);
        const Index pair = find_pair(s, a, b);
        s.pairs[pair].reported = true;
        found.for_each_contact(index, [&](Index contact) {
            add_contact(s, pair, found.contacts[contact], found.contact_nodes[contact]);
        });
    }
}

}  // namespace

WorldImage save_world(const World& world) {
    const State& state = Access::state(world);
    WorldImage image{.def = state.def,
                     .tick = state.tick,
                     .body_generations = state.generations,
                     .caches = encode(gather_caches(state))};
    for (const BodyId id : world.bodies()) {
        image.bodies.emplace_back(id, definable(world.body_def(id).value()));
    }
    for (const Joint& joint : state.joints) image.joint_generations.push_back(joint.generation);
    for (const Index index : oldest_first(state.joints, [](const Joint& j) { return j.alive; })) {
        const JointId id{index, state.joints[index].generation};
        image.joints.emplace_back(id, world.joint_def(id).value());
    }
    return image;
}

Result<World> restore_world(const WorldImage& image) {
    Result<World> world = World::create(image.def);
    if (!world) return world;
    State& state = Access::state(world.value());
    if (const Status made = restore_bodies(image, world.value(), state); !made) return made.error();
    if (const Status made = restore_joints(image, world.value(), state); !made) return made.error();
    state.tick = image.tick;
    if (image.revision != engine_revision || image.caches.empty()) {
        for (const auto& [id, def] : image.bodies) {
            if (def.sensor && image.tick > 0) note_visitors(state, id.index);
        }
        if (image.tick > 0 && (state.def.contact_events || state.reporting_bodies > 0))
            note_touches(image, state);
        return world;
    }

    const std::optional<Caches> caches = decode_caches(image.caches);
    if (!caches) return Error{"caches", "are cut short or damaged"};
    if (const Status applied = apply_caches(*caches, state); !applied) return applied.error();
    return world;
}

}  // namespace fulcrum
