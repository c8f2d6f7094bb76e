#include "client-sample/sdk/c/boundary.hpp"

namespace fulcrum::c {
namespace {

static_assert(FULCRUM_CLOSED == static_cast<int>(ClientState::closed));

Duration duration(float seconds, const char* field) {
    require(seconds >= 0 && seconds <= 1e6f, field, "must be from 0 to 1,000,000 s");
    return std::chrono::duration_cast<Duration>(std::chrono::duration<double>(seconds));
}

/// Zero keeps the default, and -1 asks for no time at all.
void override_duration(Duration& time, float seconds, const char* field) {
    if (seconds != 0) time = seconds == -1 ? Duration{} : duration(seconds, field);
}

double probability(float value, const char* field) {
    require(value >= 0 && value <= 1, field, "must be from 0 to 1");
    return value;
}

ClientDef read_def(const FulcrumClientDef& in) {
    constexpr std::uint32_t either = FULCRUM_JOIN_PREDICT | FULCRUM_JOIN_NO_PREDICTION;
    constexpr std::uint32_t known_flags = FULCRUM_JOIN_SPECTATE | either;
    if ((in.flags & ~known_flags) != 0) {
        throw Refusal{FULCRUM_ERROR_UNSUPPORTED, {"flags", "has one that this library lacks"}};
    }
    require((in.flags & either) != either, "flags", "asks both for prediction and for none");
    require(in.max_predicted_bodies >= -1 && in.max_predicted_bodies <= UINT16_MAX,
            "max_predicted_bodies", "must be from -1 to 65,535");

    ClientDef def;
    JoinDef& join = def.join;
    if (in.address) def.address = in.address;
    if (in.room) join.room = in.room;
    if (in.token) join.token = in.token;
    if (in.name) join.name = in.name;
    if (in.trusted_certificates) def.trusted_certificates = in.trusted_certificates;
    join.spectate = (in.flags & FULCRUM_JOIN_SPECTATE) != 0;
    override_duration(join.reconnect_for, in.reconnect_for, "reconnect_for");
    if (in.max_memory != 0) {
        join.max_memory =
            static_cast<std::size_t>(std::min<std::uint64_t>(in.max_memory, SIZE_MAX));
    }

    join.prediction.enabled = (in.flags & FULCRUM_JOIN_NO_PREDICTION) == 0;
    if (in.max_predicted_bodies != 0) {
        join.prediction.max_bodies =
            static_cast<std::uint16_t>(std::max(in.max_predicted_bodies, 0));
    }
    override_duration(join.prediction.smoothing, in.smoothing, "smoothing");

    def.conditions = {.delay = duration(in.added_delay, "added_delay"),
                      .jitter = duration(in.added_jitter, "added_jitter"),
                      .loss = probability(in.added_loss, "added_loss"),
                      .duplicates = probability(in.added_duplicates, "added_duplicates")};
    return def;
}

FulcrumStats stats_of(const Client& client) {
    const ClientStats stats = client.stats();
    return {.server_tick = client.server_tick(),
            .view_tick = client.view_tick(),
            .input_tick = client.input_tick(),
            .snapshots = stats.snapshots,
            .events_dropped = stats.events_dropped,
            .bytes_sent = stats.link.bytes_sent,
            .bytes_received = stats.link.bytes_received,
            .round_trip = to_c(stats.link.round_trip),
            .jitter = to_c(stats.link.jitter),
            .upstream_loss = stats.link.loss,
            .snapshot_loss = stats.snapshot_loss,
            .view_delay = to_c(stats.view_delay),
            .input_lead = stats.input_lead,
            .predicting = stats.prediction.active,
            .predicted_bodies = stats.prediction.bodies,
            .corrections = stats.prediction.corrections,
            .replayed_ticks = stats.prediction.replayed_ticks,
            .total_correction = stats.prediction.total_correction,
            .last_correction = stats.prediction.last_correction,
            .largest_correction = stats.prediction.largest_correction};
}

}  // namespace

// A function with C linkage is the same function in any namespace, but MinGW exports it from a
// namespace only if its definition asks.
extern "C" {

FULCRUM_API FulcrumResult fulcrum_connect(const FulcrumClientDef* def, size_t size,
                                          FulcrumClient** client) {
    return guarded([&] {
        require(client != nullptr, "client", "must not be null");
        *client = nullptr;
        Result<Client> connected = Client::connect(read_def(copy_in(def, size, "def")));
        if (!connected) throw Refusal{FULCRUM_ERROR_ADDRESS, connected.error()};
        *client = new FulcrumClient{std::move(connected).value()};
        return FULCRUM_OK;
    });
}

FULCRUM_API void fulcrum_destroy(FulcrumClient* client) {
    delete client;
}

FULCRUM_API FulcrumResult fulcrum_leave(FulcrumClient* client) {
    return guarded(client, [](Client& self) {
        self.leave();
        self.update();
        return FULCRUM_OK;
    });
}

FULCRUM_API FulcrumResult fulcrum_update(FulcrumClient* client) {
    return guarded(client, [](Client& self) {
        self.update();
        return FULCRUM_OK;
    });
}

FULCRUM_API uint32_t fulcrum_state(const FulcrumClient* client) {
    return static_cast<uint32_t>(client ? client->client.state() : ClientState::closed);
}

FULCRUM_API FulcrumResult fulcrum_get_closure(const FulcrumClient* client, FulcrumClosure* closure,
                                              size_t size) {
    return guarded(client, [&](const Client& self) {
        require_struct(closure, size, "closure");
        const Closure* why = self.closure();
        if (!why) return FULCRUM_NONE;
        copy_out(FulcrumClosure{.code_name = to_string(why->code).data(),
                                .reason = why->reason.c_str(),
                                .code = static_cast<uint32_t>(why->code),
                                .by_server = why->by_peer},
                 closure, size);
        return FULCRUM_OK;
    });
}

FULCRUM_API const char* fulcrum_resume_key(const FulcrumClient* client) {
    return client ? client->client.resume_key().c_str() : "";
}

FULCRUM_API FulcrumResult fulcrum_get_stats(const FulcrumClient* client, FulcrumStats* stats,
                                            size_t size) {
    return guarded(client, [&](const Client& self) {
        require_struct(stats, size, "stats");
        copy_out(stats_of(self), stats, size);
        return FULCRUM_OK;
    });
}

}  // extern "C"
}  // namespace fulcrum::c
