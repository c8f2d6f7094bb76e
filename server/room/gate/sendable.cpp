#include "room/gate/sendable.hpp"

#include <algorithm>

#include <fulcrum/base/visit.hpp>
#include <fulcrum/wire/limits.hpp>
#include <fulcrum/wire/shapes.hpp>

namespace fulcrum::room {
namespace {

Error too_large(const char* field, std::size_t size, std::size_t limit) {
    return {field, "takes " + std::to_string(size) + " bytes, and clients can be sent at most " +
                       std::to_string(limit)};
}

Status check_text(const char* field, const std::string& text) {
    if (text.size() <= wire::max_text_size) return {};
    return too_large(field, text.size(), wire::max_text_size);
}

/// No less than it takes on the wire, and found without encoding it.
std::size_t size_bound(const Shape& shape) {
    constexpr std::size_t tables = 256, number = 4;
    std::size_t bytes = tables;
    visit_cases(
        shape, Ignore<Sphere, Box, Capsule, Cylinder, Plane>{},
        [&](const Hull& hull) {
            bytes += 3 * number * hull.def().vertices.size();
            for (const auto& face : hull.def().faces) bytes += number * (1 + face.size());
        },
        [&](const Mesh& mesh) {
            bytes += 3 * number * (mesh.def().vertices.size() + mesh.def().triangles.size());
            bytes += tables * mesh.def().materials.size() + mesh.def().triangle_materials.size();
        },
        [&](const HeightField& field) {
            bytes += number * field.def().heights.size();
            bytes += tables * field.def().materials.size() + field.def().cell_materials.size();
        },
        [&](const Compound& compound) {
            for (const Collider& child : compound.children())
                bytes += size_bound(child.shape) + child.name.size() + child.material_name.size();
        });
    return bytes;
}

Status check_body(const SceneBody& body) {
    if (Status fits = check_text("name", body.name); !fits) return fits;
    if (Status fits = check_text("extras", body.extras); !fits) return fits;
    return check_sendable(body.def.shape);
}

bool is_in_templates(const Scene& scene, std::string SceneBody::* member, const std::string& text) {
    const auto has_it = [&](const SceneBody& body) { return body.*member == text; };
    return (scene.player && has_it(scene.player->body)) ||
           std::ranges::any_of(scene.prefabs, [&](const auto& prefab) {
               return std::ranges::any_of(prefab.second.bodies, has_it);
           });
}

Status check_body_of(const Scene& scene, const SceneBody& body, const std::string& place) {
    const Status fits = check_body(body);
    if (fits) return {};
    const std::string line = body.line == 0 ? "" : ':' + std::to_string(body.line);
    return Error{scene.origin + line + ": " + place + '.' + fits.error().field, fits.error().cause};
}

Status check_bodies_of(const Scene& scene, const Assembly& assembly, const std::string& place) {
    for (std::size_t i = 0; i < assembly.bodies.size(); ++i) {
        if (check_body(assembly.bodies[i])) continue;
        return check_body_of(scene, assembly.bodies[i],
                             place + "bodies[" + std::to_string(i) + ']');
    }
    return {};
}

}  // namespace

Status check_sendable(const Shape& shape) {
    // The bound is loose only by its tables, so just one that is near the limit needs encoding.
    constexpr std::size_t most_slack = std::size_t{16} << 20;
    std::size_t size = size_bound(shape);
    if (size > wire::max_shape_size && size <= wire::max_shape_size + most_slack) {
        size = wire::encode_shape(shape).bytes.size();
    }
    if (size <= wire::max_shape_size) return {};
    return too_large("shape", size, wire::max_shape_size);
}

Status check_spawn(const SceneBody& body, const Scene& scene) {
    for (const auto& [field, text] :
         {std::pair("name", &SceneBody::name), {"extras", &SceneBody::extras}}) {
        const Status fits = check_text(field, body.*text);
        if (!fits && !is_in_templates(scene, text, body.*text)) return fits;
    }
    if (body.model && body.model->url.empty()) {
        if (const auto asset = find_asset(scene, body.model->file); !asset) return asset.error();
    }
    return check_sendable(body.def.shape);
}

Status check_sendable(const Scene& scene) {
    if (const Status fits = check_text("extras", scene.extras); !fits) {
        return Error{scene.origin + ": extras", fits.error().cause};
    }
    for (const auto& [name, prefab] : scene.prefabs) {
        if (Status fits = check_bodies_of(scene, prefab, "prefabs." + name + '.'); !fits)
            return fits;
    }
    if (Status fits = check_bodies_of(scene, scene.contents, ""); !fits) return fits;
    return scene.player ? check_body_of(scene, scene.player->body, "player.body") : Status{};
}

}  // namespace fulcrum::room
