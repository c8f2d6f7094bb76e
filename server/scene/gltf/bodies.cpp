// Decides which nodes are bodies, and which colliders and triggers belong to each.
#include <deque>
#include <unordered_map>
#include <unordered_set>

#include <fulcrum/base/text.hpp>
#include <fulcrum/physics/shape_traits.hpp>

#include "scene/gltf/art.hpp"
#include "scene/gltf/gltf.hpp"
#include "scene/gltf/vehicles.hpp"

namespace fulcrum::scene::gltf {
namespace {

/// A body in the making.
struct Group {
    const Node* node = nullptr;
    std::optional<Motion> motion;
    bool sensor = false;
    Affine world;
    bool is_copy = false;  ///< It is for an instance after the node's first.
    std::vector<Volume> volumes;
    std::optional<std::uint32_t> body;  ///< Its index in the assembly, once it is made.
    std::int32_t instance = -1;         ///< As in `BodySource`.
};

/// What one node's extensions say.
struct NodePhysics {
    std::optional<Motion> motion;
    std::optional<Volume> collider, trigger;
};

NodePhysics physics_of(const Node& node) {
    NodePhysics physics;
    for (const Dialect dialect : {Dialect::omi, Dialect::khronos}) {
        const std::optional<Value> json = find(node.json, {"extensions", body_extension(dialect)});
        if (const auto motion = find(json, {"motion"})) physics.motion = {*motion, dialect};
        if (const auto collider = find(json, {"collider"}))
            physics.collider = {&node, dialect, collider};
        if (const auto trigger = find(json, {"trigger"}))
            physics.trigger = {&node, dialect, trigger};
        // Godot before 4.3 gives the body a type, and each shape an extension of its own.
        if (const auto type = find(json, {"type"}); type && type->text() == "trigger") {
            physics.trigger = {&node, dialect, json};
        } else if (type) {
            physics.motion = {*json, dialect};
        }
    }
    return physics;
}

bool is_identity(const Collider& collider) {
    constexpr float tolerance = 1e-6f;
    return length(collider.position) < tolerance && length(collider.rotation.vector()) < tolerance;
}

class LevelBuilder {
public:
    LevelBuilder(File& file, const std::string& prefix, Assembly& assembly)
        : file_(file), prefix_(prefix), assembly_(assembly), colliders_(file) {
        for (const SceneBody& body : assembly.bodies) names_.try_emplace(body.name, 1);
    }

    void build() {
        for (const Node* node : file_.scene_nodes()) for_node(*node, [&] { assign(*node); });
        if (groups_.empty()) assign_drawn_meshes();
        for (Group& group : groups_) make_body(group);
        const BodyOfNode body_of = [&](const Node& node) -> std::optional<std::uint32_t> {
            const Group* group = owners_[&node].solid;
            return group != nullptr ? group->body : std::nullopt;
        };
        for (const Node* node : file_.scene_nodes()) {
            std::optional<SceneJoint> joint =
                for_node(*node, [&] { return read_joint(file_, *node, body_of, assembly_); });
            if (joint) {
                joint->name = prefixed(node->name());
                assembly_.joints.push_back(std::move(*joint));
            }
            for_node(*node, [&] { fit_out(*node); });
            if (!body_nodes_.contains(node)) add_marker(*node);
            report_extensions(*node);
        }
        report_animations();
    }

    [[nodiscard]] std::vector<BodySource> sources() const {
        std::vector<BodySource> all;
        for (const Group& group : groups_) {
            if (group.body) all.push_back({group.node, *group.body, group.instance});
        }
        return all;
    }

private:
    /// The groups that a node's colliders and triggers would join.
    struct Owners {
        Group* solid = nullptr;
        Group* sensor = nullptr;
        bool gathers = false;  ///< Whether `solid` takes the colliders below it too.
        bool in_seat = false;  ///< It is a vehicle's seat, or lies below one.
    };

    Group* open_group(const Node& node, const std::optional<Motion>& motion, bool sensor) {
        return &groups_.emplace_back(Group{&node, motion, sensor, node.world});
    }

    void add_instances(Volume volume, Group& group) {
        for (const Affine& instance : instances_of(file_, *volume.node)) {
            volume.instance = instance;
            group.volumes.push_back(volume);
        }
    }

    /// Gives each instance a body of its own, so that they share one shape. Returns the first.
    Group* open_group_for_each(Volume volume, bool sensor) {
        Group* first = nullptr;
        std::int32_t count = 0;
        for (const Affine& instance : instances_of(file_, *volume.node)) {
            volume.instance = instance;
            Group* group = open_group(*volume.node, std::nullopt, sensor);
            group->world = volume.world();
            group->volumes = {volume};
            group->is_copy = first != nullptr;
            if (is_instanced(*volume.node)) group->instance = count++;
            if (first == nullptr) first = group;
        }
        return first;
    }

    void assign(const Node& node) {
        NodePhysics physics = physics_of(node);
        Owners owners = owners_[node.parent];
        if (physics.motion) owners = {open_group(node, physics.motion, false), nullptr, true};
        if (const auto old_style = find(node.json, {"extensions", "OMI_physics_shape"})) {
            const bool in_trigger = physics.trigger || owners.sensor != nullptr;
            (in_trigger ? physics.trigger : physics.collider) = {&node, Dialect::omi, old_style};
        }
        if (const std::optional<Volume>& collider = physics.collider) {
            if (!has_geometry(*collider)) {
                if (!owners.gathers) owners.solid = open_group(node, std::nullopt, false);
                owners.gathers = true;
            } else if (owners.gathers) {
                add_instances(*collider, *owners.solid);
            } else {
                owners.solid = open_group_for_each(*collider, false);
            }
        }
        // A body that followed a vehicle for each of its seats would only slow it down.
        owners.in_seat |=
            is_seat(node) && owners.solid != nullptr && is_vehicle(*owners.solid->node);
        if (physics.trigger && !owners.in_seat) assign_trigger(*physics.trigger, owners);
        owners_[&node] = owners;
    }

    /// A trigger without a shape gathers those that it lists, or if it lists none, all below it.
    void assign_trigger(const Volume& trigger, Owners& owners) {
        const Node& node = *trigger.node;
        Group* group = listed_in_[&node] != nullptr ? listed_in_[&node] : owners.sensor;
        if (has_geometry(trigger)) {
            if (group != nullptr) return add_instances(trigger, *group);
            open_group_for_each(trigger, true);
            return;
        }
        group = open_group(node, std::nullopt, true);
        const std::vector<Value> listed = items(find(trigger.json, {"nodes"}));
        for (const Value index : listed) listed_in_[&file_.node(index)] = group;
        owners.sensor = listed.empty() ? group : nullptr;
    }

    void assign_drawn_meshes() {
        for (const Node* node : file_.scene_nodes()) {
            if (find(node->json, {"mesh"}))
                for_node(*node, [&] { open_group_for_each({node}, false); });
        }
        if (groups_.empty())
            file_.warn("it has no node with a mesh or a collider, so it adds no body");
    }

    void make_body(Group& group) {
        const Node& node = *group.node;
        Pose pose = rigid_part(group.world);
        BodyDef def{.type = BodyType::static_,
                    .position = pose.position,
                    .rotation = pose.rotation,
                    .sensor = group.sensor};
        if (group.motion) for_node(node, [&] { read_motion(file_, node, *group.motion, def); });
        if (group.motion && is_vehicle(node)) turn_round(def);
        pose.rotation = def.rotation;
        const std::optional<std::uint32_t> carrier =
            group.sensor ? moving_body_of(node) : std::nullopt;
        if (carrier) {
            constexpr float share_of_mass = 1e-4f;
            const BodyDef& moving = assembly_.bodies[*carrier].def;
            def.type = BodyType::dynamic;
            def.mass = moving.mass * share_of_mass;
            def.gravity_scale = moving.type == BodyType::dynamic ? moving.gravity_scale : 0;
        }

        std::vector<Collider> parts;
        for (const Volume& volume : group.volumes) {
            std::optional<Collider> collider = colliders_.make(volume, pose, def.type);
            if (collider) parts.push_back(std::move(*collider));
        }
        if (parts.empty()) {
            if (def.type == BodyType::static_ || group.sensor) return;
            file_.warn(node,
                       "it moves but has no collider, so a ball that meets nothing stands in");
            parts.push_back(
                {.shape = Sphere{0.1f}, .material = Material{}, .filter = Filter{0, 0}});
        }
        const Collider whole = combine(std::move(parts), node);
        if (group.sensor) give_gravity(group, whole.shape, def);
        group.body = add_body(group, def, whole);
        if (carrier) {
            file_.warn(node, "its trigger is a light body, fixed to the one that carries it");
            assembly_.joints.push_back({.def = {FixedJoint{}},
                                        .a = carrier,
                                        .b = *group.body,
                                        .frame_a = pose,
                                        .frame_b = pose});
        }
    }

    /// A seat is on the body that its node moves with, or else on the first at or below its node.
    const Group* holder_of_seat(const Node& seat) {
        if (const Group* solid = owners_[&seat].solid; solid != nullptr && solid->body)
            return solid;
        const std::vector<const Node*> below = seat.subtree();
        const std::unordered_set<const Node*> within(below.begin(), below.end());
        const auto found = std::ranges::find_if(
            groups_, [&](const Group& group) { return group.body && within.contains(group.node); });
        return found == groups_.end() ? nullptr : &*found;
    }

    void fit_out(const Node& node) {
        if (is_vehicle(node)) {
            const Group* own = owners_[&node].solid;
            if (own != nullptr && own->node == &node && own->body) {
                add_controller(file_, node, assembly_.bodies[*own->body]);
            } else {
                file_.warn(node, "it is no body, so it is no vehicle");
            }
        }
        if (!is_seat(node)) return;
        if (const Group* holder = holder_of_seat(node); holder != nullptr && holder->body) {
            add_seat(file_, node, *holder->node, assembly_.bodies[*holder->body]);
        } else {
            file_.warn(node, "its seat is on no body, so it is left out");
        }
    }

    void give_gravity(const Group& group, const Shape& shape, BodyDef& def) {
        const Node& node = *group.node;
        const Affine stretch = relative_to({def.position, def.rotation}, group.world);
        def.gravity = for_node(node, [&] { return read_gravity_zone(file_, node, stretch); });
        gravity_nodes_.insert(&node);
        if (!def.gravity || !physics::has_triangles(shape)) return;
        file_.warn(node, "its gravity is left out, since a mesh has no inside");
        def.gravity.reset();
    }

    std::optional<std::uint32_t> moving_body_of(const Node& node) {
        const Group* group = owners_[&node].solid;
        if (group == nullptr || !group->body) return std::nullopt;
        return assembly_.bodies[*group->body].def.type != BodyType::static_ ? group->body
                                                                            : std::nullopt;
    }

    /// One collider at the body's origin, with the material and the filter of the first.
    static Collider combine(std::vector<Collider> parts, const Node& node) {
        if (parts.size() == 1 && is_identity(parts[0])) return parts[0];
        Collider whole{.material = parts[0].material, .filter = parts[0].filter};
        for (Collider& child : parts) {
            if (child.material == whole.material) child.material.reset();
            if (child.filter == whole.filter) child.filter.reset();
        }
        // One that is alone is not named, so that bodies which differ only so share their shape.
        if (parts.size() == 1) {
            parts[0].name.clear();
            whole.material_name = std::exchange(parts[0].material_name, {});
        }
        const Result<Compound> compound = Compound::create(std::move(parts));
        if (!compound) node.json.refuse(node.label() + ": " + compound.error().message());
        whole.shape = compound.value();
        return whole;
    }

    std::uint32_t add_body(const Group& group, BodyDef def, const Collider& collider) {
        const Node& node = *group.node;
        def.shape = collider.shape;
        const Material material = collider.material.value();
        def.friction = material.friction;
        def.restitution = material.restitution;
        def.restitution_combine = material.restitution_combine;
        def.friction_combine = material.friction_combine;
        def.filter = collider.filter.value();
        def.material = collider.material_name;
        body_nodes_.insert(&node);
        for (const Node* at = &node; at != nullptr && posed_.insert(at).second;) at = at->parent;
        assembly_.bodies.push_back({unique_name(group), std::move(def), extras_of(node.json)});
        return static_cast<std::uint32_t>(assembly_.bodies.size() - 1);
    }

    [[nodiscard]] std::string prefixed(const std::string& name) const {
        return name.empty() ? name : prefix_ + name;
    }

    std::string unique_name(const Group& group) {
        const Node& node = *group.node;
        const std::string wanted = prefixed(node.name());
        std::string name = wanted;
        while (!name.empty() && !names_.try_emplace(name, 1).second) {
            name = wanted + '_' + std::to_string(++names_[wanted]);
        }
        if (name != wanted && !group.is_copy)
            file_.warn(node, "another body has its name, so it is " + in_quotes(name));
        return name;
    }

    void add_marker(const Node& node) {
        Marker marker{prefixed(node.name()), rigid_part(node.world), extras_of(node.json)};
        if (!marker.name.empty() || !marker.extras.empty())
            assembly_.markers.push_back(std::move(marker));
    }

    void report_extensions(const Node& node) {
        const std::optional<Value> extensions = find(node.json, {"extensions"});
        if (!extensions) return;
        for (const Value extension : extensions->members()) {
            const bool is_zone =
                extension.key() == "OMI_physics_gravity" && gravity_nodes_.contains(&node);
            if (!is_zone && !is_accounted_for(extension.key()))
                file_.warn(node, "its " + in_quotes(extension.key()) + " is left out");
        }
    }

    void report_animations() {
        for (const Value animation : items(find(file_.root(), {"animations"}))) {
            for (const Value channel : items(find(animation, {"channels"}))) {
                const std::optional<Value> target = find(channel, {"target", "node"});
                if (!target || !posed_.contains(&file_.node(*target))) continue;
                file_.warn(file_.node(*target), "its animation is left out");
            }
        }
    }

    File& file_;
    const std::string& prefix_;
    Assembly& assembly_;
    Colliders colliders_;
    std::deque<Group> groups_;  ///< In the order of their nodes.
    std::unordered_map<const Node*, Owners> owners_;
    std::unordered_map<const Node*, Group*> listed_in_;
    std::unordered_set<const Node*> body_nodes_, gravity_nodes_;
    std::unordered_set<const Node*> posed_;  ///< Nodes whose transform places some body.
    std::unordered_map<std::string, std::size_t> names_;  ///< How many bodies have wanted each.
};

}  // namespace

LevelSettings add_level(File& file, const Placement& placement, Assembly& assembly) {
    LevelBuilder builder(file, placement.prefix, assembly);
    builder.build();
    share_meshes(file, placement, builder.sources(), assembly);
    LevelSettings settings{.extras = extras_of(file.scene())};
    if (const auto gravity = find(file.root(), {"extensions", "OMI_physics_gravity"})) {
        settings.gravity = member_or(gravity, "direction", Vec3{0, -1, 0}, as_direction) *
                           as_float(gravity->at("gravity"));
    }
    return settings;
}

}  // namespace fulcrum::scene::gltf
