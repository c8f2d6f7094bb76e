#pragma once

#include <set>

#include "host/log.hpp"
#include "host/metrics/metrics.hpp"
#include "host/storage/disk_thread.hpp"
#include "room/storage/checkpoint.hpp"

namespace fulcrum::host {

/// A file that has been written.
struct Stored {
    std::string file;  ///< Within the data folder.
    std::uint64_t tick = 0;
    std::uint64_t bytes = 0;
};

using OnStored = std::function<void(const Result<Stored>&)>;

/// Each room's newest checkpoint and the one before. Writing is done on a thread of its own, in the
/// order asked, and `done` is called there.
class CheckpointShelf {
public:
    /// A room's right to the files of its name. It lapses when another room takes the name, which
    /// can happen before the first has closed.
    struct Claim {
        std::string name;
        std::uint64_t id = 0;
    };

    CheckpointShelf(std::filesystem::path data, Metrics& metrics);

    /// Unless the room has come from them, the files of that name go. For the I/O thread.
    Claim claim(const std::string& name, bool restored);
    /// It has finished with `checkpoint` by the time that it calls `done`.
    void save(const Claim& claim, std::shared_ptr<const storage::Checkpoint> checkpoint,
              OnStored done);
    /// Removes the files, or else sets them aside. If that works, it gives the claim up.
    void release(const Claim& claim, bool keep_aside, std::function<void(const Status&)> done);
    /// Calls `done` after all that has been asked so far.
    void then(std::function<void()> done) { thread_.post(std::move(done)); }
    /// From within a `done`: the room has closed, and its last checkpoint was not written.
    void note_unsaved(const Claim& claim, const Error& cause);
    /// Waits for all that has been asked so far. It fails if a room has closed unsaved, unless
    /// another has taken its name since.
    Status await();

    // The rest is for before the name is claimed, and works on the calling thread.

    [[nodiscard]] Result<std::set<std::string>> names() const;
    /// Offers the room's checkpoints to `take`, newest first, until it takes one. Those that it
    /// refuses, or that cannot be read, are set aside. It is an error if that fails.
    Status offer(const std::string& name, storage::KnownShapes& shapes,
                 const std::function<Status(storage::Checkpoint)>& take);

private:
    [[nodiscard]] std::filesystem::path path_of(const std::string& name, const char* ending) const;
    [[nodiscard]] bool holds(const Claim& claim) const;
    [[nodiscard]] Result<Stored> write(const std::string& name,
                                       const storage::Checkpoint& checkpoint) const;
    [[nodiscard]] Status clear(const std::string& name, bool keep_aside) const;
    [[nodiscard]] Result<std::filesystem::path> set_aside(const std::filesystem::path& file) const;

    const std::filesystem::path data_, folder_;
    Metrics& metrics_;
    std::uint64_t last_claim_ = 0;
    // For the shelf's thread alone.
    std::map<std::string, std::uint64_t> claims_;
    std::map<std::string, std::string> unsaved_;  ///< Why, by the room's name.
    DiskThread thread_;
};

}  // namespace fulcrum::host
