#include <utility>

#include <fulcrum/base/input_error.hpp>

#include "scene/format/format.hpp"
#include "scene/input/files.hpp"
#include "scene/input/limits.hpp"

namespace fulcrum::scene {
namespace {

/// A file's name, or an object that also places it.
void read_level(Value value, Assembly& assembly, Context& context) {
    Value file = value;
    Placement placement;
    std::optional<Value> materials;
    if (value.kind() != Kind::text) {
        Fields fields(value);
        file = fields.require("file");
        fields.read("position", placement.pose.position, as_point);
        fields.read("rotation", placement.pose.rotation, as_rotation);
        fields.read("scale", placement.scale, as_scale);
        fields.read("prefix", placement.prefix, as_text);
        fields.read("drawn", placement.drawn, as_bool);
        materials = fields.find("materials");
        fields.finish();
    }
    const std::filesystem::path path = context.resolve(file);
    const std::size_t bodies_before = assembly.bodies.size();
    const std::size_t joints_before = assembly.joints.size();
    with_materials(materials, {}, context.import, [&] {
        try {
            if (add_level(path, placement, assembly, context.import).gravity) {
                context.import.warnings.push_back(path.string() +
                                                  ": its gravity is left out; the scene's holds");
            }
        } catch (const InputError& refusal) {
            file.refuse(refusal.error().message());
        }
    });
    for (SceneBody& body : std::span(assembly.bodies).subspan(bodies_before)) {
        context.count_bodies(file, 1, body.name.size() + body.extras.size());
        body.line = file.line();
    }
    for (SceneJoint& joint : std::span(assembly.joints).subspan(joints_before)) {
        joint.line = file.line();
    }
}

/// What an assembly has besides its own bodies.
struct Parts {
    std::optional<Value> levels, instances, joints, markers;
};

Parts find_parts(Fields& fields) {
    return {fields.find("levels"), fields.find("instances"), fields.find("joints"),
            fields.find("markers")};
}

Marker read_marker(Value value) {
    Fields fields(value);
    Marker marker{.name = as_text(fields.require("name"))};
    fields.read("position", marker.pose.position, as_point);
    fields.read("rotation", marker.pose.rotation, as_rotation);
    fields.read("extras", marker.extras, json::as_json);
    fields.finish();
    return marker;
}

void read_levels(const Parts& parts, Assembly& assembly, Context& context) {
    if (!parts.levels) return;
    for (const Value level : parts.levels->items()) read_level(level, assembly, context);
}

/// The joints come last, since they may name the bodies of levels and instances.
void read_instances_and_joints(const Parts& parts, const Scene& scene, Assembly& assembly,
                               Context& context) {
    if (parts.instances) add_instances(*parts.instances, scene, assembly, context);
    if (parts.markers) {
        for (const Value one : parts.markers->items()) assembly.markers.push_back(read_marker(one));
    }
    read_joints(parts.joints, assembly, context.origin);
}

/// One body, or bodies and joints as at the top level.
Assembly read_prefab(Value value, const Scene& scene, Context& context) {
    bool is_group = false;
    for (const Value member : value.members()) {
        is_group = is_group || member.key() == "bodies" || member.key() == "levels" ||
                   member.key() == "instances";
    }
    if (!is_group) return {.bodies = {read_body(value, context)}};

    Fields fields(value);
    (void)fields.find("$schema");
    Assembly prefab;
    if (const std::optional<Value> bodies = fields.find("bodies")) {
        for (const Value body : bodies->items()) add_bodies(body, prefab.bodies, context);
    }
    const Parts parts = find_parts(fields);
    read_levels(parts, prefab, context);
    read_instances_and_joints(parts, scene, prefab, context);
    fields.finish();
    if (prefab.bodies.empty()) value.refuse("needs at least one body");
    return prefab;
}

/// A level, or a JSON file that holds a prefab. The files that it names are relative to it.
Assembly read_prefab_file(Value name, const Scene& scene, Context& context) {
    const std::filesystem::path path = context.resolve(name);
    Assembly prefab;
    if (is_level(path)) {
        read_level(name, prefab, context);
        if (prefab.bodies.empty()) name.refuse("needs at least one body");
        return prefab;
    }
    Result<std::string> text = context.import.files(path);
    if (!text) name.refuse(text.error().message());
    const Document document = parse_json(std::move(text).value(), path.string());
    std::string origin = std::exchange(context.origin, path.string());
    std::filesystem::path folder = std::exchange(context.folder, path.parent_path());
    prefab = read_prefab(Value(document, 0), scene, context);
    context.origin = std::move(origin);
    context.folder = std::move(folder);
    // Later messages give a line of the scene's own file.
    for (SceneBody& body : prefab.bodies) body.line = name.line();
    for (SceneJoint& joint : prefab.joints) joint.line = name.line();
    return prefab;
}

}  // namespace

std::filesystem::path Context::resolve(Value name) const {
    if (name.text().empty()) name.refuse("must name a file");
    return beside(folder, name.text());
}

void Context::count_bodies(Value value, std::size_t count, std::size_t text_bytes_each) {
    body_count += count;
    if (body_count > max_bodies) {
        value.refuse("a scene may have at most " + std::to_string(max_bodies) + " bodies");
    }
    count_bytes(value, count * text_bytes_each);
}

void Context::count_bytes(Value value, std::size_t bytes) {
    text_bytes += bytes;
    if (text_bytes > max_file_bytes)
        value.refuse("the bodies' names and extras come to over 1 GiB");
}

Scene read_scene(std::string json, const std::filesystem::path& path, const FileReader& files) {
    Scene scene{.origin = path.string()};
    Context context{.origin = scene.origin, .folder = path.parent_path(), .import = {files}};
    context.import.folder = context.folder;

    // Bodies are most of a large file, so each is read as it passes. A fault in one waits its turn:
    // bad syntax or a newer format, wherever it shows, is the likelier cause.
    std::optional<Error> bad_body;
    const auto on_body = [&](Value value) {
        if (bad_body) return;
        try {
            add_bodies(value, scene.contents.bodies, context);
        } catch (const InputError& refusal) {
            bad_body = refusal.error();
        }
    };
    const Document document = parse_json(std::move(json), scene.origin, {"bodies", on_body});

    Fields fields(Value(document, 0));
    if (const auto format = fields.find("format"); format && format->number() != 1) {
        format->refuse("this version of Fulcrum reads format 1, not " + format->dump());
    }
    if (const auto bodies = fields.find("bodies"); bodies && bodies->kind() != Kind::list) {
        bodies->refuse_kind("a list in [ ]");
    }
    if (bad_body) throw InputError(*bad_body);

    // Ask for every key before reading the joints, so that a misspelt "bodies" is named as such.
    const std::optional<Value> prefabs = fields.find("prefabs");
    const std::optional<Value> player = fields.find("player");
    const Parts parts = find_parts(fields);
    if (const auto assets = fields.find("assets")) {
        for (const Value name : assets->items()) (void)read_asset(name, context);
    }
    std::string schema;
    fields.read("$schema", schema, as_text);
    read_settings(fields, scene, context);
    fields.finish();

    read_levels(parts, scene.contents, context);
    if (player) scene.player = read_player(*player, scene.contents, context);
    if (prefabs) {
        for (const Value prefab : prefabs->members()) {
            const auto read = prefab.kind() == Kind::text ? read_prefab_file : read_prefab;
            scene.prefabs.emplace(prefab.key(), read(prefab, scene, context));
        }
    }
    read_instances_and_joints(parts, scene, scene.contents, context);
    std::move(context.import).report_to(scene);
    return scene;
}

}  // namespace fulcrum::scene
