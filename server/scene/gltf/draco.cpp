// KHR_draco_mesh_compression.
#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include "scene/gltf/compression.hpp"
#include "scene/input/json.hpp"
#include "scene/input/limits.hpp"

namespace fulcrum::scene::gltf {
namespace {

[[noreturn]] void refuse_as_damaged(Value extension) {
    extension.refuse("its compressed data is damaged");
}

/// The library sets memory aside for whatever counts the data starts with, so look at them first.
void check_counts(Value extension, draco::DecoderBuffer buffer) {
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok())
        refuse_as_damaged(extension);
    if (header.version_major != 2 || header.version_minor != 2)
        extension.refuse("must hold version 2.2 of Draco's format");
    if (draco::GeometryMetadata metadata;
        (header.flags & METADATA_FLAG_MASK) != 0 &&
        !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)) {
        refuse_as_damaged(extension);
    }
    const bool edgebreaker = header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING;
    std::uint8_t traversal = 0;
    std::uint32_t triangles = 0, vertices = 0;
    if ((edgebreaker && !buffer.Decode(&traversal)) ||
        !draco::DecodeVarint(edgebreaker ? &vertices : &triangles, &buffer) ||
        !draco::DecodeVarint(edgebreaker ? &triangles : &vertices, &buffer)) {
        refuse_as_damaged(extension);
    }
    if (triangles > max_triangles || vertices > max_triangles) {
        extension.refuse("may hold at most " + std::to_string(max_triangles) +
                         " triangles, and as many vertices");
    }
}

std::unique_ptr<draco::Mesh> unpack(Value extension, std::string_view packed) {
    draco::DecoderBuffer buffer;
    buffer.Init(packed.data(), packed.size());
    check_counts(extension, buffer);
    try {
        auto mesh = draco::Decoder().DecodeMeshFromBuffer(&buffer);
        if (mesh.ok()) return std::move(mesh).value();
    } catch (const std::exception&) {  // It has asked a container for an impossible size.
        refuse_as_damaged(extension);
    }
    refuse_as_damaged(extension);
}

}  // namespace

DracoMesh decode_draco(Value extension, std::string_view packed) {
    const Value id = extension.at("attributes").at("POSITION");
    const std::unique_ptr<draco::Mesh> source = unpack(extension, packed);
    const int slot = source->GetAttributeIdByUniqueId(whole<std::uint32_t>()(id));
    if (slot < 0 || source->attribute(slot)->num_components() != 3)
        id.refuse("names no attribute of three numbers in the compressed data");
    draco::PointAttribute& positions = *source->attribute(slot);
    positions.set_normalized(false);  // That is for the accessor to say.

    DracoMesh mesh{.positions = std::vector<double>(std::size_t{3} * source->num_points())};
    for (std::uint32_t i = 0; i < source->num_points(); ++i) {
        const draco::AttributeValueIndex value = positions.mapped_index(draco::PointIndex(i));
        if (value.value() >= positions.size() ||
            !positions.ConvertValue(value, 3, &mesh.positions[std::size_t{3} * i])) {
            refuse_as_damaged(extension);
        }
    }
    for (std::uint32_t i = 0; i < source->num_faces(); ++i) {
        for (const draco::PointIndex& corner : source->face(draco::FaceIndex(i))) {
            if (corner.value() >= source->num_points()) refuse_as_damaged(extension);
            mesh.indices.push_back(corner.value());
        }
    }
    return mesh;
}

}  // namespace fulcrum::scene::gltf
