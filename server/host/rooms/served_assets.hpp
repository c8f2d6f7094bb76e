#pragma once

#include <map>

#include <fulcrum/model/scene.hpp>

namespace fulcrum::host {

class AssetStore;

/// The files that clients may fetch: those that some scene names, for as long as it is in use. No
/// request ever reaches the file system. For the I/O thread alone.
class ServedAssets {
public:
    /// `store` is null on a server that stores nothing.
    void add(const Scene& scene, const std::string& room, AssetStore* store);
    /// Null if there is none.
    [[nodiscard]] std::shared_ptr<const std::string> find(const std::string& url) const;

private:
    /// Each scene that was loaded apart has its own copy, and any one will do.
    std::multimap<std::string, std::weak_ptr<const std::string>> by_url_;
};

}  // namespace fulcrum::host
