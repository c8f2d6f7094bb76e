#include "scene/gltf/file.hpp"

#include <algorithm>
#include <array>

#include <fulcrum/base/text.hpp>

#include "scene/input/limits.hpp"

namespace fulcrum::scene::gltf {
namespace {

using namespace std::string_view_literals;

constexpr std::array read_extensions{
    "KHR_physics_rigid_bodies"sv,   "KHR_implicit_shapes"sv,     "OMI_physics_body"sv,
    "OMI_physics_shape"sv,          "OMI_physics_joint"sv,       "OMI_seat"sv,
    "OMI_vehicle_body"sv,           "OMI_vehicle_wheel"sv,       "KHR_mesh_quantization"sv,
    "KHR_draco_mesh_compression"sv, "EXT_meshopt_compression"sv, "KHR_meshopt_compression"sv,
    "EXT_mesh_gpu_instancing"sv,    "OMI_vehicle_thruster"sv,    "OMI_vehicle_hover_thruster"sv};
/// An extension with one of these in its name is about looks, sound or bookkeeping.
constexpr std::array harmless_words{"material"sv,    "texture"sv,    "light"sv,       "audio"sv,
                                    "environment"sv, "technique"sv,  "xmp"sv,         "animation"sv,
                                    "_lod"sv,        "visibility"sv, "single_root"sv, "_unlit"sv,
                                    "camera"sv};

Affine local_transform(Value node) {
    if (const std::optional<Value> matrix = node.find("matrix")) {
        std::array<double, 16> m{};
        read_numbers(*matrix, m);
        return {{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}},
                {m[12], m[13], m[14]}};
    }
    return affine_of({member_or(node, "translation", DVec3{}, as_point),
                      member_or(node, "rotation", Quat{}, as_rotation)},
                     member_or(node, "scale", DVec3{1, 1, 1}, as_point));
}

std::size_t index_into(Value index, std::size_t size, std::string_view list) {
    const auto position = static_cast<std::size_t>(integer_within(index, 0, INT32_MAX));
    if (position < size) return position;
    index.refuse("is " + index.dump() + ", but " + in_quotes(list) + " has " +
                 std::to_string(size) + " entries");
}

}  // namespace

std::string Node::name() const {
    return member_or(json, "name", std::string(), as_text);
}

std::string Node::label() const {
    return "node " + (name().empty() ? std::to_string(index) : in_quotes(name()));
}

std::vector<const Node*> Node::subtree() const {
    std::vector<const Node*> found, waiting{this};
    while (!waiting.empty()) {
        const Node* node = found.emplace_back(waiting.back());
        waiting.pop_back();
        waiting.insert(waiting.end(), node->children.rbegin(), node->children.rend());
    }
    return found;
}

std::optional<Value> find(std::optional<Value> object,
                          std::initializer_list<std::string_view> keys) {
    for (const std::string_view key : keys) {
        if (object) object = object->find(key);
        if (object && object->kind() == Kind::null) object.reset();
    }
    return object;
}

std::vector<Value> items(std::optional<Value> list) {
    return list ? list_of([](Value item) { return item; })(*list) : std::vector<Value>{};
}

bool is_accounted_for(std::string_view extension) {
    const auto in_name = [&](std::string_view word) {
        return extension.find(word) != std::string_view::npos;
    };
    return std::ranges::count(read_extensions, extension) > 0 ||
           std::ranges::any_of(harmless_words, in_name);
}

File::File(const std::filesystem::path& path, const Affine& placement, Import& import)
    : import_(import),
      buffers_(path.parent_path(), import),
      document_(parse_json(buffers_.unpack(import.read(path), path.string()), path.string())) {
    const Value version = root().at("asset").at("version");
    if (!version.text().starts_with("2.")) version.refuse("only glTF 2 can be read");
    if (const auto least = find(root(), {"asset", "minVersion"}); least && least->text() != "2.0") {
        least->refuse("the file needs a later reader than this one, of glTF 2.0");
    }
    check_extensions();
    link_nodes(placement);
    choose_scene();
}

const Node& File::node(Value index) const {
    return nodes_[index_into(index, nodes_.size(), "nodes")];
}

Value File::entry(Value index, std::initializer_list<std::string_view> keys) {
    const auto [list, added] = lists_.try_emplace(keys);
    if (added) list->second = items(find(root(), keys));
    return list->second[index_into(index, list->second.size(), list->first.back())];
}

std::string_view File::view_bytes(Value index) {
    const Value view = entry(index, {"bufferViews"});
    std::optional<Value> meshopt = find(view, {"extensions", "KHR_meshopt_compression"});
    if (!meshopt) meshopt = find(view, {"extensions", "EXT_meshopt_compression"});
    if (!meshopt) return stored_bytes(view);

    const auto [known, added] = unpacked_views_.try_emplace(whole<std::uint32_t>()(index));
    if (!added) return known->second;
    Result<std::string> bytes = as_result([&] {
        unpacked_size_ += meshopt_size(*meshopt);
        if (unpacked_size_ > max_file_bytes) meshopt->refuse("the file unpacks to over 1 GiB");
        return decode_meshopt(*meshopt, stored_bytes(*meshopt));
    });
    // A file may come with the same data uncompressed.
    if (!bytes && find(entry(view.at("buffer"), {"buffers"}), {"uri"})) {
        unpacked_views_.erase(known);
        return stored_bytes(view);
    }
    return known->second = or_refuse(std::move(bytes));
}

const DracoMesh& File::draco_mesh(Value extension) {
    const auto [known, added] = draco_meshes_.try_emplace(extension.digest());
    if (added) known->second = decode_draco(extension, view_bytes(extension.at("bufferView")));
    return known->second;
}

std::string_view File::stored_bytes(Value view) {
    const Value buffer = entry(view.at("buffer"), {"buffers"});
    const auto as_length = whole<std::uint32_t>();
    const std::string_view bytes = buffers_.bytes(buffer, as_length(view.at("buffer")));
    const std::size_t offset = member_or(view, "byteOffset", 0U, as_length);
    const std::size_t size = as_length(view.at("byteLength"));
    if (offset + size > bytes.size()) {
        view.refuse("ends at byte " + std::to_string(offset + size) + ", but its buffer has " +
                    std::to_string(bytes.size()));
    }
    return bytes.substr(offset, size);
}

void File::warn(const std::string& warning) {
    if (warned_.insert(warning).second) import_.warnings.push_back(origin() + ": " + warning);
}

void File::check_extensions() {
    for (const Value required : items(find(root(), {"extensionsRequired"}))) {
        if (is_accounted_for(required.text()) || required.text() == "OMI_physics_gravity") continue;
        required.refuse("the file requires " + in_quotes(required.text()) +
                        ", which Fulcrum cannot read");
    }
}

void File::link_nodes(const Affine& placement) {
    for (const Value json : items(find(root(), {"nodes"}))) {
        Node& added = nodes_.emplace_back(Node{.json = json, .index = nodes_.size()});
        added.local = for_node(added, [&] { return local_transform(json); });
    }
    for (Node& parent : nodes_) {
        for (const Value index : items(find(parent.json, {"children"}))) {
            Node& child = nodes_[node(index).index];
            if (child.parent != nullptr) {
                index.refuse(child.label() + " is already a child of " + child.parent->label());
            }
            child.parent = &parent;
            parent.children.push_back(&child);
        }
    }
    // With one parent each, the nodes that no root leads to are those on or below a cycle.
    std::vector<bool> reached(nodes_.size());
    for (const Node& top : nodes_) {
        if (top.parent != nullptr) continue;
        for (const Node* below : top.subtree()) {
            nodes_[below->index].world =
                (below->parent != nullptr ? below->parent->world : placement) * below->local;
            reached[below->index] = true;
        }
    }
    for (const Node& each : nodes_) {
        if (!reached[each.index])
            each.json.refuse(each.label() + " descends from a cycle of nodes");
        if (!is_within_reach(each.world))
            each.json.refuse(each.label() + " is scaled or moved too far");
    }
}

void File::choose_scene() {
    const std::vector<Value> scenes = items(find(root(), {"scenes"}));
    std::vector<const Node*> tops;
    if (scenes.empty()) {
        for (const Node& each : nodes_) {
            if (each.parent == nullptr) tops.push_back(&each);
        }
    } else {
        const std::optional<Value> chosen = find(root(), {"scene"});
        scene_ = chosen ? entry(*chosen, {"scenes"}) : scenes.front();
        // A model's scene of that name is for clients alone.
        const auto solid = std::ranges::count_if(scenes, [](Value each) {
            return member_or(each, "name", std::string(), as_text) != "first_person";
        });
        if (solid > 1) warn("it has several scenes, and only the default one is read");
        for (const Value index : items(find(scene_, {"nodes"}))) tops.push_back(&node(index));
    }
    // Some exporters list a node in the scene as well as under its parent.
    std::vector<bool> listed(nodes_.size());
    for (const Node* top : tops) {
        if (listed[top->index]) continue;
        for (const Node* below : top->subtree()) {
            if (!listed[below->index]) scene_nodes_.push_back(below);
            listed[below->index] = true;
        }
    }
}

}  // namespace fulcrum::scene::gltf
