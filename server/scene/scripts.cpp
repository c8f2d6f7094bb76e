#include <fulcrum/scene/scripts.hpp>

#include <algorithm>
#include <cctype>
#include <set>
#include <utility>

#include <fulcrum/base/text.hpp>

namespace fulcrum {
namespace {

/// Those of any language, but none that some system reads as a drive or a folder.
bool is_module_letter(unsigned char c) {
    return c >= 0x80 || std::isalnum(c) != 0 ||
           std::string_view("_-./ ").find(static_cast<char>(c)) != std::string_view::npos;
}

/// What a source may ask for. It need not parse Lua, since a module that is read in vain is not
/// run.
struct Requests {
    std::vector<std::string> files;
    bool computes_names = false;
};

/// Takes the blanks off the front, and then `wanted` if it is there.
bool take_mark(std::string_view& text, char wanted) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\n"), text.size()));
    if (!text.starts_with(wanted)) return false;
    text.remove_prefix(1);
    return true;
}

/// Takes what stands before and after the word `require`.
void note_request(std::string_view before, std::string_view text, Requests& requests) {
    const bool has_bracket = take_mark(text, '(');
    if (!take_mark(text, '"') && !take_mark(text, '\'')) {
        // As in `require(name)`, `require [[name]]`, `pcall(require, name)` and `use = require`.
        const bool is_assigned = before.ends_with('=') || before.ends_with("= ");
        requests.computes_names |=
            has_bracket || is_assigned || take_mark(text, '[') || take_mark(text, ',');
        return;
    }
    const std::string_view name = text.substr(0, text.find_first_of("\"'\n"));
    text.remove_prefix(std::min(name.size() + 1, text.size()));
    requests.computes_names |= has_bracket && !take_mark(text, ')');
    if (std::string file = module_file(name); !file.empty())
        requests.files.push_back(std::move(file));
}

void find_requests(std::string_view source, Requests& requests) {
    constexpr std::string_view word = "require";
    for (auto at = source.find(word); at != std::string_view::npos; at = source.find(word, at + 1))
        note_request(source.substr(0, at), source.substr(at + word.size()), requests);
}

}  // namespace

std::string module_file(std::string_view name) {
    if (name.empty() || !std::ranges::all_of(name, is_module_letter)) return {};
    std::string file(name);
    std::ranges::replace(file, '.', '/');
    if (file.starts_with('/') || file.ends_with('/') || file.find("//") != std::string::npos)
        return {};
    return file + ".lua";
}

Result<std::vector<std::string>> list_scripts(const std::filesystem::path& folder,
                                              const FileReader& files) {
    const Result<std::string> listing = files(folder / script_listing);
    if (!listing) return listing.error();
    std::vector<std::string> paths;
    for (std::string_view rest = listing.value(); !rest.empty();) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        paths.emplace_back(line);
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    }
    std::ranges::sort(paths);
    return paths;
}

Status add_modules(RulesFile& script, const FileReader& files) {
    Requests requests;
    find_requests(script.source, requests);
    if (requests.files.empty() && !requests.computes_names) return {};
    // The listing leaves out links that lead out of the folder. A reader from memory may have none.
    const Result<std::vector<std::string>> listed = list_scripts(script.folder, files);
    std::set<std::string> tried;
    for (bool has_all = false;;) {
        if (listed && requests.computes_names && !std::exchange(has_all, true)) {
            std::ranges::copy_if(
                listed.value(), std::back_inserter(requests.files), [&](const std::string& file) {
                    return !file.starts_with("tests/") && !file.ends_with(".d.lua") &&
                           script.folder / file != script.path;
                });
        }
        if (requests.files.empty()) return {};
        const std::string file = std::move(requests.files.back());
        requests.files.pop_back();
        if (!tried.insert(file).second) continue;
        if (listed && !std::ranges::binary_search(listed.value(), file)) continue;
        Result<std::string> source = files(script.folder / file);
        if (!source && listed) return source.error();
        if (!source) continue;
        normalize_text(source.value());
        find_requests(source.value(), requests);
        script.modules[file] = std::move(source).value();
    }
}

Result<RulesFile> load_script(const std::filesystem::path& path,
                              const std::filesystem::path& folder, const FileReader& files) {
    Result<std::string> source = files(path);
    if (!source) return source.error();
    RulesFile script{path, std::move(source).value(), folder};
    normalize_text(script.source);
    if (const Status added = add_modules(script, files); !added) return added.error();
    return script;
}

Result<ScriptFile> load_script_file(std::string file, const std::filesystem::path& path,
                                    const FileReader& files) {
    Result<std::string> source = files(path);
    if (!source) return source.error();
    normalize_text(source.value());
    return ScriptFile{std::move(file), path, std::move(source).value()};
}

bool mentions(const RulesFile& script, std::string_view text) {
    const auto has_it = [&](const std::string& source) {
        return source.find(text) != std::string::npos;
    };
    return has_it(script.source) ||
           std::ranges::any_of(script.modules, [&](const auto& one) { return has_it(one.second); });
}

}  // namespace fulcrum
