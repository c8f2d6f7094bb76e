#include "host/storage/volume.hpp"

#include "host/storage/data_folder.hpp"

namespace fulcrum::host {

Status Volume::set_aside(const std::filesystem::path& file, const std::string& room,
                         const Error& why, std::filesystem::path* moved_to, LogLevel level) const {
    const bool is_checkpoint = file.parent_path().filename() == DataFolder::checkpoints;
    const std::filesystem::path aside = folder / DataFolder::set_aside;
    const std::filesystem::path place =
        aside / (file.stem().string() + '-' + time_stamp() +
                 (is_checkpoint ? ".checkpoint" : file.extension().string()));
    Status status = disk.make_folder(aside);
    if (status) status = disk.move(file, place);
    if (status) status = disk.sync(aside);
    if (status) status = disk.sync(file.parent_path());
    if (!status) return Error{status.error().field, "cannot be set aside: " + status.error().cause};
    if (moved_to) *moved_to = place;
    if (is_checkpoint) ++metrics.checkpoints_set_aside;
    log(level, file.string() + ": " + why.message() + "; set aside as " + place.string(), room);
    return {};
}

}  // namespace fulcrum::host
