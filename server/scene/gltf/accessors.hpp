// Lists of numbers, as section 3.6 of the glTF 2.0 specification lays them out.
#pragma once

#include "scene/gltf/file.hpp"
#include "scene/input/limits.hpp"

namespace fulcrum::scene::gltf {

/// The `width` numbers of each element, in a row. An accessor with no buffer view is all zeros.
/// That costs the file nothing, so it may have only `most_zeros` elements.
std::vector<double> read_accessor(File& file, Value index, std::string_view type, std::size_t width,
                                  std::size_t most_zeros = max_dataless_elements);

/// Checks the numbers that are stored for an accessor, and scales them if it is normalised.
std::vector<double> interpret(Value accessor, std::vector<double> numbers);

std::uint32_t index_below(double number, std::size_t limit, Value where);

}  // namespace fulcrum::scene::gltf
