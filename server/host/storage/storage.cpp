#include "host/storage/storage.hpp"

namespace fulcrum::host {

Storage::Storage(const StorageDef& def, DataFolder folder, Metrics& metrics)
    : def_(def),
      folder_(std::move(folder)),

      recordings_(folder_.path(), static_cast<std::uint64_t>(def.recording_quota * 1e6), metrics),
      disk_([this](std::uint64_t bytes) { return recordings_.free_space(bytes); }),
      volume_{
          folder_.path(), disk_,
          [this](const std::string& room, std::function<void()> work) {
              writers_.at(std::hash<std::string>()(room) % writers_.size()).post(std::move(work));
          },
          metrics},
      events_(volume_),
      checkpoints_(volume_) {}

Status Storage::await_checkpoints() {
    for (DiskThread& writer : writers_) writer.wait();
    return checkpoints_.outcome();
}

bool Storage::is_writing() const {
    return std::ranges::any_of(writers_, &DiskThread::is_busy);
}

}  // namespace fulcrum::host
