#include "host/rooms/served_assets.hpp"

#include <algorithm>

#include "host/storage/asset_store.hpp"

namespace fulcrum::host {

void ServedAssets::add(const Scene& scene, const std::string& room, AssetStore* store) {
    if (scene.assets.empty()) return;
    std::erase_if(by_url_, [](const auto& entry) { return entry.second.expired(); });
    for (const Asset& asset : scene.assets) {
        if (store && asset.bytes) store->keep(asset, room);
        const auto bytes = store && !asset.bytes ? store->recall(asset) : asset.bytes;
        const auto [first, last] = by_url_.equal_range(asset.url);
        const auto is_it = [&](const auto& entry) { return entry.second.lock() == bytes; };
        if (bytes && std::none_of(first, last, is_it)) by_url_.emplace(asset.url, bytes);
    }
}

std::shared_ptr<const std::string> ServedAssets::find(const std::string& url) const {
    for (auto [entry, last] = by_url_.equal_range(url); entry != last; ++entry) {
        if (auto bytes = entry->second.lock()) return bytes;
    }
    return nullptr;
}

}  // namespace fulcrum::host
