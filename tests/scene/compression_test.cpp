// Meshes are packed by the libraries' own encoders, and must come back as they went.
#include <bit>
#include <random>

#include <draco/compression/encode.h>
#include <meshoptimizer.h>

#include "tests/scene/gltf_files.hpp"

namespace fulcrum::testing {
namespace {

MeshDef hills(unsigned seed) {
    std::mt19937 random(seed);
    const std::uint32_t side = 3 + seed % 9;
    MeshDef mesh;
    for (std::uint32_t i = 0; i < side * side; ++i) {
        const std::uint32_t row = i / side, column = i % side;
        mesh.vertices.push_back({static_cast<float>(column),
                                 static_cast<float>(random() % 100) / 50, static_cast<float>(row)});
        if (row == 0 || column == 0) continue;
        mesh.triangles.push_back({i, i - side, i - 1});
        mesh.triangles.push_back({i - 1, i - side, i - side - 1});
    }
    return mesh;
}

void check_same_surface(const Files& files, const MeshDef& mesh) {
    const Scene scene = load("l.gltf", files);
    CHECK(warnings(scene).empty());
    const Shape& shape = scene.contents.bodies.at(0).def.shape;
    CHECK(std::get<Mesh>(shape).def().triangles.size() == mesh.triangles.size());
    const Measures expected = measure(Mesh::create(mesh).value());
    CHECK_THAT(measure(shape).area, WithinRel(expected.area, 1e-3));
    CHECK_THAT(measure(shape).volume, WithinAbs(expected.volume, 1e-3 * expected.area));
}

std::string count(const std::string& key, std::size_t number) {
    return '"' + key + "\": " + std::to_string(number);
}

/// The accessors name views 0 and 1 if `in_views`.
std::string file_of(const MeshDef& mesh, bool in_views, const std::string& extensions,
                    const std::string& members) {
    const auto view = [&](std::size_t index) {
        return in_views ? count("bufferView", index) + ", " : "";
    };
    return R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "meshes": [{"primitives":
        [{"attributes": {"POSITION": 0}, "indices": 1, "extensions": {)" +
           extensions + R"(}}]}],
        "accessors": [{)" +
           view(0) + count("count", mesh.vertices.size()) +
           R"(, "componentType": 5126, "type": "VEC3"}, {)" + view(1) +
           count("count", 3 * mesh.triangles.size()) +
           R"(, "componentType": 5125, "type": "SCALAR"}], )" + members + "}";
}

Files draco_files(const MeshDef& mesh, unsigned variant) {
    draco::Mesh source;
    const auto points = static_cast<std::uint32_t>(mesh.vertices.size());
    source.set_num_points(points);
    for (const auto type :
         {draco::GeometryAttribute::GENERIC, draco::GeometryAttribute::POSITION}) {
        draco::GeometryAttribute layout;
        layout.Init(type, nullptr, 3, draco::DT_FLOAT32, false, sizeof(Vec3), 0);
        draco::PointAttribute& attribute =
            *source.attribute(source.AddAttribute(layout, true, points));
        for (std::uint32_t i = 0; i < points; ++i) {
            const Vec3 value =
                type == draco::GeometryAttribute::POSITION ? mesh.vertices[i] : Vec3{};
            attribute.SetAttributeValue(draco::AttributeValueIndex(i), &value);
        }
    }
    for (const auto& [i, j, k] : mesh.triangles)
        source.AddFace({draco::PointIndex(i), draco::PointIndex(j), draco::PointIndex(k)});
    if (variant % 3 == 0) source.AddMetadata(std::make_unique<draco::GeometryMetadata>());

    draco::Encoder encoder;
    encoder.SetEncodingMethod(variant % 2 == 0 ? draco::MESH_EDGEBREAKER_ENCODING
                                               : draco::MESH_SEQUENTIAL_ENCODING);
    if (variant % 4 < 2) encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, 16);
    draco::EncoderBuffer packed;
    REQUIRE(encoder.EncodeMeshToBuffer(source, &packed).ok());
    return {
        {"l.bin", {packed.data(), packed.size()}},
        {"l.gltf",
         file_of(
             mesh, false,
             R"("KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 1}})",
             R"("extensionsRequired": ["KHR_draco_mesh_compression"], "buffers": [{"uri": "l.bin"}],
                        "bufferViews": [{"buffer": 0, )" +
                 count("byteLength", packed.size()) + "}]")}};
}

Files meshopt_files(const MeshDef& mesh, unsigned variant) {
    const std::string extension =
        variant % 3 == 0 ? "KHR_meshopt_compression" : "EXT_meshopt_compression";
    std::string bytes;
    const auto view = [&](std::size_t elements, std::size_t stride, const std::string& mode,
                          const auto& encode) {
        std::vector<unsigned char> packed(1 << 16);
        packed.resize(encode(packed.data(), packed.size()));
        bytes.append(packed.begin(), packed.end());
        return R"({"buffer": 1, )" + count("byteLength", elements * stride) +
               R"(, "extensions": {")" + extension + R"(": {"buffer": 0, )" +
               count("byteOffset", bytes.size() - packed.size()) + ", " +
               count("byteLength", packed.size()) + ", " + count("byteStride", stride) + ", " +
               count("count", elements) + ", " + mode + "}}}";
    };
    const bool filtered = variant % 4 < 2, as_triangles = variant % 2 == 0;
    // The filter stores an exponent, here -16, above 24 bits of mantissa.
    const auto word = [&](float x) {
        return filtered ? 0xf0000000 | static_cast<std::uint32_t>(x * 65536)
                        : std::bit_cast<std::uint32_t>(x);
    };
    std::vector<std::array<std::uint32_t, 3>> vertices;
    for (const Vec3& v : mesh.vertices) vertices.push_back({word(v.x), word(v.y), word(v.z)});
    meshopt_encodeVertexVersion(0);
    std::string views = view(
        vertices.size(), 12,
        std::string(R"("mode": "ATTRIBUTES")") + (filtered ? R"(, "filter": "EXPONENTIAL")" : ""),
        [&](unsigned char* out, std::size_t room) {
            return meshopt_encodeVertexBuffer(out, room, vertices.data(), vertices.size(), 12);
        });
    std::vector<unsigned> indices;
    for (const auto& triangle : mesh.triangles)
        indices.insert(indices.end(), triangle.begin(), triangle.end());
    views += ", " + view(indices.size(), 4,
                         as_triangles ? R"("mode": "TRIANGLES")" : R"("mode": "INDICES")",
                         [&](unsigned char* out, std::size_t room) {
                             return as_triangles ? meshopt_encodeIndexBuffer(
                                                       out, room, indices.data(), indices.size())
                                                 : meshopt_encodeIndexSequence(
                                                       out, room, indices.data(), indices.size());
                         });
    return {{"l.bin", bytes},
            {"l.gltf", file_of(mesh, true, "",
                               R"("extensionsRequired": [")" + extension +
                                   R"("], "buffers": [{"uri": "l.bin"}, {}], "bufferViews": [)" +
                                   views + "]")}};
}

Files replaced(Files files, const std::string& text, const std::string& by) {
    std::string& json = files["l.gltf"];
    json.replace(json.find(text), text.size(), by);
    return files;
}

TEST_CASE("a compressed mesh loads as the surface that was packed", "[levels]") {
    const unsigned seed = GENERATE(range(0U, 24U));
    CAPTURE(seed);
    check_same_surface(draco_files(hills(seed), seed), hills(seed));
    check_same_surface(meshopt_files(hills(seed), seed), hills(seed));
}

TEST_CASE("damaged compressed data is refused, or is a valid mesh", "[levels]") {
    std::mt19937 random(1);
    int refused = 0;
    for (unsigned trial = 0; trial < 1200; ++trial) {
        Files files = (trial / 12 % 2 == 0 ? draco_files : meshopt_files)(hills(trial), trial);
        std::string& bytes = files["l.bin"];
        bytes[random() % bytes.size()] = static_cast<char>(random());
        const Result<Scene> scene = try_load("l.gltf", files);
        refused += scene ? 0 : 1;
        if (scene) CHECK(build_world(scene.value()));
    }
    CHECK(refused > 100);
}

TEST_CASE("compressed data that cannot be right is refused with its cause", "[levels]") {
    const Files meshopt = meshopt_files(hills(0), 2);
    const auto [text, by, cause] = GENERATE(table<std::string, std::string, std::string>({
        {R"("byteStride": 12)", R"("byteStride": 6)", "does not suit"},
        {R"("ATTRIBUTES")", R"("ATTRIBUTES", "filter": "QUATERNION")", "does not suit"},
        {R"("count": 24, "mode")", R"("count": 23, "mode")", "multiple of 3"},
        {R"("count": 9, "mode")", R"("count": 9000000, "mode")", "more than its compressed bytes"},
        {R"("count": 9, "mode")", R"("count": 900000000, "mode")", "over 1 GiB"},
    }));
    CHECK_THAT(refusal("l.gltf", replaced(meshopt, text, by)), ContainsSubstring(cause));
}

TEST_CASE("Draco data is refused if it lacks its positions, or counts too many", "[levels]") {
    Files files = draco_files(hills(0), 1);
    CHECK_THAT(refusal("l.gltf", replaced(files, R"("POSITION": 1)", R"("POSITION": 7)")),
               ContainsSubstring("names no attribute"));
    constexpr std::size_t header = 11;
    files["l.bin"].replace(header, 6, "\xff\xff\xff\xff\x07\x01");
    CHECK_THAT(refusal("l.gltf", files), ContainsSubstring("may hold at most"));
}

}  // namespace
}  // namespace fulcrum::testing
