#include "scene/input/files.hpp"

#include <algorithm>
#include <cerrno>
#include <deque>
#include <fstream>

#include <fulcrum/scene/scripts.hpp>

#include "scene/input/limits.hpp"

namespace fulcrum {

namespace fs = std::filesystem;

fs::path scene::beside(const fs::path& folder, std::string_view name) {
    std::string portable(name);
    std::ranges::replace(portable, '\\', '/');
    return folder / portable;
}

std::string scene::extension_of(const fs::path& path) {
    std::string extension = path.extension().string();
    for (char& c : extension) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    return extension;
}

namespace {

/// Nearest first, so that a game in a vast folder still finds what is beside it.
std::string lua_files_below(const fs::path& folder) {
    constexpr int most_entries = 20'000;
    std::error_code error;
    const fs::path root = fs::canonical(folder.empty() ? "." : folder, error);
    const auto is_inside = [&](const fs::path& path) {
        std::error_code broken;
        const fs::path inside = fs::canonical(path, broken).lexically_relative(root);
        return !inside.empty() && *inside.begin() != "..";
    };
    std::vector<std::string> files;
    int seen = 0;
    for (std::deque<fs::path> open{root}; !open.empty(); open.pop_front()) {
        for (fs::directory_iterator next(open.front(), error), end;
             !error && next != end && ++seen <= most_entries; next.increment(error)) {
            const fs::path& path = next->path();
            const std::string name = path.filename().string();
            std::error_code ignored;
            if (name.starts_with('.') || name == "node_modules" ||
                name.find('\n') != std::string::npos ||
                (next->is_symlink(ignored) && !is_inside(path))) {
                continue;
            }
            if (next->is_directory(ignored)) {
                open.push_back(path);
            } else if (name.ends_with(".lua") && next->is_regular_file(ignored)) {
                files.push_back(path.lexically_relative(root).generic_string());
            }
        }
    }
    std::ranges::sort(files);
    std::string listing;
    for (const std::string& file : files) listing.append(file) += '\n';
    return listing;
}

}  // namespace

Result<std::string> read_file(const fs::path& path) {
    if (path.filename() == script_listing) return lua_files_below(path.parent_path());
    const auto refused = [&](std::string cause) { return Error{path.string(), std::move(cause)}; };
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) return refused("is a folder, not a file");
    std::ifstream file(path, std::ios::binary);
    if (!file) return refused("cannot be opened: " + std::generic_category().message(errno));

    // A pipe has no size, so it is read in pieces.
    constexpr std::size_t piece = std::size_t{1} << 16;
    const std::size_t size = fs::is_regular_file(path, ignored) ? fs::file_size(path, ignored) : 0;
    std::string bytes;
    for (std::size_t wanted = size + 1; file; wanted = piece) {
        const std::size_t had = bytes.size();
        if (std::max(had, size) > scene::max_file_bytes) return refused("is larger than 1 GiB");
        bytes.resize(had + wanted);
        file.read(&bytes[had], static_cast<std::streamsize>(wanted));
        bytes.resize(had + static_cast<std::size_t>(file.gcount()));
    }
    if (file.bad()) return refused("cannot be read");
    return bytes;
}

Result<std::string> no_files(const fs::path& path) {
    return Error{path.string(), "no file can be read here"};
}

FileReader files_within(fs::path folder) {
    return [folder = std::move(folder)](const fs::path& path) -> Result<std::string> {
        std::error_code no_root, no_file;
        const fs::path root = fs::canonical(folder, no_root);
        // Links are followed only up to the first part that is missing, so take out ".." first.
        const fs::path file = fs::weakly_canonical((root / path).lexically_normal(), no_file);
        const fs::path inside = file.lexically_relative(root);
        if (no_root || no_file || inside.empty() || *inside.begin() == "..") {
            return Error{path.string(), "is outside the folder that scenes may read"};
        }
        Result<std::string> bytes = read_file(file);
        if (!bytes) return Error{path.string(), bytes.error().cause};
        return bytes;
    };
}

}  // namespace fulcrum
