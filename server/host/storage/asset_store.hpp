#pragma once

#include <map>

#include <fulcrum/model/art.hpp>

#include "host/storage/volume.hpp"

namespace fulcrum::host {

/// Keeps a copy of each stored room's assets, so that a match goes on with the art that it began
/// with. A file is named by its content, and so is written once. For the I/O thread alone.
class AssetStore {
public:
    explicit AssetStore(const Volume& volume) : volume_(volume) {}

    void keep(const Asset& asset, const std::string& room);
    /// Null if there is no copy. What it gives stays in memory for as long as the store does.
    std::shared_ptr<const std::string> recall(const Asset& asset);
    /// Deletes the copies that no room has kept or recalled since the start.
    void remove_others();

private:
    [[nodiscard]] std::filesystem::path path_of(const Asset& asset) const;

    const Volume& volume_;
    /// Those in use, with the bytes of any that were recalled.
    std::map<std::filesystem::path, std::shared_ptr<const std::string>> used_;
};

}  // namespace fulcrum::host
