#include "scene/gltf/art.hpp"

#include <algorithm>
#include <functional>
#include <unordered_map>
#include <utility>

#include <fulcrum/json/writer.hpp>
#include <fulcrum/protocol/crypto/primitives.hpp>

#include "scene/input/limits.hpp"

namespace fulcrum::scene::gltf {
namespace {

/// They travel with their body, and take as much room as its extras may.
constexpr std::size_t max_parts = 8192;

/// One white pixel, which leaves a material its own colour.
constexpr std::string_view blank_image =
    "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2"
    "FAAAAABJRU5ErkJggg==";

/// Empty unless the bytes are an image, so that a model cannot publish some other file.
std::string_view image_type(std::string_view bytes) {
    const auto has = [&](std::size_t at, std::string_view mark) {
        return bytes.size() > at && bytes.substr(at).starts_with(mark);
    };
    if (has(0, "\x89PNG")) return "image/png";
    if (has(0, "\xff\xd8\xff")) return "image/jpeg";
    if (has(0, "RIFF") && has(8, "WEBP")) return "image/webp";
    if (has(4, "ftypavi")) return "image/avif";
    return has(1, "KTX 20") ? "image/ktx2" : "";
}

std::string data_uri(std::string_view type, std::string_view bytes) {
    return "data:" + std::string(type) + ";base64," + protocol::to_base64(as_bytes(bytes));
}

/// Writes the file again as one GLB, with the files that it names inside it. Every `extras` is left
/// out: a level's markers are for the rules, and anyone who has the address can fetch this.
class Packer {
public:
    explicit Packer(File& file) : file_(file) {}

    std::string pack() && {
        write_object(file_.root(), [&](Value member) {
            if (member.key() == "buffers") return write_files(member, &Packer::buffer_uri);
            if (member.key() == "images") return write_files(member, &Packer::image_uri);
            write(member);
        });
        std::string glb = "glTF";
        append_word(glb, 2);
        append_word(glb, 0);
        append_chunk(glb, "JSON", json_, ' ');
        if (const auto& chunk = file_.buffers().chunk()) append_chunk(glb, {"BIN\0", 4}, *chunk, 0);
        if (glb.size() > max_file_bytes)
            throw InputError(file_.origin(), "comes to over 1 GiB with the files that it names");
        std::string size;
        append_word(size, glb.size());
        return glb.replace(8, size.size(), size);
    }

private:
    static void append_word(std::string& out, std::size_t word) {
        for (int shift = 0; shift < 32; shift += 8) out += static_cast<char>(word >> shift & 0xff);
    }

    static void append_chunk(std::string& out, std::string_view type, std::string_view data,
                             char padding) {
        const std::size_t padded = (data.size() + 3) / 4 * 4;
        append_word(out, padded);
        out.append(type).append(data).append(padded - data.size(), padding);
    }

    void write_object(Value object, const std::function<void(Value)>& write_member) {
        json_ += '{';
        for (const Value member : object.members()) {
            if (member.key() == "extras") continue;
            if (json_.back() != '{') json_ += ',';
            append_json(json_, member.key());
            json_ += ':';
            write_member(member);
        }
        json_ += '}';
    }

    void write_list(Value list, const std::function<void(Value)>& write_item) {
        json_ += '[';
        for (const Value item : list.items()) {
            if (json_.back() != '[') json_ += ',';
            write_item(item);
        }
        json_ += ']';
    }

    void write(Value value, int depth = 0) {
        if (depth > 64) value.refuse("is nested too deeply");
        const auto write_child = [this, depth](Value child) { write(child, depth + 1); };
        if (value.kind() == Kind::object) return write_object(value, write_child);
        if (value.kind() == Kind::list) return write_list(value, write_child);
        json_ += value.dump();
    }

    void write_files(Value list, std::string (Packer::*uri_of)(Value, std::size_t)) {
        std::size_t index = 0;
        write_list(list, [&](Value entry) {
            write_object(entry, [&](Value member) {
                if (member.key() != "uri" || member.text().starts_with("data:"))
                    return write(member);
                json_.append(1, '"').append((this->*uri_of)(entry, index)).append(1, '"');
            });
            ++index;
        });
    }

    std::string buffer_uri(Value buffer, std::size_t index) {
        const std::string_view bytes = file_.buffers().bytes(buffer, index);
        const std::size_t size =
            member_or(buffer, "byteLength", UINT32_MAX, whole<std::uint32_t>());
        return data_uri("application/octet-stream", bytes.substr(0, size));
    }

    std::string image_uri(Value image, std::size_t /*index*/) {
        const Value uri = image.at("uri");
        const Result<std::string> bytes = file_.buffers().read_beside(uri.text());
        const std::string_view type = bytes ? image_type(bytes.value()) : "";
        if (!type.empty()) return data_uri(type, bytes.value());
        file_.warn("its image " + uri.dump() + " is drawn white, since it " +
                   (bytes ? "is not a PNG, JPEG, WebP, AVIF or KTX2 file" : "cannot be read"));
        return std::string(blank_image);
    }

    File& file_;
    std::string json_;
};

std::string url_of(std::string_view bytes) {
    constexpr std::string_view digits = "0123456789abcdef";
    const protocol::Key digest = protocol::sha256({as_bytes(bytes)});
    std::string url = "assets/";
    for (const std::uint8_t byte : std::span(digest).first(16))
        url.append(1, digits[byte / 16]).append(1, digits[byte % 16]);
    return url + ".glb";
}

std::optional<Model> known_model(const std::string& name, const Import& import) {
    const auto known = std::ranges::find(import.assets, name, &Asset::file);
    if (known == import.assets.end()) return std::nullopt;
    return Model{.file = name, .url = known->url};
}

/// The body that carries what belongs to none: the largest that stays still, and so the ground.
std::size_t scenery_carrier(const std::vector<BodySource>& sources, const Assembly& assembly) {
    const auto rank = [&](const BodySource& source) {
        const BodyDef& def = assembly.bodies[source.body].def;
        const Aabb bounds = shape_bounds(def.shape);
        return std::tuple(def.type == BodyType::static_, !def.sensor,
                          length_squared(widen(bounds.max) - widen(bounds.min)));
    };
    return static_cast<std::size_t>(std::ranges::max_element(sources, {}, rank) - sources.begin());
}

struct Shares {
    /// For each source, the meshes of its node and of all below that are no other body's.
    std::vector<std::vector<ModelPart>> parts;
    std::optional<std::uint32_t> carrier;  ///< The body that has the scenery too, if there is any.
};

Shares share_out(File& file, const std::vector<BodySource>& sources, const Assembly& assembly) {
    const auto is_sensor = [&](std::size_t i) {
        return assembly.bodies[sources[i].body].def.sensor;
    };
    std::unordered_map<const Node*, std::vector<std::size_t>> owners;
    for (std::size_t i = 0; i < sources.size(); ++i) {
        std::vector<std::size_t>& known = owners[sources[i].node];
        // A node that is both a solid and a trigger is drawn once.
        if (known.empty() || is_sensor(known.front()) == is_sensor(i)) known.push_back(i);
    }
    Shares shares;
    auto& parts = shares.parts;
    parts.resize(sources.size());
    const std::size_t carrier = scenery_carrier(sources, assembly);
    std::unordered_map<const Node*, std::size_t> inherited;
    for (const Node* node : file.scene_nodes()) {
        const auto index = static_cast<std::uint32_t>(node->index);
        const bool has_mesh = find(node->json, {"mesh"}).has_value();
        if (const auto own = owners.find(node); own != owners.end()) {
            inherited[node] = own->second.front();
            for (const std::size_t i : own->second) {
                if (has_mesh) parts[i].push_back({index, sources[i].instance});
            }
        } else if (const auto above = inherited.find(node->parent); above != inherited.end()) {
            const std::size_t owner = above->second;
            inherited[node] = owner;
            if (has_mesh) parts[owner].push_back({index});
        } else if (has_mesh) {
            parts[carrier].push_back({index});
            shares.carrier = sources[carrier].body;
        }
    }
    return shares;
}

}  // namespace

std::string asset_name(const std::filesystem::path& path, const Import& import) {
    const std::filesystem::path folder = (import.folder / ".").lexically_normal();
    return path.lexically_normal().lexically_proximate(folder).generic_string();
}

Model add_asset(File& file) {
    const std::string name = asset_name(file.origin(), file.import());
    if (std::optional<Model> known = known_model(name, file.import())) return *std::move(known);
    auto bytes = std::make_shared<const std::string>(Packer(file).pack());
    const std::string url = url_of(*bytes);
    file.import().assets.push_back({name, url, std::move(bytes)});
    return {.file = name, .url = url};
}

Model add_asset(const std::filesystem::path& path, Import& import) {
    if (std::optional<Model> known = known_model(asset_name(path, import), import))
        return *std::move(known);
    File file(path, {}, import);
    return add_asset(file);
}

void share_meshes(File& file, const Placement& placement, const std::vector<BodySource>& sources,
                  Assembly& assembly) {
    if (!placement.drawn || sources.empty()) return;
    Shares shares;
    const Result<Model> whole_file = as_result([&] {
        if (items(find(file.root(), {"materials"})).empty()) return Model{};
        shares = share_out(file, sources, assembly);
        for (const std::vector<ModelPart>& parts : shares.parts) {
            if (parts.size() <= max_parts) continue;
            throw InputError("", "over " + std::to_string(max_parts) +
                                     " meshes belong to one body or to none; join some of them");
        }
        return add_asset(file);
    });
    if (!whole_file) return file.warn("it is drawn as its shapes: " + whole_file.error().message());
    if (whole_file->url.empty()) return;

    if (shares.carrier) assembly.bodies[*shares.carrier].always_relevant = true;
    for (std::size_t i = 0; i < sources.size(); ++i) {
        SceneBody& body = assembly.bodies[sources[i].body];
        const Pose frame{body.def.position, body.def.rotation};
        const Pose within = rigid_part(relative_to(frame, affine_of(placement.pose)));
        body.model = std::make_shared<const Model>(Model{.file = whole_file->file,
                                                         .position = within.position,
                                                         .rotation = within.rotation,
                                                         .scale = placement.scale,
                                                         .parts = std::move(shares.parts[i]),
                                                         .url = whole_file->url});
    }
}

}  // namespace fulcrum::scene::gltf
