// The materials of children, triangles and cells, from each kind of file to a cast's hit.
#include "tests/scene/gltf_files.hpp"

namespace fulcrum::testing {
namespace {

Hit hit_at(const Scene& scene, double x, double z) {
    return build_world(scene).value().world.cast_ray({{x, 5, z}, {0, -10, 0}}).value();
}

void check_surface(const Hit& hit, const std::string& material, float friction) {
    CHECK(hit.material_name == material);
    CHECK(hit.material.friction == friction);
}

std::string floor_of(const std::string& shape) {
    return R"({"bodies": [{"type": "static", "material": "stone", "friction": 0.8,
                           "restitution": 0.25, "shape": {)" +
           shape + "}}]}";
}

const std::string ice_and_moss =
    R"("materials": [{"name": "ice", "friction": 0.05}, {"name": "moss"}])";
const std::string two_triangles = R"("type": "mesh", "triangles": [[0, 1, 2], [0, 3, 1]],
    "vertices": [[0, 0, 1], [0, 0, -1], [-2, 0, 0], [2, 0, 0]], )";
const std::string two_cells = R"("type": "height_field", "heights": [[0, 0, 0], [0, 0, 0]], )";
const std::string two_faces =
    "v 0 0 1\nv 0 0 -1\nv -2 0 0\nv 2 0 0\n"
    "usemtl ice\nf 1 2 3\nusemtl moss\nf 1 4 2\n";

TEST_CASE("each kind of shape takes materials, and the rest of each from its body", "[materials]") {
    const std::string shape =
        GENERATE(two_triangles + ice_and_moss + R"(, "triangle_materials": ["ice", 1])",
                 two_cells + ice_and_moss + R"(, "cell_materials": [[0, "moss"]])",
                 R"("type": "mesh", "file": "f.obj", )" + ice_and_moss,
                 R"("type": "compound", "children": [
            {"shape": {"type": "sphere", "radius": 0.4}, "position": [-0.5, 0, 0], "material": "ice", "friction": 0.05},
            {"shape": {"type": "sphere", "radius": 0.4}, "position": [0.5, 0, 0], "material": "moss"}])");
    CAPTURE(shape);
    const Scene scene = load("s.json", {{"s.json", floor_of(shape)}, {"f.obj", two_faces}});
    check_surface(hit_at(scene, -0.5, 0.1), "ice", 0.05f);
    check_surface(hit_at(scene, 0.5, 0.1), "moss", 0.8f);
    CHECK(hit_at(scene, -0.5, 0.1).material.restitution == 0.25f);
}

TEST_CASE("materials that do not fit are refused with their place", "[materials]") {
    const auto [shape, expected] = GENERATE(table<std::string, std::string>({
        {two_triangles + ice_and_moss, "triangle_materials"},
        {two_triangles + R"("triangle_materials": [0, 0])", "materials"},
        {two_triangles + ice_and_moss + R"(, "triangle_materials": [0])", "must have 2 numbers"},
        {two_triangles + ice_and_moss + R"(, "triangle_materials": [0, 2])",
         "triangle_materials[1]"},
        {two_triangles + ice_and_moss + R"(, "triangle_materials": [0, "mos"])",
         R"(did you mean "moss")"},
        {two_cells + ice_and_moss + R"(, "cell_materials": [[0, 1, 1]])", "one column fewer"},
        {R"("type": "mesh", "file": "f.obj", "materials": [{"name": "ise"}])",
         R"(did you mean "ice")"},
    }));
    CHECK_THAT(refusal("s.json", {{"s.json", floor_of(shape)}, {"f.obj", two_faces}}),
               ContainsSubstring(expected));
}

TEST_CASE("a glTF mesh's triangles have their drawn materials, which a scene can overrule",
          "[materials]") {
    Files files = level_files(R"("nodes": [{"mesh": 0}],
        "materials": [{"name": "ice", "extras": {"friction": 0.05}}])");
    std::string& text = files["l.gltf"];
    text.insert(text.find(R"("indices": 1)"), R"("material": 0, )");
    check_surface(hit_at(load("l.gltf", files), 0.2, 0.2), "ice", 0.05f);
    files["s.json"] =
        R"({"levels": [{"file": "l.gltf", "materials": [{"name": "ice", "friction": 0.01}]}]})";
    check_surface(hit_at(load("s.json", files), 0.2, 0.2), "ice", 0.01f);
}

TEST_CASE("a glTF body's colliders have their nodes' names and their physics materials",
          "[materials]") {
    const auto collider = [](const std::string& name, int index) {
        return R"({"name": ")" + name + R"(", "translation": [)" + std::to_string(3 * index) +
               ", 0, 0], " +
               khronos(R"("collider": {"geometry": {"shape": 0}, "physicsMaterial": )" +
                       std::to_string(index) + '}') +
               '}';
    };
    const Scene scene =
        level(shapes(R"({"type": "box"})",
                     R"("physicsMaterials": [{"name": "wood", "dynamicFriction": 0.3},
                                                             {"name": "steel", "dynamicFriction": 0.7}])") +
              R"(, "nodes": [{"children": [1, 2], )" + khronos(R"("motion": {})") + "}, " +
              collider("Handle", 0) + ", " + collider("Head", 1) + ']');
    check_surface(hit_at(scene, 0, 0), "wood", 0.3f);
    check_surface(hit_at(scene, 3, 0), "steel", 0.7f);
    CHECK(hit_at(scene, 0, 0).part == "Handle");
    CHECK(hit_at(scene, 3, 0).part == "Head");
}

}  // namespace
}  // namespace fulcrum::testing
