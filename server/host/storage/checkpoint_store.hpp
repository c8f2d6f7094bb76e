#pragma once

#include <set>

#include <fulcrum/host/log.hpp>

#include "host/storage/event_store.hpp"

namespace fulcrum::host {

/// A file that has been written.
struct Stored {
    std::string file;  ///< Within the data folder.
    std::uint64_t tick = 0;
    std::uint64_t bytes = 0;
};

using OnStored = std::function<void(const Result<Stored>&)>;

/// Each room's checkpoint and a second copy of it, kept in step with its events. One room's
/// writing is done in the order asked, on a thread of the store's, and `done` is called there.
class CheckpointStore {
public:
    /// A room's right to the files of its name. It lapses when another room takes the name, which
    /// can happen before the first has closed.
    struct Holder {
        const std::string name;
        const std::shared_ptr<EventFile> events;
        std::optional<std::uint64_t> scene_digest;  ///< For the store's thread, as is the next.
        std::filesystem::path set_aside_as;  ///< Its checkpoint, once another room has the name.
    };
    using Claim = std::shared_ptr<Holder>;

    explicit CheckpointStore(const Volume& volume);

    /// A room that has come from the files of that name has their `scene_digest`. For any other,
    /// they are set aside.
    Claim claim(std::shared_ptr<EventFile> events, std::optional<std::uint64_t> scene_digest);
    /// Stores the checkpoint and the events up to its `last_event`, and shows those. It has
    /// finished with `checkpoint` by the time that it calls `done`.
    void save(const Claim& claim, std::shared_ptr<storage::Checkpoint> checkpoint, OnStored done);
    /// Stores the room's last events, and removes its checkpoints or else sets them aside.
    void release(const Claim& claim, bool keep_aside, std::function<void(const Status&)> done);
    /// Calls `done` after all that has been asked so far for that room.
    void then(const Claim& claim, std::function<void()> done) const {
        volume_.post(claim->name, std::move(done));
    }
    /// From within a `done`: the room has closed, and its last checkpoint was not written.
    void note_unsaved(const Holder& holder, const Error& cause);
    /// It fails if a room has closed unsaved, unless another has taken its name since.
    [[nodiscard]] Status outcome() const;

    // The rest is for before the name is claimed, and works on the calling thread.

    [[nodiscard]] Result<std::set<std::string>> names() const;
    /// Offers the room's checkpoints to `take`, newest first, until it takes one. Those that it
    /// refuses, that cannot be read, or whose room has ended since, are set aside. It is an error
    /// if that fails.
    Status offer(const std::string& name, const EventStore& events, storage::KnownShapes& shapes,
                 const std::function<Status(storage::Checkpoint)>& take);

private:
    [[nodiscard]] std::filesystem::path path_of(const std::string& name, const char* ending) const;
    [[nodiscard]] bool holds(const Holder& holder) const;
    [[nodiscard]] static Result<Bytes> encode(Holder& holder, storage::Checkpoint& checkpoint);
    [[nodiscard]] Status update_set_aside(Holder& holder, storage::Checkpoint& checkpoint) const;
    [[nodiscard]] Result<Stored> commit(Holder& holder, storage::Checkpoint& checkpoint) const;
    [[nodiscard]] Status write(const std::string& name, ByteView bytes) const;
    [[nodiscard]] Status finish(const Holder& holder, bool keep_aside);
    /// They are set aside if there is a reason, and otherwise removed.
    [[nodiscard]] Status clear(const std::string& name, const std::optional<Error>& why,
                               std::filesystem::path* place = nullptr,
                               LogLevel level = LogLevel::error) const;

    const Volume& volume_;
    const std::filesystem::path folder_;
    mutable std::mutex mutex_;
    std::map<std::string, Claim> claims_;
    std::map<std::string, std::string> unsaved_;  ///< Why, by the room's name.
};

}  // namespace fulcrum::host
