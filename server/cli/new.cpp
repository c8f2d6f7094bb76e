#include <cctype>
#include <filesystem>

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "cli/embedded.hpp"

namespace fulcrum::cli {
namespace {

namespace fs = std::filesystem;

struct NewOptions {
    std::string folder;
    bool editor_files = false;
};

fs::path starter_path(std::string_view embedded) {
    return embedded.starts_with("dot.") ? embedded.substr(3) : embedded;
}

/// The folder's name, as one word.
std::string name_of_game(const fs::path& folder) {
    std::error_code ignored;
    const fs::path whole = (fs::absolute(folder, ignored) / "").lexically_normal();
    std::string name = whole.parent_path().filename().string();
    for (char& c : name) {
        if (std::isalnum(static_cast<unsigned char>(c)) == 0 && c != '_') c = '-';
    }
    return name.find_first_not_of('-') == std::string::npos ? "game" : name;
}

std::string with_name(std::string_view text, const std::string& name) {
    constexpr std::string_view mark = "@NAME@";
    std::string filled(text);
    for (auto at = filled.find(mark); at != std::string::npos; at = filled.find(mark, at))
        filled.replace(at, mark.size(), name);
    return filled;
}

void write_starter_file(const fs::path& path, std::string_view bytes) {
    std::error_code error;
    fs::create_directories(path.parent_path(), error);
    if (error) throw BadInput(path.parent_path().string() + ": cannot be made: " + error.message());
    write_file(path, bytes);
}

void create_game(const NewOptions& options) {
    if (options.folder.empty()) throw BadInput("the folder needs a name");
    const fs::path folder(options.folder);
    std::vector<EmbeddedFile> files;
    for (const EmbeddedFile& file : starter_files()) {
        const fs::path path = folder / starter_path(file.path);
        std::error_code ignored;
        if (options.editor_files) {
            if (!file.path.starts_with("dot.fulcrum/")) continue;
        } else if (fs::exists(fs::symlink_status(path, ignored))) {
            throw BadInput(path.string() + " is there already, so nothing has been written");
        }
        files.push_back(file);
    }
    const std::string game = name_of_game(folder);
    for (const EmbeddedFile& file : files)
        write_starter_file(folder / starter_path(file.path), with_name(file.bytes, game));
    const bool has_space = options.folder.find(' ') != std::string::npos;
    const std::string name = has_space ? '"' + options.folder + '"' : options.folder;
    if (options.editor_files) return print("Wrote " + (folder / ".fulcrum").string() + '\n');
    print("Wrote a game in " + name + "\n  play it:  fulcrum serve --watch " + name +
          "\n  test it:  fulcrum test " + name + '\n');
}

}  // namespace

void add_new(CLI::App& app) {
    const auto options = std::make_shared<NewOptions>();
    CLI::App* command = app.add_subcommand("new", "Write a small game to start from");
    command->add_option("folder", options->folder, "Where to write it")->required();
    command->add_flag("--editor-files", options->editor_files,
                      "Write only this release's scene schema and Lua types, over any older ones");
    command->callback([options] { create_game(*options); });
}

}  // namespace fulcrum::cli
