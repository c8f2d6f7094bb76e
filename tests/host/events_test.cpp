#include <filesystem>

#include <unistd.h>

#include <fulcrum/host/log.hpp>

#include "host/events/event_archive.hpp"
#include "host/limits.hpp"
#include "host/storage/event_store.hpp"
#include "tests/support/catch.hpp"

namespace fulcrum::host {
namespace {

using namespace std::chrono_literals;

constexpr Instant start{1h};

std::shared_ptr<EventLog> close_room(EventArchive& archive, const std::string& name, bool is_read,
                                     std::size_t bytes = 0) {
    auto log = std::make_shared<EventLog>(name);
    archive.open(log);
    log->end(Importance::result, 0, JsonObject().add("padding", std::string(bytes, '.')));
    if (is_read) log->mark_read(1);
    archive.close(log, start);
    return log;
}

TEST_CASE("a closed room's events are kept for a day if they are stored or unread", "[events]") {
    EventArchive archive;
    archive.is_stored = GENERATE(false, true);
    close_room(archive, "read", true);
    close_room(archive, "unread", false);
    archive.sweep(start + event_retention - 1s);
    CHECK(archive.all().size() == 2);
    archive.sweep(start + max_event_retention - 1s);
    CHECK(archive.find("unread", 0));
    CHECK((archive.find("read", 0) != nullptr) == archive.is_stored);
    CHECK_FALSE(archive.sweep(start + max_event_retention));
    CHECK(archive.all().empty());
}

TEST_CASE("events that the backend has read make room before those that it has not", "[events]") {
    EventArchive archive;
    archive.is_stored = true;
    std::vector<std::string> dropped;
    archive.on_dropped = [&](const auto& log) { dropped.push_back(log->room()); };
    const std::size_t size = max_closed_event_bytes * 2 / 5;
    close_room(archive, "oldest", false, size);
    close_room(archive, "older", false, size);
    close_room(archive, "read", true, size);
    close_room(archive, "newest", false, size);
    archive.sweep(start + event_retention);
    CHECK(dropped == std::vector<std::string>{"read", "oldest"});
}

TEST_CASE("unread results outlast all other events, and are never deleted early", "[events]") {
    EventArchive archive;
    std::vector<std::string> gone;
    archive.on_dropped = [&](const auto& log) { gone.push_back("dropped " + log->room()); };
    archive.on_displaced = [&](const auto& log) { gone.push_back("set aside " + log->room()); };
    const auto noisy = std::make_shared<EventLog>("noisy");
    archive.open(noisy);
    noisy->add(Importance::routine, "sensor", 0,
               JsonObject().add("x", std::string(max_closed_event_bytes, '.')));
    noisy->end(Importance::result, 0, {});
    archive.close(noisy, start);
    archive.sweep(start + event_retention);
    CHECK((gone.empty() && noisy->untaken_results().size() == 1));

    close_room(archive, "large", false, max_closed_event_bytes);
    close_room(archive, "newest", false);
    archive.sweep(start + event_retention);
    archive.sweep(start + max_event_retention);
    CHECK(gone == std::vector<std::string>{"set aside noisy", "set aside large", "dropped newest"});
}

TEST_CASE("events that were set aside are served again once they are put back", "[events]") {
    namespace fs = std::filesystem;
    const fs::path folder = fs::temp_directory_path() / ("events-" + std::to_string(getpid()));
    fs::create_directories(folder / "events");
    SystemDisk disk([](std::uint64_t) { return false; });
    Metrics metrics;
    const Volume volume{folder, disk, [](const std::string&, const auto& work) { work(); },
                        metrics};
    EventStore first(volume), next(volume);
    const auto log = std::make_shared<EventLog>("room", 7);
    const std::shared_ptr<EventFile> file = first.file_for(log);
    log->end(Importance::result, 0, {});
    REQUIRE(file->write(1, storage::LogStage::closed));
    first.set_aside(*log);
    CHECK(fs::is_empty(folder / "events"));

    fs::rename(*fs::directory_iterator(folder / "set-aside"), folder / "events/room-7.events");
    REQUIRE(next.load());
    CHECK(next.close_others().at(0).log->untaken_results().size() == 1);
    fs::remove_all(folder);
}

TEST_CASE("events from before a long outage can still be read", "[events]") {
    EventArchive archive;
    archive.adopt(std::make_shared<EventLog>("old"), start, 2 * max_event_retention);
    CHECK(archive.sweep(start + event_retention - 1s));
    CHECK_FALSE(archive.sweep(start + event_retention));
}

TEST_CASE("the events of a room that will come back are never dropped", "[events]") {
    EventArchive archive;
    close_room(archive, "drained", true)->hold();
    CHECK(archive.sweep(start + 2 * max_event_retention));
}

TEST_CASE("a server that no backend can read never refuses a result", "[events]") {
    EventLog log("room");
    log.expect_no_reader();
    const JsonObject large = JsonObject().add("x", std::string(max_untaken_bytes / 8, '.'));
    for (int i = 0; i < 9; ++i) log.add(Importance::result, "rules", 0, large);
    CHECK_FALSE(log.is_full());
    CHECK(log.bytes() < max_result_bytes);
}

TEST_CASE("a log that is held shows nothing early, even when a flood drives events out",
          "[events]") {
    EventLog log("room");
    log.hold();
    log.add(Importance::routine, "shown", 0, {});
    CHECK(log.read(0).events.empty());
    log.show(1);
    log.add(Importance::routine, "flood", 0,
            JsonObject().add("x", std::string(max_routine_bytes, '.')));
    const EventLog::Page page = log.read(0);
    REQUIRE(page.events.size() == 1);
    CHECK(page.events[0].cursor.number == 1);
    CHECK(page.events[0].json.text.find(R"("type":"lost","count":1)") != std::string::npos);
}

}  // namespace
}  // namespace fulcrum::host
