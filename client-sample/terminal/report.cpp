#include <algorithm>
#include <iostream>

#include <nlohmann/json.hpp>

#include "client-sample/terminal/script.hpp"

namespace fulcrum::terminal {
namespace {

using Json = nlohmann::ordered_json;

template <class T>
Json list(const Vector3<T>& v) {
    return {v.x, v.y, v.z};
}

Json describe(const ClientBody& body, bool is_own) {
    const BodyState& state = body.latest;
    const Quat q = state.rotation;
    Json json = {{"id", body.id.index},
                 {"name", body.name},
                 {"position", list(state.position)},
                 {"rotation", {q.x, q.y, q.z, q.w}}};
    if (is_own) {
        json["velocity"] = list(state.velocity);
        json["angular_velocity"] = list(state.angular_velocity);
    }
    return json;
}

/// Means over the clients.
Json describe(std::span<const Client> clients) {
    const auto mean = [&](auto&& figure) {
        double sum = 0;
        for (const Client& client : clients) sum += static_cast<double>(figure(client.stats()));
        return sum / static_cast<double>(clients.size());
    };
    using Milliseconds = std::chrono::duration<double, std::milli>;
    using Stats = const ClientStats&;
    return {
        {"clients", clients.size()},
        {"snapshots", mean([](Stats s) { return s.snapshots; })},
        {"round_trip_ms", mean([](Stats s) { return Milliseconds(s.link.round_trip).count(); })},
        {"snapshot_loss", mean([](Stats s) { return s.snapshot_loss; })},
        {"bytes_received", mean([](Stats s) { return s.link.bytes_received; })},
        {"bytes_sent", mean([](Stats s) { return s.link.bytes_sent; })}};
}

Json describe(const PredictionStats& stats) {
    return {{"predicted_bodies", stats.bodies},
            {"corrections", stats.corrections},
            {"largest_correction", stats.largest_correction},
            {"replayed_ticks", stats.replayed_ticks}};
}

std::string text(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json describe(const BotFigures& bots) {
    Json json = describe(bots.clients);
    json["input_to_snapshot_ms"] = {{"p50", bots.median_latency}, {"p99", bots.p99_latency}};
    json["awake_in_view"] = bots.awake_in_view;
    json["view_age_ms"] = {{"all", bots.view_age.of_all()}, {"near", bots.view_age.of_near()}};
    return json;
}

}  // namespace

void print_report(const Client& client, const BotFigures& bots, bool json) {
    std::vector<const ClientBody*> by_id;
    for (const ClientBody& body : client.bodies()) by_id.push_back(&body);
    std::sort(by_id.begin(), by_id.end(),
              [](const auto* a, const auto* b) { return a->id < b->id; });

    const ClientBody* own = client.own_body();
    Json bodies = Json::array();
    for (const ClientBody* body : by_id) bodies.push_back(describe(*body, body == own));
    const Json network = bots.clients.empty() ? describe(std::span(&client, 1)) : describe(bots);
    const PredictionStats predicted = client.stats().prediction;
    const Json prediction = predicted.active ? describe(predicted) : Json::object();
    if (json) {
        Json all = {{"own_body", own ? Json(own->id.index) : Json()},
                    {"snapshots", client.stats().snapshots},
                    {"tick", client.server_tick()},
                    {"network", network},
                    {"bodies", std::move(bodies)}};
        if (predicted.active) all["prediction"] = prediction;
        std::cout << text(all) << '\n';
        return;
    }
    std::cout << "tick: " << client.server_tick() << "\nbodies in view: " << by_id.size() << '\n';
    for (const Json& part : {own ? describe(*own, true) : Json::object(), network, prediction}) {
        for (const auto& [key, value] : part.items())
            std::cout << key << ": " << text(value) << '\n';
    }
}

}  // namespace fulcrum::terminal
