// Scene reading, command line and result printing shared by the peer-engine runners.
//
//   RUNNER SCENE --ticks N [--threads T] [--every K] --json [--gyroscopic] [--sweep]
//   [--smooth-edges]
//
// The last three switch on work that some engines leave off by default: gyroscopic torque,
// continuous collision for every dynamic body, and extra filtering of internal edges.
// `velocity` is that of the centre of mass, and `step_ms` covers all ticks so far.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <memory>
#include <nlohmann/json.hpp>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

namespace peer {

using Json = nlohmann::json;
using V3 = std::array<float, 3>;
using Q4 = std::array<float, 4>;
using M3 = std::array<V3, 3>;

constexpr Q4 identity{0, 0, 0, 1};
constexpr float default_max_angular_speed = 100;

enum class ShapeType { sphere, plane, box, capsule, hull, mesh, compound };
enum class BodyType { dynamic, kinematic, fixed };
enum class JointType { ball, hinge, slider, fixed, distance };
enum class Combine { max, min, average, multiply };

struct Child {
    int shape;
    V3 position;
    Q4 rotation;
};

struct Shape {
    ShapeType type;
    float radius, half_height, distance;
    V3 half_extents, normal;
    std::vector<V3> points;  // hull points or mesh vertices
    std::vector<std::array<int, 3>> triangles;
    std::vector<Child> children;
};

struct Body {
    std::string name;
    BodyType type;
    Combine combine;
    int shape;
    V3 position, velocity, angular_velocity, force, torque;
    Q4 rotation;
    float mass, friction, restitution, linear_damping, angular_damping, max_angular_speed;
    std::optional<M3> inertia;
    bool can_sleep, ccd;
};

struct Joint {
    JointType type;
    int a, b;
    V3 anchor_a, anchor_b, axis;
    std::optional<std::array<float, 2>> limits;
    bool collide;
};

struct Scene {
    float dt;
    V3 gravity;
    std::vector<Shape> shapes;  // each distinct shape once, children before their compound
    std::vector<Body> bodies;
    std::vector<Joint> joints;
    std::vector<int> driven;  // dynamic bodies with a constant force or torque
    bool any_sleep = false;
    bool any_combine = false;
};

struct Options {
    std::string path;
    int ticks = 0, threads = 1, every = 0;
    bool gyroscopic = false, sweep = false, smooth_edges = false;
};

struct State {
    V3 position;
    Q4 rotation;
    V3 velocity, angular_velocity;
    bool asleep;
};

// Where two bodies name different rules, the one later in the enum wins.
inline float combine_restitution(float a, Combine rule_a, float b, Combine rule_b) {
    switch (std::max(rule_a, rule_b)) {
        case Combine::min: return std::min(a, b);
        case Combine::average: return (a + b) / 2;
        case Combine::multiply: return a * b;
        default: return std::max(a, b);
    }
}

template <class Enum>
Enum choose(const std::string& word, std::initializer_list<const char*> words) {
    const auto found = std::find(words.begin(), words.end(), word);
    if (found == words.end()) throw std::runtime_error("unknown word \"" + word + "\"");
    return static_cast<Enum>(found - words.begin());
}

template <size_t N>
std::array<float, N> unit(std::array<float, N> v) {
    const float length = std::sqrt(std::inner_product(v.begin(), v.end(), v.begin(), 0.0f));
    for (float& part : v) part /= length;
    return v;
}

class Reader {
public:
    Scene read(const std::string& path) {
        // WASI's C++ library has no file streams.
        const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                                   std::fclose);
        if (!file) throw std::runtime_error("cannot open the file");
        // Bodies are converted and dropped one at a time so the JSON tree does not set peak memory.
        bool in_bodies = false;
        const Json root =
            Json::parse(file.get(), [&](int depth, Json::parse_event_t event, Json& value) {
                if (depth == 1 && event == Json::parse_event_t::key) in_bodies = value == "bodies";
                if (!in_bodies || depth != 2 || event != Json::parse_event_t::object_end)
                    return true;
                add_body(value);
                return false;
            });
        scene_.dt = 1 / root.value("tick_rate", 60.0f);
        scene_.gravity = root.value("gravity", V3{0, -9.81f, 0});
        for (const Json& joint : root.value("joints", Json::array())) add_joint(joint);
        return std::move(scene_);
    }

private:
    int add_shape(const Json& j) {
        const std::string key = j.dump();
        if (const auto known = shape_index_.find(key); known != shape_index_.end())
            return known->second;
        if (j.contains("file")) throw std::runtime_error("mesh files are not supported");
        Shape s;
        s.type = choose<ShapeType>(
            j.at("type"), {"sphere", "plane", "box", "capsule", "hull", "mesh", "compound"});
        s.radius = j.value("radius", 0.0f);
        s.half_height = j.value("half_height", 0.0f);
        s.distance = j.value("distance", 0.0f);
        s.half_extents = j.value("half_extents", V3{});
        s.normal = unit(j.value("normal", V3{0, 1, 0}));
        s.points = j.value(s.type == ShapeType::mesh ? "vertices" : "points", s.points);
        s.triangles = j.value("triangles", s.triangles);
        for (const Json& child : j.value("children", Json::array()))
            s.children.push_back({add_shape(child.at("shape")), child.value("position", V3{}),
                                  unit(child.value("rotation", identity))});
        scene_.shapes.push_back(std::move(s));
        return shape_index_[key] = int(scene_.shapes.size()) - 1;
    }

    void add_body(const Json& j) {
        Body b;
        b.name = j.value("name", "");
        b.type = choose<BodyType>(j.value("type", "dynamic"), {"dynamic", "kinematic", "static"});
        b.combine = choose<Combine>(j.value("restitution_combine", "max"),
                                    {"max", "min", "average", "multiply"});
        b.shape = add_shape(j.at("shape"));
        b.position = j.value("position", V3{});
        b.rotation = unit(j.value("rotation", identity));
        b.velocity = j.value("velocity", V3{});
        b.angular_velocity = j.value("angular_velocity", V3{});
        b.force = j.value("force", V3{});
        b.torque = j.value("torque", V3{});
        b.mass = j.value("mass", 1.0f);
        b.friction = j.value("friction", 0.5f);
        b.restitution = j.value("restitution", 0.0f);
        b.linear_damping = j.value("linear_damping", 0.0f);
        b.angular_damping = j.value("angular_damping", 0.0f);
        b.max_angular_speed = j.value("max_angular_speed", default_max_angular_speed);
        b.can_sleep = j.value("can_sleep", true);
        b.ccd = j.value("ccd", false);
        if (j.contains("inertia")) {
            const Json& i = j["inertia"];
            b.inertia = i.at(0).is_array()
                            ? i.get<M3>()
                            : M3{V3{i[0], 0, 0}, V3{0, i.at(1), 0}, V3{0, 0, i.at(2)}};
        }
        const int index = int(scene_.bodies.size());
        if (!b.name.empty()) body_index_[b.name] = index;
        if (b.type == BodyType::dynamic) {
            if (b.force != V3{} || b.torque != V3{}) scene_.driven.push_back(index);
            scene_.any_sleep |= b.can_sleep;
        }
        scene_.any_combine |= b.combine != Combine::max;
        scene_.bodies.push_back(std::move(b));
    }

    void add_joint(const Json& j) {
        Joint joint;
        joint.type =
            choose<JointType>(j.at("type"), {"ball", "hinge", "slider", "fixed", "distance"});
        joint.a = body_index_.at(j.at("a"));
        joint.b = body_index_.at(j.at("b"));
        const bool two_anchors = joint.type == JointType::distance;
        joint.anchor_a = j.at(two_anchors ? "anchor_a" : "anchor");
        joint.anchor_b = j.at(two_anchors ? "anchor_b" : "anchor");
        joint.axis = unit(j.value("axis", V3{1, 0, 0}));
        if (j.contains("limits")) joint.limits = j["limits"].get<std::array<float, 2>>();
        joint.collide = j.value("collide", false);
        scene_.joints.push_back(joint);
    }

    Scene scene_;
    std::unordered_map<std::string, int> shape_index_, body_index_;
};

inline Options parse_options(int argc, char** argv) {
    Options o;
    for (int i = 1; i < argc; ++i) {
        const std::string arg = argv[i];
        const bool has_value = i + 1 < argc;
        if (arg == "--ticks" && has_value)
            o.ticks = std::stoi(argv[++i]);
        else if (arg == "--threads" && has_value)
            o.threads = std::stoi(argv[++i]);
        else if (arg == "--every" && has_value)
            o.every = std::stoi(argv[++i]);
        else if (arg == "--gyroscopic")
            o.gyroscopic = true;
        else if (arg == "--sweep")
            o.sweep = true;
        else if (arg == "--smooth-edges")
            o.smooth_edges = true;
        else if (arg == "--json")
            continue;
        else if (arg[0] != '-' && o.path.empty())
            o.path = arg;
        else
            throw std::runtime_error("unexpected argument " + arg);
    }
    if (o.path.empty() || o.ticks < 1 || o.threads < 1 || o.every < 0)
        throw std::runtime_error("usage: SCENE --ticks N [--threads T] [--every K] --json");
    return o;
}

template <size_t N>
void print_field(const char* key, const std::array<float, N>& values) {
    std::printf("\"%s\":", key);
    for (size_t i = 0; i < N; ++i) {
        std::putchar(i ? ',' : '[');
        if (std::isfinite(values[i]))
            std::printf("%.9g", values[i]);
        else
            std::printf("null");
    }
    std::printf("],");
}

template <class World>
void print_result(const Scene& scene, const World& world, std::vector<double> ms) {
    std::sort(ms.begin(), ms.end());
    const auto rank = [&](double p) { return ms[size_t(std::ceil(p * double(ms.size()))) - 1]; };
    std::printf(
        R"({"ticks":%zu,"step_ms":{"mean":%.5g,"p50":%.5g,"p99":%.5g,"max":%.5g},"bodies":[)",
        ms.size(), std::accumulate(ms.begin(), ms.end(), 0.0) / double(ms.size()), rank(0.5),
        rank(0.99), ms.back());
    for (size_t i = 0; i < scene.bodies.size(); ++i) {
        const State s = world.state(i);
        const std::string& name = scene.bodies[i].name;
        std::printf("%s{", i ? "," : "");
        if (!name.empty()) std::printf("\"name\":%s,", Json(name).dump().c_str());
        print_field("position", s.position);
        print_field("rotation", s.rotation);
        print_field("velocity", s.velocity);
        print_field("angular_velocity", s.angular_velocity);
        std::printf("\"asleep\":%s}",
                    s.asleep && scene.bodies[i].type != BodyType::fixed ? "true" : "false");
    }
    std::printf("]}\n");
}

// World has a (scene, options) constructor, step() and state(body_index).
template <class World>
int run(int argc, char** argv) {
    Options options;
    try {
        options = parse_options(argc, argv);
        const Scene scene = Reader().read(options.path);
        World world(scene, options);
        std::vector<double> ms;
        for (int tick = 1; tick <= options.ticks; ++tick) {
            const auto start = std::chrono::steady_clock::now();
            world.step();
            const auto elapsed = std::chrono::steady_clock::now() - start;
            ms.push_back(std::chrono::duration<double, std::milli>(elapsed).count());
            if (options.every ? tick % options.every == 0 : tick == options.ticks)
                print_result(scene, world, ms);
        }
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s: %s\n", options.path.empty() ? argv[0] : options.path.c_str(),
                     error.what());
        return 2;
    }
}

}  // namespace peer
