#include "scene/gltf/accessors.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace fulcrum::scene::gltf {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF's binary data is little-endian");

const auto as_size = [](Value value) -> std::size_t { return whole<std::uint32_t>()(value); };

/// One of the types that an accessor's numbers can have.
struct Component {
    std::size_t size;
    double largest;  ///< What 1 is stored as, if normalised.
    double (*load)(const char*);
};

template <class T>
constexpr Component component_of{
    sizeof(T), std::is_integral_v<T> ? std::numeric_limits<T>::max() : 1.0, [](const char* bytes) {
        T number{};
        std::memcpy(&number, bytes, sizeof(T));
        return static_cast<double>(number);
    }};

Component as_component(Value type) {
    switch (as_size(type)) {
        case 5120: return component_of<std::int8_t>;
        case 5121: return component_of<std::uint8_t>;
        case 5122: return component_of<std::int16_t>;
        case 5123: return component_of<std::uint16_t>;
        case 5125: return component_of<std::uint32_t>;
        case 5126: return component_of<float>;
        default: type.refuse("is not one of glTF's component types");
    }
}

/// `count` elements of `width` numbers, from the buffer view and offset that `source` names.
std::vector<double> read_elements(File& file, Value source, Component component, std::size_t count,
                                  std::size_t width) {
    const Value view = source.at("bufferView");
    const std::string_view bytes = file.view_bytes(view);
    const std::size_t offset = member_or(source, "byteOffset", std::size_t{0}, as_size);
    const std::size_t size = component.size * width;
    const std::size_t stride =
        std::max(size, member_or(file.entry(view, {"bufferViews"}), "byteStride", size, as_size));
    if (count > 0 && offset + (count - 1) * stride + size > bytes.size()) {
        source.refuse("reaches past the end of its buffer view");
    }
    std::vector<double> numbers(count * width);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        numbers[i] =
            component.load(&bytes[offset + i / width * stride + i % width * component.size]);
    }
    return numbers;
}

}  // namespace

std::uint32_t index_below(double number, std::size_t limit, Value where) {
    if (number >= 0 && number < static_cast<double>(limit))
        return static_cast<std::uint32_t>(number);
    where.refuse("holds an index beyond the " + std::to_string(limit) + " elements that there are");
}

std::vector<double> read_accessor(File& file, Value index, std::string_view type, std::size_t width,
                                  std::size_t most_zeros) {
    const Value accessor = file.entry(index, {"accessors"});
    if (accessor.at("type").text() != type) accessor.at("type").refuse_kind(std::string(type));
    const Component component = as_component(accessor.at("componentType"));
    const std::size_t count =
        whole<std::uint32_t>(0, 3 * max_triangles / width)(accessor.at("count"));
    if (count > most_zeros && !accessor.find("bufferView")) {
        accessor.refuse("has no buffer view, so it may count at most " +
                        std::to_string(most_zeros));
    }
    std::vector<double> numbers = accessor.find("bufferView")
                                      ? read_elements(file, accessor, component, count, width)
                                      : std::vector<double>(count * width);
    if (const std::optional<Value> sparse = accessor.find("sparse")) {
        const std::size_t changes = as_size(sparse->at("count"));
        const Value where = sparse->at("indices");
        const std::vector<double> places =
            read_elements(file, where, as_component(where.at("componentType")), changes, 1);
        const std::vector<double> values =
            read_elements(file, sparse->at("values"), component, changes, width);
        for (std::size_t i = 0; i < changes; ++i) {
            std::copy_n(&values[i * width], width,
                        &numbers[index_below(places[i], count, where) * width]);
        }
    }
    return interpret(accessor, std::move(numbers));
}

std::vector<double> interpret(Value accessor, std::vector<double> numbers) {
    const Component component = as_component(accessor.at("componentType"));
    const bool normalized = member_or(accessor, "normalized", false, as_bool);
    for (double& number : numbers) {
        if (!(std::abs(number) < 1e18))
            accessor.refuse("holds a number that is not finite, or too large");
        if (normalized) number = std::max(number / component.largest, -1.0);
    }
    return numbers;
}

}  // namespace fulcrum::scene::gltf
