#include "host/storage/asset_store.hpp"

#include <fulcrum/host/log.hpp>

namespace fulcrum::host {
namespace {

constexpr std::string_view assets_folder = "assets";

Status write_asset(Disk& disk, const std::filesystem::path& path, const std::string& bytes) {
    if (disk.has(path)) return {};
    const std::filesystem::path partial = path.string() + ".partial";
    Status status = disk.make_folder(path.parent_path());
    if (status) status = disk.write(partial, as_bytes(bytes));
    return status ? disk.move(partial, path) : status;
}

}  // namespace

void AssetStore::keep(const Asset& asset, const std::string& room) {
    const std::filesystem::path path = path_of(asset);
    if (!used_.try_emplace(path).second) return;
    volume_.post(room, [&disk = volume_.disk, path, asset, room] {
        if (const Status written = write_asset(disk, path, *asset.bytes); !written) {
            log(LogLevel::error, "kept no copy of " + asset.file + ": " + written.error().message(),
                room);
        }
    });
}

std::shared_ptr<const std::string> AssetStore::recall(const Asset& asset) {
    const std::filesystem::path path = path_of(asset);
    if (const auto known = used_.find(path); known != used_.end() && known->second)
        return known->second;
    Result<std::string> bytes = volume_.disk.read(path);
    if (!bytes) return nullptr;
    return used_[path] = std::make_shared<const std::string>(std::move(bytes).value());
}

void AssetStore::remove_others() {
    const auto files = volume_.disk.list(volume_.folder / assets_folder);
    if (!files) return;
    for (std::filesystem::path path : files.value()) {
        const std::filesystem::path found = path;
        if (!used_.contains(path.extension() == ".partial" ? path.replace_extension() : path))
            (void)volume_.disk.remove(found);
    }
}

std::filesystem::path AssetStore::path_of(const Asset& asset) const {
    return volume_.folder / assets_folder / std::filesystem::path(asset.url).filename();
}

}  // namespace fulcrum::host
