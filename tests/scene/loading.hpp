#pragma once

#include <map>

#include <fulcrum/scene/load.hpp>

#include "tests/support/catch.hpp"

namespace fulcrum::testing {

using Files = std::map<std::string, std::string>;

inline Result<Scene> try_load(const std::string& name, const Files& files) {
    return load_scene(name, [&](const std::filesystem::path& path) -> Result<std::string> {
        const auto found = files.find(path.string());
        if (found == files.end()) return Error{path.string(), "is missing"};
        return found->second;
    });
}

inline Scene load(const std::string& name, const Files& files) {
    return try_load(name, files).value();
}

inline std::string refusal(const std::string& name, const Files& files) {
    const Result<Scene> scene = try_load(name, files);
    return scene ? "it loaded" : scene.error().message();
}

inline void check_near(const DVec3& actual, const DVec3& expected, double margin = 1e-5) {
    CAPTURE(actual.x, actual.y, actual.z, expected.x, expected.y, expected.z);
    CHECK(length(actual - expected) < margin);
}

inline void check_near(Vec3 actual, const DVec3& expected, double margin = 1e-5) {
    check_near(widen(actual), expected, margin);
}

struct Measures {
    double area = 0;
    double volume = 0;  ///< Negative if the surface is inside out.
};

inline Measures measure(const Shape& shape) {
    const MeshDef& mesh = std::get<Mesh>(shape).def();
    Measures sum;
    for (const auto& [i, j, k] : mesh.triangles) {
        const DVec3 a = widen(mesh.vertices[i]), b = widen(mesh.vertices[j]),
                    c = widen(mesh.vertices[k]);
        sum.area += length(cross(b - a, c - a)) / 2;
        sum.volume += dot(a, cross(b, c)) / 6;
    }
    return sum;
}

}  // namespace fulcrum::testing
