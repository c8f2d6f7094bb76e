// Roughly the bytes that values hold on the heap, for `JoinDef::max_memory`.
#pragma once

#include <fulcrum/model/art.hpp>
#include <fulcrum/model/events.hpp>

namespace fulcrum::client {

/// What a map adds to each of its entries.
inline constexpr std::size_t node_overhead = 48;

template <class Map>
std::size_t footprint_of_nodes(const Map& map) {
    return map.size() * (sizeof(typename Map::value_type) + node_overhead);
}

inline std::size_t footprint_of(const Properties& properties) {
    std::size_t bytes = footprint_of_nodes(properties);
    for (const auto& [key, value] : properties) bytes += key.size() + value.size();
    return bytes;
}

inline std::size_t footprint_of(const SharedModel& model) {
    if (!model) return 0;
    const std::size_t parts = model->parts ? model->parts->size() : 0;
    return sizeof(Model) + model->file.size() + model->url.size() + parts * sizeof(ModelPart);
}

}  // namespace fulcrum::client
