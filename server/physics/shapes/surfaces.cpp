#include "physics/shapes/surfaces.hpp"

#include "physics/shapes/limits.hpp"

namespace fulcrum::physics {

Status check_name(const char* field, const std::string& name) {
    if (name.size() <= max_surface_name) return {};
    return Error{field, "can have at most " + std::to_string(max_surface_name) + " bytes"};
}

Status check_material(const std::optional<Material>& material) {
    if (!material) return {};
    if (!std::isfinite(material->friction) || material->friction < 0) {
        return Error{"friction", "must be finite and not negative"};
    }
    if (!(material->restitution >= 0 && material->restitution <= 1)) {
        return Error{"restitution", "must be between 0 and 1"};
    }
    return {};
}

Status check_materials(std::span<const SurfaceMaterial> materials, const char* field,
                       std::span<const std::uint8_t> uses, std::size_t count) {
    if (materials.empty() && uses.empty()) return {};
    if (materials.size() > max_materials)
        return Error{"materials", "can be at most " + std::to_string(max_materials)};
    for (std::size_t i = 0; i < materials.size(); ++i) {
        Status status = check_material(materials[i].material);
        if (status) status = check_name("name", materials[i].name);
        if (!status)
            return Error{element("materials", i) + "." + status.error().field,
                         status.error().cause};
    }
    if (uses.size() != count) {
        return Error{field, "must have " + std::to_string(count) + " numbers, but has " +
                                std::to_string(uses.size())};
    }
    for (std::size_t i = 0; i < uses.size(); ++i) {
        if (uses[i] >= materials.size())
            return Error{element(field, i), "there is no material " + std::to_string(uses[i])};
    }
    return {};
}

}  // namespace fulcrum::physics
