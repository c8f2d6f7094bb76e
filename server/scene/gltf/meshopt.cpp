// EXT_meshopt_compression and KHR_meshopt_compression. The library asserts on sizes that the
// extensions forbid, so all of those are refused here first.
#include <array>

#include <meshoptimizer.h>

#include "scene/gltf/compression.hpp"
#include "scene/gltf/file.hpp"
#include "scene/input/json.hpp"

namespace fulcrum::scene::gltf {
namespace {

enum class Mode : std::uint8_t { attributes, triangles, indices };
constexpr std::array<std::string_view, 3> modes{"ATTRIBUTES", "TRIANGLES", "INDICES"};

enum class Packing : std::uint8_t { none, octahedral, quaternion, exponential };
constexpr std::array<std::string_view, 4> filters{"NONE", "OCTAHEDRAL", "QUATERNION",
                                                  "EXPONENTIAL"};

bool suits(std::size_t stride, Mode mode, Packing filter) {
    if (mode != Mode::attributes) return filter == Packing::none && (stride == 2 || stride == 4);
    if (filter == Packing::octahedral) return stride == 4 || stride == 8;
    return filter == Packing::quaternion ? stride == 8 : stride % 4 == 0;
}

std::size_t count_of(Value extension) {
    return whole<std::uint32_t>(1)(extension.at("count"));
}

std::size_t stride_of(Value extension) {
    return whole<std::uint32_t>(2, 256)(extension.at("byteStride"));
}

}  // namespace

std::size_t meshopt_size(Value extension) {
    return count_of(extension) * stride_of(extension);
}

std::string decode_meshopt(Value extension, std::string_view packed) {
    const std::size_t count = count_of(extension), stride = stride_of(extension);
    const Mode mode = word_for<Mode>(modes)(extension.at("mode"));
    const auto filter = member_or(extension, "filter", Packing::none, word_for<Packing>(filters));
    if (!suits(stride, mode, filter))
        extension.at("byteStride").refuse("does not suit its mode and filter");
    if (mode == Mode::triangles && count % 3 != 0)
        extension.at("count").refuse("must be a multiple of 3");
    // The best that any mode does is 2 bits for a byte of each of 256 vertices.
    constexpr std::size_t best_ratio = 1024;
    if (count * stride > packed.size() * best_ratio)
        extension.at("count").refuse("is more than its compressed bytes can hold");

    std::string bytes(count * stride, '\0');
    int (*decode)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t) =
        meshopt_decodeVertexBuffer;
    if (mode == Mode::triangles) decode = meshopt_decodeIndexBuffer;
    if (mode == Mode::indices) decode = meshopt_decodeIndexSequence;
    const std::vector<unsigned char> source(packed.begin(), packed.end());
    if (const int status = decode(bytes.data(), count, stride, source.data(), source.size())) {
        constexpr unsigned char vertex_codec_1 = 0xa1;
        extension.refuse(status == -1 && source[0] == vertex_codec_1
                             ? "this system's meshoptimizer is too old for version 1 of its vertex "
                               "codec; export with EXT_meshopt_compression, as `gltfpack -cc` does"
                             : "its compressed data is damaged");
    }
    switch (filter) {
        case Packing::none: break;
        case Packing::octahedral: meshopt_decodeFilterOct(bytes.data(), count, stride); break;
        case Packing::quaternion: meshopt_decodeFilterQuat(bytes.data(), count, stride); break;
        case Packing::exponential: meshopt_decodeFilterExp(bytes.data(), count, stride); break;
    }
    return bytes;
}

}  // namespace fulcrum::scene::gltf
