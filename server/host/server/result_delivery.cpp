#include "host/server/result_delivery.hpp"

#include "host/limits.hpp"
#include "host/storage/storage.hpp"

namespace fulcrum::host {

ResultDelivery::ResultDelivery(Def def, Lobby& lobby)
    : lobby_(lobby), has_api_(def.has_api), is_ephemeral_(def.is_ephemeral) {
    if (!def.webhook && !has_api_) lobby.events().on_added = &EventLog::expect_no_reader;
    if (!def.webhook) return;
    webhook_.emplace(*std::move(def.webhook), lobby.loop(), lobby.metrics(),
                     [&lobby](const EventLog& log, std::uint64_t number) {
                         if (lobby.storage()) lobby.storage()->events().note_delivered(log, number);
                     });
    lobby.events().on_added = [this](const auto& log) { webhook_->follow(log); };
}

bool ResultDelivery::is_awaited() const {
    return std::ranges::any_of(lobby_.events().all(), &EventLog::is_awaited);
}

void ResultDelivery::begin() {
    if (webhook_) webhook_->hurry();
}

bool ResultDelivery::is_pending() const {
    if (webhook_) return is_sending();
    // The next server on the same folder has them, and is best started soon.
    const bool are_kept = lobby_.storage() != nullptr && !is_ephemeral_;
    return has_api_ && !are_kept && is_awaited();
}

void ResultDelivery::report() const {
    if (!has_api_ && !webhook_) return;
    std::size_t lines_left = max_logged_results;
    for (const std::shared_ptr<EventLog>& events : lobby_.events().all()) {
        const std::vector<Json> results = events->untaken_results();
        if (results.empty()) continue;
        const std::string count =
            "results that the backend has not taken: " + std::to_string(results.size());
        if (lobby_.storage() && !is_ephemeral_ &&
            events->newest().number == events->latest().number) {
            log(LogLevel::info, count + "; they are stored", events->room());
            continue;
        }
        log(LogLevel::warning, count, events->room());
        // A match's last are the ones that say how it ended.
        const std::size_t shown = std::min({results.size(), max_logged_results / 10, lines_left});
        lines_left -= shown;
        for (const Json& result : std::span(results).last(shown)) {
            log(LogLevel::warning, "not taken: " + result.text, events->room());
        }
    }
}

}  // namespace fulcrum::host
