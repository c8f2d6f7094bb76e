#include "room/lua/testing/tested_room.hpp"

#include <utility>

#include <fulcrum/room/match.hpp>

namespace fulcrum::lua {
namespace {

constexpr std::size_t max_test_log_lines = 200;

}  // namespace

TestedRoom::TestedRoom(Room opened) : room(std::move(opened)) {
    room.add_observer(*this);
}

Status TestedRoom::restart() {
    // A server would save what it could, but a test should tell of what would be lost.
    if (const Result<std::string> saved = room.save_rules(); !saved) return saved.error();
    const Result<storage::Checkpoint> taken = storage::take_checkpoint(room);
    if (!taken) return taken.error();
    const Result<Bytes> file = storage::encode(taken.value());
    if (!file) return file.error();
    Result<storage::Checkpoint> read = storage::decode_checkpoint(file.value());
    if (!read) return read.error();
    Result<Room> restored = storage::restore_room(
        std::move(read).value(), {.navigation_tiles = room.def().navigation_tiles});
    if (!restored) return restored.error();

    std::vector<Identity> connected;
    for (const auto& [id, player] : room.players()) {
        if (player.connected && !player.identity.bot) connected.push_back(player.identity);
    }
    // The world goes on bit for bit, and so can its recording.
    const bool records = recorder_.has_value();
    if (recorder_) recorder_->flush();
    recorder_.reset();
    room = std::move(restored).value();
    room.add_observer(*this);
    if (records) attach_recorder();
    for (const Identity& identity : connected) {
        if (room.find_player(identity.subject)) (void)room.join(identity);
    }
    return {};
}

void TestedRoom::close_if_over() {
    if (match_state(room).closing && !std::exchange(closed_, true)) room.finish_waiting_calls();
}

std::optional<std::string> TestedRoom::take_error() {
    return std::exchange(error_, std::nullopt);
}

Status TestedRoom::start_recording() {
    Result<Bytes> opening =
        storage::encode(storage::opening_of(room), storage::FileKind::recording);
    if (!opening) return opening.error();
    recording_ = std::move(opening).value();
    attach_recorder();
    return {};
}

void TestedRoom::attach_recorder() {
    recorder_.emplace(room, [this](const Result<Bytes>& stretch) {
        if (stretch) return append(recording_, storage::pack(stretch.value()));
        if (!error_) error_ = "the recording failed: " + stretch.error().message();
    });
}

Bytes TestedRoom::finish_recording() {
    if (recorder_) recorder_->finish("the test ended");
    recorder_.reset();
    return std::move(recording_);
}

void TestedRoom::on_message_to(PlayerId recipient, const CustomMessage& message) {
    const auto shared = std::make_shared<const CustomMessage>(message);
    for (const auto& [id, player] : room.players()) {
        if ((recipient == no_player || recipient == id) && player.connected && !player.identity.bot)
            messages[id].push_back(shared);
    }
}

void TestedRoom::on_report(const Report& report) {
    if (report.kind == Report::Kind::error) {
        if (!error_) error_ = report.text;
        return;
    }
    const bool is_event = report.kind == Report::Kind::event;
    if (is_event) events.push_back(report);
    log.push_back("tick " + std::to_string(report.tick) + ": " +
                  (is_event ? "event " + report.name + ' ' : "") + report.text);
    if (log.size() > max_test_log_lines) log.pop_front();
}

}  // namespace fulcrum::lua
