// A glTF 2.0 or GLB file: its JSON, its tree of nodes, and its binary data. Nothing that is wrong
// or missing in how a level looks can stop it from loading.
#pragma once

#include <map>
#include <set>

#include <fulcrum/base/input_error.hpp>

#include "scene/geometry/affine.hpp"
#include "scene/gltf/compression.hpp"
#include "scene/input/import.hpp"
#include "scene/input/json.hpp"

namespace fulcrum::scene::gltf {

struct Node {
    Value json;
    std::size_t index = 0;
    const Node* parent = nullptr;
    std::vector<const Node*> children;
    Affine local;  ///< To its parent's frame.
    Affine world;

    [[nodiscard]] std::string name() const;
    /// For messages: its name, or failing that its index.
    [[nodiscard]] std::string label() const;
    /// This node and all below it, each before its children.
    [[nodiscard]] std::vector<const Node*> subtree() const;
};

/// The member that the keys lead to, one inside the other.
std::optional<Value> find(std::optional<Value> object,
                          std::initializer_list<std::string_view> keys);
/// None if there is no list.
std::vector<Value> items(std::optional<Value> list);
/// The object's member through `reader`, or `fallback`.
template <class T, class Reader>
T member_or(std::optional<Value> object, std::string_view key, T fallback, const Reader& reader) {
    const std::optional<Value> member = find(object, {key});
    return member ? reader(*member) : fallback;
}

inline std::string extras_of(std::optional<Value> object) {
    return member_or(object, "extras", std::string(), as_json);
}

/// The bytes of each buffer, loaded when they are first asked for.
class Buffers {
public:
    Buffers(std::filesystem::path folder, const Import& import)
        : folder_(std::move(folder)), import_(import) {}

    /// Gives the JSON of a file, and keeps the binary chunk if it is a GLB.
    std::string unpack(std::string file, const std::string& origin);
    std::string_view bytes(Value buffer, std::size_t index);
    [[nodiscard]] const std::optional<std::string>& chunk() const { return chunk_; }
    /// The file that a relative URI names.
    [[nodiscard]] Result<std::string> read_beside(std::string_view uri) const;

private:
    std::filesystem::path folder_;
    const Import& import_;
    std::optional<std::string> chunk_;  ///< A GLB's own binary data.
    std::map<std::size_t, std::string> loaded_;
};

class File {
public:
    /// `placement` is the parent of the file's root nodes.
    File(const std::filesystem::path& path, const Affine& placement, Import& import);
    File(const File&) = delete;
    File& operator=(const File&) = delete;

    [[nodiscard]] Value root() const { return {document_, 0}; }
    [[nodiscard]] const std::string& origin() const { return document_.origin; }
    [[nodiscard]] Import& import() const { return import_; }
    [[nodiscard]] Buffers& buffers() { return buffers_; }
    /// The default scene's object, if the file has scenes.
    [[nodiscard]] std::optional<Value> scene() const { return scene_; }
    /// The nodes of that scene, each before its children.
    [[nodiscard]] const std::vector<const Node*>& scene_nodes() const { return scene_nodes_; }

    [[nodiscard]] const Node& node(Value index) const;
    /// The entry that `index` names in the list that `keys` lead to from the root.
    Value entry(Value index, std::initializer_list<std::string_view> keys);
    /// The bytes of the buffer view that `index` names, unpacked.
    std::string_view view_bytes(Value index);
    /// What a primitive's Draco extension holds.
    const DracoMesh& draco_mesh(Value extension);

    /// Says each thing once.
    void warn(const std::string& warning);
    void warn(const Node& node, const std::string& warning) { warn(node.label() + ": " + warning); }

private:
    void check_extensions();
    void link_nodes(const Affine& placement);
    void choose_scene();
    /// Of a buffer view, or of its meshopt extension, which has the same keys.
    std::string_view stored_bytes(Value view);

    Import& import_;
    Buffers buffers_;
    Document document_;
    std::vector<Node> nodes_;
    std::optional<Value> scene_;
    std::vector<const Node*> scene_nodes_;
    std::map<std::vector<std::string_view>, std::vector<Value>> lists_;
    std::set<std::string> warned_;
    std::map<std::uint32_t, std::string> unpacked_views_;
    std::size_t unpacked_size_ = 0;
    std::map<std::array<std::uint64_t, 2>, DracoMesh> draco_meshes_;
};

/// Whether an extension is read, or is known to have no bearing on collision.
bool is_accounted_for(std::string_view extension);

/// Runs `work`, and adds the node's name to its refusal.
template <class Work>
auto for_node(const Node& node, const Work& work) {
    try {
        return work();
    } catch (const InputError& refusal) {
        const Error error = refusal.error();
        throw InputError(error.field + " (" + node.label() + ')', error.cause);
    }
}

}  // namespace fulcrum::scene::gltf
