// Writes the format of docs/scenes.md. Numbers have as many digits as give back the same bits.
#include <charconv>

#include "scene.hpp"

namespace fulcrum::search {
namespace {

using std::string;

string text(const string& value) {
    return value;
}

template <class Number>
    requires std::is_arithmetic_v<Number>
string text(Number value) {
    if (!std::isfinite(static_cast<double>(value))) return "null";
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

template <class T>
string text(const Vector3<T>& v) {
    return '[' + text(v.x) + ", " + text(v.y) + ", " + text(v.z) + ']';
}

template <class Items>
string list(const Items& items, const char* separator = ", ") {
    string joined;
    for (const auto& item : items) joined += (joined.empty() ? "" : separator) + text(item);
    return '[' + joined + ']';
}

/// A rotation or an axis is read in double precision, and then scaled to length 1.
string text(Quat q) {
    return list(std::array<double, 4>{q.x, q.y, q.z, q.w});
}

string quoted(const string& word) {
    return '"' + word + '"';
}

class Object {
public:
    Object() = default;
    explicit Object(const char* type) { set("type", quoted(type)); }

    template <class T>
    Object& set(const char* key, const T& value) {
        fields_ += (fields_.empty() ? "" : ", ") + quoted(key) + ": " + text(value);
        return *this;
    }
    template <class T>
    Object& set_unless(const T& usual, const char* key, const T& value) {
        return value == usual ? *this : set(key, value);
    }
    [[nodiscard]] string str() const { return '{' + fields_ + '}'; }

private:
    string fields_;
};

/// `uses` is the text of the key that says where each is.
string with_materials(Object object, std::span<const SurfaceMaterial> materials, const char* key,
                      const string& uses) {
    if (materials.empty()) return object.str();
    std::vector<string> items;
    for (const SurfaceMaterial& each : materials) {
        const Material own = each.material.value_or(Material{});
        items.push_back(
            Object().set("friction", own.friction).set("restitution", own.restitution).str());
    }
    return object.set("materials", list(items)).set(key, uses).str();
}

struct ShapeText {
    string operator()(const Sphere& sphere) const {
        return Object("sphere").set("radius", sphere.radius).str();
    }
    string operator()(const Box& box) const {
        return Object("box").set("half_extents", box.half_extents).str();
    }
    /// A capsule or a cylinder.
    template <class Round>
    string operator()(const Round& round) const {
        Object object(std::is_same_v<Round, Capsule> ? "capsule" : "cylinder");
        return object.set("radius", round.radius).set("half_height", round.half_height).str();
    }
    string operator()(const Plane& plane) const {
        return Object("plane").set("normal", plane.normal).set("distance", plane.distance).str();
    }
    string operator()(const Hull& hull) const {
        return Object("hull").set("points", list(hull.def().vertices)).str();
    }
    string operator()(const Mesh& mesh) const {
        std::vector<string> triangles;
        for (const auto& corners : mesh.def().triangles) triangles.push_back(list(corners));
        Object object("mesh");
        object.set("vertices", list(mesh.def().vertices));
        return with_materials(object.set("triangles", list(triangles)), mesh.def().materials,
                              "triangle_materials", list(mesh.def().triangle_materials));
    }
    string operator()(const HeightField& field) const {
        const HeightFieldDef& def = field.def();
        std::vector<string> rows, cells;
        for (std::size_t first = 0; first < def.cell_materials.size(); first += def.columns - 1)
            cells.push_back(list(std::span(def.cell_materials).subspan(first, def.columns - 1)));
        for (std::size_t row = 0; row < def.rows; ++row) {
            rows.push_back(list(std::span(def.heights).subspan(row * def.columns, def.columns)));
        }
        Object object("height_field");
        object.set("spacing", list(std::array{def.spacing_x, def.spacing_z}));
        return with_materials(object.set("heights", list(rows)), def.materials, "cell_materials",
                              list(cells));
    }
    string operator()(const Compound& compound) const {
        std::vector<string> children;
        for (const Collider& child : compound.children()) {
            Object object;
            object.set("shape", std::visit(*this, child.shape)).set("position", child.position);
            children.push_back(object.set_unless(Quat{}, "rotation", child.rotation).str());
        }
        return Object("compound").set("children", list(children)).str();
    }
};

string body_name(int index) {
    return quoted("body" + std::to_string(index));
}

/// Has the keys that the families use.
string body_text(const BodyDef& body, int index) {
    const BodyDef usual;
    Object object;
    object.set("name", body_name(index));
    if (!is_dynamic(body)) object.set("type", quoted("static"));
    if (body.ccd) object.set("ccd", string("true"));
    if (body.sensor) object.set("sensor", string("true"));
    if (const auto& fluid = body.fluid) {
        Object keys;
        keys.set("density", fluid->density).set("drag", fluid->drag).set("flow", fluid->flow);
        object.set("fluid", keys.str());
    }
    if (const auto& wind = body.wind)
        object.set("wind",
                   Object().set("velocity", wind->velocity).set("density", wind->density).str());
    if (body.gravity)
        object.set("gravity", Object().set("unit_distance", body.gravity->unit_distance).str());
    return object.set("position", body.position)
        .set_unless(usual.rotation, "rotation", body.rotation)
        .set_unless(usual.velocity, "velocity", body.velocity)
        .set_unless(usual.angular_velocity, "angular_velocity", body.angular_velocity)
        .set_unless(usual.mass, "mass", body.mass)
        .set_unless(usual.friction, "friction", body.friction)
        .set_unless(usual.restitution, "restitution", body.restitution)
        .set_unless(usual.rolling_resistance, "rolling_resistance", body.rolling_resistance)
        .set_unless(usual.surface_velocity, "surface_velocity", body.surface_velocity)
        .set_unless(usual.linear_damping, "linear_damping", body.linear_damping)
        .set_unless(usual.angular_damping, "angular_damping", body.angular_damping)
        .set_unless(usual.min_substeps, "min_substeps", body.min_substeps)
        .set("shape", std::visit(ShapeText{}, body.shape))
        .str();
}

Object with_drives(Object object, const JointAxis& axis, Motion motion) {
    if (axis.motor.max_force > 0) {
        Object motor;
        motor.set("speed", axis.motor.speed);
        motor.set(motion == Motion::linear ? "max_force" : "max_torque", axis.motor.max_force);
        object.set("motor", motor.str());
    }
    if (axis.spring.stiffness + axis.spring.damping > 0) {
        Object spring;
        spring.set("stiffness", axis.spring.stiffness).set("damping", axis.spring.damping);
        object.set("spring", spring.set("target", axis.spring.target).str());
    }
    return object;
}

Object with_axis(Object object, const JointAxis& axis, Motion motion) {
    object.set("limits", list(std::array{axis.limits.min, axis.limits.max}));
    return with_drives(object, axis, motion);
}

string three_axes(const std::array<JointAxis, 3>& axes, Motion motion) {
    Object object;
    for (int i = 0; i < 3; ++i) {
        object.set(std::array{"x", "y", "z"}[i], with_axis({}, axes[i], motion).str());
    }
    return object.str();
}

struct JointText {
    const SceneJoint& joint;

    [[nodiscard]] Object start(const char* type, const char* anchor = "anchor") const {
        Object object(type);
        if (joint.a != no_body) object.set("a", body_name(joint.a));
        return object.set("b", body_name(joint.b)).set(anchor, joint.anchor);
    }
    Object operator()(const BallJoint& ball) const {
        return start("ball")
            .set("axis", widen(joint.axis))
            .set_unless(unlimited, "cone", ball.swing.limits.max)
            .set("twist", with_axis({}, ball.twist, Motion::angular).str())
            .set("swing", with_drives({}, ball.swing, Motion::angular).str());
    }
    Object operator()(const HingeJoint& hinge) const {
        return with_axis(start("hinge").set("axis", widen(joint.axis)), hinge.angle,
                         Motion::angular);
    }
    Object operator()(const SliderJoint& slider) const {
        return with_axis(start("slider").set("axis", widen(joint.axis)), slider.travel,
                         Motion::linear);
    }
    Object operator()(const FixedJoint& /*fixed*/) const { return start("fixed"); }
    Object operator()(const DistanceJoint& distance) const {
        Object object = start("distance", "anchor_a");
        object.set("anchor_b", joint.anchor + widen(joint.span));
        return with_axis(object, distance.length, Motion::linear);
    }
    Object operator()(const GearJoint& gear) const {
        Object object("gear");
        return object.set("a", body_name(joint.a))
            .set("b", body_name(joint.b))
            .set("ratio", gear.ratio);
    }
    Object operator()(const PulleyJoint& pulley) const {
        Object object = start("pulley", "anchor_a");
        object.set("anchor_b", joint.anchor + widen(joint.span)).set("ratio", pulley.ratio);
        object.set("wheel_a", pulley.wheel_a).set("wheel_b", pulley.wheel_b);
        return with_axis(object, pulley.length, Motion::linear);
    }
    Object operator()(const SixAxisJoint& six) const {
        return start("six_axis")
            .set("rotation", joint.rotation)
            .set("linear", three_axes(six.linear, Motion::linear))
            .set("angular", three_axes(six.angular, Motion::angular));
    }
};

}  // namespace

string scene_file(const Scene& scene, const string& note) {
    std::vector<string> bodies, joints;
    for (int i = 0; i < scene.body_count(); ++i) bodies.push_back(body_text(scene.bodies[i], i));
    for (const SceneJoint& joint : scene.joints) {
        joints.push_back(std::visit(JointText{joint}, joint.kind).str());
    }
    constexpr const char* new_line = ",\n            ";
    return "// " + note + "\n{\"tick_rate\": " + text(scene.world.tick_rate) +
           ", \"gravity\": " + text(scene.world.gravity) +
           ",\n \"bodies\": " + list(bodies, new_line) +
           ",\n \"joints\": " + list(joints, new_line) + "}\n";
}

}  // namespace fulcrum::search
