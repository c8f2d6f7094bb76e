#include <fulcrum/replication/room_server.hpp>

#include <algorithm>
#include <deque>
#include <utility>

#include <fulcrum/base/prefetch.hpp>
#include <fulcrum/replication/parallel_for.hpp>

#include "replication/session/session.hpp"
#include "replication/session/slowdown_meter.hpp"

namespace fulcrum {

using replication::Session;

class RoomServer::Impl final : public RoomObserver {
public:
    struct Member {
        PlayerId player = no_player;
        std::unique_ptr<Session> session;
    };

    Impl(Room served, Stopwatch stopwatch)
        : room(std::move(served)), ledger_(room), stopwatch_(std::move(stopwatch)) {
        workspaces_.emplace_back(ledger_);
        room.add_observer(ledger_);
        room.add_observer(*this);
    }

    PlayerId admit(std::shared_ptr<protocol::Link> link) {
        if (!link->is_open()) return no_player;
        ++admitted_;
        const auto refuse = [&](CloseCode code, std::string_view reason) {
            link->close(code, reason);
            return no_player;
        };
        const protocol::Admission& who = *link->admission();
        const Player* seat = room.find_player(who.subject);
        if (room.is_revoked(who.token_id)) {
            return refuse(CloseCode::revoked, "this token was revoked when its player was kicked");
        }
        if (who.resumed && (!seat || seat->identity.token_id != who.token_id)) {
            return refuse(CloseCode::resume_expired, "the seat is no longer held");
        }
        if (const Session* old = seat ? session_of(seat->id) : nullptr) {
            const PlayerId player = old->player();
            if (!old->link().is_open()) room.disconnect(player);
            old->link().close(CloseCode::replaced, "the same player has connected again");
            sessions.erase(place_of(player));
        }

        const Result<PlayerId> id =
            room.join({who.subject, who.name, who.role, who.spectate, who.token_id,
                       who.resumed ? seat->identity.claims : who.claims});
        if (!id && seat) room.disconnect(seat->id);
        if (!id) return refuse(CloseCode::room_full, id.error().message());
        if (!room.player(id.value())) return refuse(CloseCode::kicked, last_kick_);
        const bool predicts =
            who.predict && who.engine_revision == engine_revision && !who.spectate;
        auto session = std::make_unique<Session>(ledger_, predicts ? share_mechanics() : nullptr,
                                                 std::move(link), id.value());
        sessions.insert(place_of(id.value()), {id.value(), std::move(session)});
        return id.value();
    }

    [[nodiscard]] bool has_time_to_admit() const {
        const auto present = static_cast<double>(room.players().size() + 1);
        const double rate =
            std::max(replication::introduction_rate / present, replication::least_admission_rate);
        return admitted_ < rate / ledger_.tick_rate();
    }

    void listen() {
        admitted_ = 0;
        const std::span<const Member> all = sessions;
        for (std::size_t n = 0; n < all.size(); ++n) {
            if (n + 2 < all.size()) prefetch(all[n + 2].session.get(), sizeof(Session));
            if (n + 1 < all.size()) all[n + 1].session->prefetch_for_receiving();
            all[n].session->receive(room, workspace());
        }
        drop_closed_sessions();
    }

    void tick(Instant now, const StepOptions& options) {
        lap();
        listen();
        stats.receive_time = lap();

        if (room.paused()) slowdown_.reset();
        ledger_.set_slowdown(slowdown_.observe(now));
        stats.speed = 1 - static_cast<float>(ledger_.slowdown()) / 100;
        room.step(options);
        stats.step_time = lap();

        const bool sends = room.tick() % ledger_.interval() == 0;
        const unsigned workers = sends ? count_workers(options.executor) : 0;
        if (sends) send_round(now, options.executor, workers);
        stats.send_time = lap();
        if (sends) workers_.observe(stats.send_time, workers);
        stats.clients = static_cast<std::uint32_t>(sessions.size());
    }

    void tick_paused(Instant now) {
        listen();
        room.skip_step();
        stats.speed = 1;
        slowdown_.reset();
        if (paused_ticks_++ % ledger_.interval() == 0) send_round(now, nullptr, 1);
        stats.clients = static_cast<std::uint32_t>(sessions.size());
    }

    void close(PlayerId player, CloseCode code, std::string_view reason) {
        Session* session = session_of(player);
        if (!session || !session->link().is_open()) return;
        session->send_last_messages(workspace());
        session->link().close(code, reason);
    }

    [[nodiscard]] float snapshot_rate() const { return ledger_.tick_rate() / ledger_.interval(); }

    void announce_drain(Draining notice) {
        for (const auto& [id, session] : sessions) session->announce_drain(notice, workspace());
    }

    void on_kick(const Player& player, std::string_view reason) override {
        last_kick_ = reason;
        close(player.id, CloseCode::kicked, reason);
    }

    void on_leave(const Player& player) override {
        close(player.id, CloseCode::left, "the player has left the room");
    }

    Room room;
    RoomServerStats stats;
    LoadShedding shedding;
    std::vector<Member> sessions;  ///< By player.

private:
    std::vector<Member>::iterator place_of(PlayerId player) {
        return std::ranges::lower_bound(sessions, player, {}, &Member::player);
    }

    Session* session_of(PlayerId player) {
        const auto place = place_of(player);
        return place != sessions.end() && place->player == player ? place->session.get() : nullptr;
    }

    replication::Workspace& workspace() { return workspaces_.front(); }

    [[nodiscard]] unsigned count_workers(const Executor* executor) const {
        if (!stopwatch_ && executor) return executor->helper_count() + 1;
        return workers_.choose(executor);
    }

    [[nodiscard]] std::size_t spawns_for_each(std::size_t loading) const {
        const float expected =
            replication::least_loading_share * static_cast<float>(sessions.size());
        const float takers = std::max({static_cast<float>(loading), expected, 1.0f});
        return std::max(
            static_cast<std::size_t>(replication::max_spawn_rate / snapshot_rate() / takers),
            replication::min_client_spawns);
    }

    void send_round(Instant now, Executor* executor, unsigned workers) {
        recipients_.clear();
        double least_radius = INFINITY;
        std::size_t loading = 0;
        for (const auto& [id, session] : sessions) {
            if (!session->link().is_open()) continue;
            const Player* seat = room.player(id);
            recipients_.emplace_back(session.get(), seat);
            least_radius = std::min(least_radius, session->radius(*seat));
            loading += session->is_loading() ? 1 : 0;
        }
        const std::size_t most_spawns = spawns_for_each(loading);
        if (!recipients_.empty()) ledger_.begin_round(least_radius);
        while (workspaces_.size() < workers) workspaces_.emplace_back(ledger_);
        for (replication::Workspace& work : workspaces_) work.codes.reset(ledger_.tick());

        const auto send = [&](std::size_t begin, std::size_t end, unsigned worker) {
            for (std::size_t n = begin; n < end; ++n) {
                if (n + 2 < end) {
                    prefetch(recipients_[n + 2].first, sizeof(Session));
                    prefetch(recipients_[n + 2].second, sizeof(Player));
                }
                if (n + 1 < end) {
                    recipients_[n + 1].first->prefetch_for_sending(*recipients_[n + 1].second);
                }
                const bool is_shed = (ledger_.round() + n) % shedding.stride != 0;
                const auto [session, seat] = recipients_[n];
                session->send(*seat, {now, shedding, is_shed, stats.step_time, most_spawns},
                              workspaces_[worker]);
            }
        };
        parallel_for(executor, workers, recipients_.size(), send);
        for (replication::Workspace& work : workspaces_) {
            work.counts.body_codes = work.codes.encoded();
            stats.snapshots += std::exchange(work.counts, {});
        }
        ledger_.end_round();
        if (const auto mechanics = mechanics_.lock()) mechanics->joints.end_round();
    }

    std::shared_ptr<replication::Mechanics> share_mechanics() {
        std::shared_ptr<replication::Mechanics> mechanics = mechanics_.lock();
        if (!mechanics) mechanics_ = mechanics = std::make_shared<replication::Mechanics>(room);
        return mechanics;
    }

    void drop_closed_sessions() {
        for (std::size_t n = 0; n < sessions.size();) {
            const protocol::Link& link = sessions[n].session->link();
            if (link.is_open()) {
                ++n;
                continue;
            }
            // A guest who says goodbye has no way back, but a token may return in a new process.
            const bool gone = link.closure()->code == CloseCode::left && link.admission()->guest;
            const PlayerId player = sessions[n].player;
            sessions.erase(place_of(player));
            gone ? room.leave(player) : room.disconnect(player);
        }
    }

    /// The time since the last call.
    Duration lap() {
        const Instant start = std::exchange(lap_start_, stopwatch_ ? stopwatch_() : Instant{});
        return lap_start_ - start;
    }

    replication::Ledger ledger_;
    std::weak_ptr<replication::Mechanics> mechanics_;  ///< The predicting sessions own it.
    std::deque<replication::Workspace> workspaces_;    ///< By worker.
    std::vector<std::pair<Session*, const Player*>> recipients_;
    WorkerCount workers_{
        std::chrono::duration<double>(replication::thread_share / ledger_.tick_rate())};
    replication::SlowdownMeter slowdown_{ledger_.tick_rate()};
    Stopwatch stopwatch_;
    Instant lap_start_{};
    std::uint64_t paused_ticks_ = 0;
    std::uint32_t admitted_ = 0;  ///< Since the last tick.
    std::string last_kick_;  ///< For a player whom a hook turns away before there is a session.
};

SnapshotCounts& SnapshotCounts::operator+=(const SnapshotCounts& more) {
    messages += more.messages;
    bytes += more.bytes;
    body_states += more.body_states;
    body_codes += more.body_codes;
    shed += more.shed;
    return *this;
}

RoomServer::RoomServer(Room room, Stopwatch stopwatch)
    : impl_(std::make_unique<Impl>(std::move(room), std::move(stopwatch))) {}
RoomServer::RoomServer(RoomServer&&) noexcept = default;
RoomServer& RoomServer::operator=(RoomServer&&) noexcept = default;
RoomServer::~RoomServer() = default;

PlayerId RoomServer::admit(std::shared_ptr<protocol::Link> link) {
    return impl_->admit(std::move(link));
}

bool RoomServer::has_time_to_admit() const {
    return impl_->has_time_to_admit();
}

void RoomServer::tick(Instant now, const StepOptions& options) {
    impl_->tick(now, options);
}

void RoomServer::tick_paused(Instant now) {
    impl_->tick_paused(now);
}

void RoomServer::set_shedding(const LoadShedding& shedding) {
    impl_->shedding = {std::max(shedding.stride, 1u),
                       std::min(1.0f, std::max(0.0f, shedding.byte_share))};
}

void RoomServer::announce_drain(Draining notice) {
    impl_->announce_drain(notice);
}

void RoomServer::close_all(CloseCode code, std::string_view reason) {
    for (const auto& [id, session] : impl_->sessions) impl_->close(id, code, reason);
}

bool RoomServer::idle() const {
    const Room& room = impl_->room;
    if (!impl_->sessions.empty() || !room.players().empty() || !room.timers().empty() ||
        room.world().stats().awake_bodies > 0) {
        return false;
    }
    const RulesHealth rules = room.rules_health();
    return rules.waiting == 0 || rules.status == RulesHealth::Status::stopped;
}

Room& RoomServer::room() {
    return impl_->room;
}

const Room& RoomServer::room() const {
    return impl_->room;
}

float RoomServer::snapshot_rate() const {
    return impl_->snapshot_rate();
}

const RoomServerStats& RoomServer::stats() const {
    return impl_->stats;
}

std::vector<ClientInfo> RoomServer::clients() const {
    std::vector<ClientInfo> clients;
    for (const auto& [id, session] : impl_->sessions) {
        clients.push_back({id, session->link().stats(),
                           static_cast<std::uint32_t>(session->bodies_in_interest())});
    }
    return clients;
}

}  // namespace fulcrum
