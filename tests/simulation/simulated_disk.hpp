#pragma once

#include <map>
#include <optional>

#include "host/storage/disk.hpp"
#include "tests/simulation/dice.hpp"

namespace fulcrum::simulation {

/// A file system in memory that fills up, and whose process can die in the middle of any change. A
/// power cut keeps what was synced, and of the rest what the dice choose.
class SimulatedDisk final : public host::Disk {
public:
    explicit SimulatedDisk(Dice& dice) : dice_(dice) {}

    /// The process dies in the change after so many more. Everything fails from then on.
    void die_after(std::size_t changes) { changes_left_ = changes; }
    [[nodiscard]] bool is_dead() const { return is_dead_; }
    /// For the next process.
    void revive(bool power_was_cut);

    bool is_full = false;

    [[nodiscard]] bool has(const Path& file) override { return files_.contains(file); }
    Result<std::vector<Path>> list(const Path& folder) override;
    Result<std::string> read(const Path& file) override;
    Status write(const Path& file, ByteView bytes) override;
    Status write_at(const Path& file, std::uint64_t offset, ByteView bytes, Sync sync) override;
    Status make_folder(const Path& /*folder*/) override { return change(); }
    Status move(const Path& from, const Path& to) override;
    Status remove(const Path& file) override;
    Status sync(const Path& path) override;

private:
    struct Contents {
        std::string bytes, synced;
    };
    using Files = std::map<Path, std::shared_ptr<Contents>>;

    /// With no `from` it makes a name, and with no `to` it removes one.
    struct Renaming {
        Path from, to;
        std::shared_ptr<Contents> contents;

        [[nodiscard]] Path folder() const { return (from.empty() ? to : from).parent_path(); }
        void apply_to(Files& files) const;
    };

    Status change();
    Status rename(const Renaming& renaming);

    Dice& dice_;
    Files files_, synced_files_;
    std::vector<Renaming> unsynced_;
    std::optional<std::size_t> changes_left_;
    bool is_dead_ = false;
};

}  // namespace fulcrum::simulation
