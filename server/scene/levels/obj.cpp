#include "scene/levels/obj.hpp"

#include <algorithm>
#include <charconv>
#include <set>

#include <fulcrum/base/input_error.hpp>
#include <fulcrum/base/text.hpp>

#include "scene/geometry/materials.hpp"
#include "scene/geometry/triangles.hpp"
#include "scene/input/limits.hpp"

namespace fulcrum::scene {
namespace {

/// Statements that say how a surface looks or is grouped.
constexpr std::array<std::string_view, 13> only_looks{
    "vt",     "vn",  "vp",    "s",        "mg",       "mtllib",    "maplib",
    "usemap", "lod", "bevel", "c_interp", "d_interp", "shadow_obj"};

/// Reads all of `word`, or fails.
template <class Number>
bool parse(std::string_view word, Number& number) {
    if (word.starts_with('+')) word.remove_prefix(1);
    const char* end = word.data() + word.size();
    const auto [stop, error] = std::from_chars(word.data(), end, number);
    return error == std::errc{} && stop == end;
}

class ObjReader {
public:
    ObjReader(std::string_view text, std::string origin, Import& import)
        : rest_(text), origin_(std::move(origin)), import_(import) {}

    MeshDef read() && {
        while (next_statement()) {
            const std::string_view keyword = words_[0];
            if (keyword == "v") {
                read_vertex();
            } else if (keyword == "f") {
                read_face();
            } else if (keyword == "usemtl") {
                use_material();
            } else if (keyword == "o" || keyword == "g") {
                if (words_.size() > 1) object_ = words_[1];
            } else if (std::ranges::count(only_looks, keyword) == 0) {
                warn_once(in_quotes(keyword) + " statements are left out; only faces collide");
            }
        }
        if (material_) paint_rest(mesh_, *material_);
        import_.count_triangles(mesh_.triangles.size(), origin_);
        return std::move(mesh_);
    }

private:
    /// Splits the next statement into words. A backslash continues it on the next line.
    bool next_statement() {
        constexpr std::string_view blanks = " \t";
        words_.clear();
        while (!rest_.empty()) {
            const std::size_t end = std::min(rest_.find('\n'), rest_.size());
            std::string_view line = rest_.substr(0, end);
            rest_.remove_prefix(std::min(end + 1, rest_.size()));
            ++line_;
            line = line.substr(0, line.find('#'));
            line = line.substr(0, line.find_last_not_of(blanks) + 1);
            const bool continued = line.ends_with('\\');
            if (continued) line.remove_suffix(1);
            for (std::size_t at = 0; (at = line.find_first_not_of(blanks, at)) < line.size();) {
                words_.push_back(line.substr(at, line.find_first_of(blanks, at) - at));
                at += words_.back().size();
            }
            if (!continued && !words_.empty()) break;
        }
        return !words_.empty();
    }

    /// A name may have spaces in it.
    void use_material() {
        paint_rest(mesh_, material_.value_or(SurfaceMaterial{}));
        std::string name;
        for (const std::string_view word : std::span(words_).subspan(1))
            name.append(name.empty() ? "" : " ").append(word);
        material_ = import_.material_for({surface_name(name)});
    }

    void read_vertex() {
        if (words_.size() < 4) refuse("a vertex needs 3 numbers");
        Vec3 vertex;
        for (int axis = 0; axis < 3; ++axis) {
            const std::string_view word = words_[static_cast<std::size_t>(axis) + 1];
            double number = 0;
            if (!parse(word, number) || !(std::abs(number) < 1e18)) {
                const bool comma = word.find(',') != std::string_view::npos;
                refuse(in_quotes(word) + " is not a usable number" +
                       (comma ? "; write it with a decimal point" : ""));
            }
            vertex[axis] = static_cast<float>(number);
        }
        mesh_.vertices.push_back(vertex);
    }

    void read_face() {
        if (words_.size() < 4 || words_.size() > max_polygon_corners + 1) {
            refuse("a face needs from 3 to " + std::to_string(max_polygon_corners) + " corners");
        }
        const auto count = static_cast<std::int64_t>(mesh_.vertices.size());
        corners_.clear();
        for (const std::string_view word : std::span(words_).subspan(1)) {
            // A corner is "vertex/texture/normal". Vertices count from 1, or back from the latest.
            std::int64_t number = 0;
            const bool parsed = parse(word.substr(0, word.find('/')), number);
            if (!parsed || number == 0 || number > count || number < -count) {
                refuse(in_quotes(word) + " names none of the " + std::to_string(count) +
                       " vertices before this face");
            }
            corners_.push_back(
                static_cast<std::uint32_t>(number > 0 ? number - 1 : count + number));
        }
        if (!add_polygon(mesh_, corners_))
            warn_once("a face's edges cross, so it is filled by guess");
    }

    [[nodiscard]] std::string place() const {
        return origin_ + ':' + std::to_string(line_) +
               (object_.empty() ? "" : " (" + in_quotes(object_) + ')');
    }

    [[noreturn]] void refuse(const std::string& cause) const { throw InputError(place(), cause); }

    void warn_once(const std::string& warning) {
        constexpr std::size_t most_kinds = 16;
        if (warned_.size() == most_kinds || !warned_.insert(warning).second) return;
        import_.warnings.push_back(place() + ": " + warning);
    }

    std::string_view rest_;
    std::string origin_;
    Import& import_;
    std::size_t line_ = 0;
    std::string_view object_;
    std::vector<std::string_view> words_;
    std::vector<std::uint32_t> corners_;
    std::set<std::string> warned_;
    std::optional<SurfaceMaterial> material_;  ///< Of the faces that have none yet.
    MeshDef mesh_;
};

}  // namespace

MeshDef read_obj(const std::filesystem::path& path, Import& import) {
    std::string text = import.read(path);
    normalize_text(text);
    return ObjReader(text, path.string(), import).read();
}

}  // namespace fulcrum::scene
