#include <utility>

#include "physics/shapes/limits.hpp"
#include "physics/shapes/surface_data.hpp"
#include "physics/shapes/surfaces.hpp"

namespace fulcrum {

using physics::HeightFieldData;

namespace {

constexpr std::uint32_t max_samples_along = 32768;

Status check_axis(const char* count_name, std::uint32_t count, const char* spacing_name,
                  float spacing) {
    if (count < 2 || count > max_samples_along) {
        return Error{count_name, "must be between 2 and 32768"};
    }
    if (const Status status = check_size(spacing_name, spacing); !status) return status.error();
    if (static_cast<float>(count - 1) * spacing > 2 * max_size) {
        return Error{spacing_name, "makes the field reach beyond 1000000 m from its origin"};
    }
    return {};
}

Status check(const HeightFieldDef& def) {
    if (Status status = check_axis("columns", def.columns, "spacing_x", def.spacing_x); !status) {
        return status;
    }
    if (Status status = check_axis("rows", def.rows, "spacing_z", def.spacing_z); !status) {
        return status;
    }
    const std::size_t samples = std::size_t{def.columns} * def.rows;
    if (def.heights.size() != samples) {
        return Error{"heights", "must have " + std::to_string(samples) +
                                    " numbers, one for each column of each row, but has " +
                                    std::to_string(def.heights.size())};
    }
    for (std::size_t i = 0; i < samples; ++i) {
        if (!in_range({0, def.heights[i], 0})) return out_of_range(element("heights", i));
    }
    return physics::check_materials(def.materials, "cell_materials", def.cell_materials,
                                    std::size_t{def.columns - 1} * (def.rows - 1));
}

Aabb tile_bounds(const HeightFieldData& field, std::uint32_t left, std::uint32_t top) {
    const std::uint32_t right = std::min(left + HeightFieldData::tile_size, field.def.columns - 1);
    const std::uint32_t bottom = std::min(top + HeightFieldData::tile_size, field.def.rows - 1);
    Aabb box = empty_box;
    for (std::uint32_t row = top; row <= bottom; ++row) {
        for (std::uint32_t column = left; column <= right; ++column) {
            box = joined(box, field.point(column, row));
        }
    }
    return box;
}

}  // namespace

Triangle HeightFieldData::triangle(std::uint32_t index) const {
    return half_cell(index / 2 % def.columns, index / 2 / def.columns, index % 2);
}

std::optional<Vec3> HeightFieldData::beyond(std::uint32_t index, std::size_t edge) const {
    // Steps in column and row from the cell's first sample, for each half and each edge.
    using Step = std::array<int, 2>;
    static constexpr std::array<std::array<Step, 3>, 2> steps{
        {{{{-1, 1}, {1, 1}, {1, -1}}}, {{{2, 0}, {0, 0}, {0, 2}}}}};
    const Step step = steps[index % 2][edge];
    // A step off the low side wraps round, and so is off the high side.
    const std::uint32_t column = index / 2 % def.columns + static_cast<std::uint32_t>(step[0]);
    const std::uint32_t row = index / 2 / def.columns + static_cast<std::uint32_t>(step[1]);
    if (column >= def.columns || row >= def.rows) return std::nullopt;
    return point(column, row);
}

Result<HeightField> HeightField::create(HeightFieldDef def) {
    if (const Status status = check(def); !status) return status.error();
    const std::uint32_t columns = def.columns, rows = def.rows;
    auto field = std::make_shared<HeightFieldData>();
    field->def = std::move(def);
    field->middle_column = static_cast<float>(columns - 1) / 2;
    field->middle_row = static_cast<float>(rows - 1) / 2;

    std::vector<Aabb> boxes;
    std::vector<std::uint32_t> first_samples;
    for (std::uint32_t top = 0; top + 1 < rows; top += HeightFieldData::tile_size) {
        for (std::uint32_t left = 0; left + 1 < columns; left += HeightFieldData::tile_size) {
            boxes.push_back(tile_bounds(*field, left, top));
            first_samples.push_back(top * columns + left);
        }
    }
    field->tree = FixedTree::build(boxes, 1, field->tiles);
    for (std::uint32_t& tile : field->tiles) tile = first_samples[tile];

    HeightField result;
    result.data_ = std::move(field);
    return result;
}

const HeightFieldDef& HeightField::def() const {
    return data_->def;
}

}  // namespace fulcrum
