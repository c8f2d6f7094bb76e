#include "host/agones/sidecar.hpp"

#include <charconv>

#include <fulcrum/base/input_error.hpp>
#include <fulcrum/host/json_object.hpp>
#include <fulcrum/json/document.hpp>

namespace fulcrum::host {
namespace {

using json::Value;

constexpr const char* game_server_path = "/gameserver";
constexpr const char* counters_path = "/v1beta1/counters/";

std::string or_fail(Result<std::string> answer) {
    if (!answer) throw Sidecar::Failure(answer.error().message());
    return std::move(answer).value();
}

template <class Reader>
auto parse(const std::string& json, const std::string& name, Reader read) {
    try {
        const json::Document document = json::parse_json(json, name);
        return read(Value(document, 0));
    } catch (const InputError& refusal) {
        throw Sidecar::Failure(refusal.error().message());
    }
}

// Protocol Buffers' JSON may leave out a member that is empty or zero, or give it as null. It
// writes a 64-bit number as text.

std::optional<Value> member(std::optional<Value> object, std::string_view key) {
    const std::optional<Value> value = object ? object->find(key) : std::nullopt;
    return value && value->kind() != json::Kind::null ? value : std::nullopt;
}

std::string text_of(std::optional<Value> value) {
    return value ? std::string(value->text()) : "";
}

std::int64_t number_of(std::optional<Value> value) {
    if (!value) return 0;
    const std::string digits = value->is_number() ? value->dump() : text_of(value);
    std::int64_t number = 0;
    const char* end = digits.data() + digits.size();
    const auto [stop, error] = std::from_chars(digits.data(), end, number);
    if (error != std::errc() || stop != end || number < 0) value->refuse("must be a count");
    return number;
}

Sidecar::GameServer as_game_server(Value root) {
    const std::optional<Value> status = member(root, "status");
    const std::optional<Value> meta = member(root, "object_meta");
    Sidecar::GameServer server{
        .name = text_of(member(meta, "name")),
        .state = text_of(member(status, "state")),
        .reached_at = {text_of(member(status, "address"))},
        .is_retiring = member(member(meta, "labels"), "fulcrum-retiring").has_value()};
    if (const auto ports = member(status, "ports")) {
        for (const Value port : ports->items()) {
            const std::int64_t number = number_of(member(port, "port"));
            if (number > UINT16_MAX) port.refuse("must have a port of at most 65535");
            server.reached_at.ports[text_of(member(port, "name"))] =
                static_cast<std::uint16_t>(number);
        }
    }
    if (const auto counters = member(status, "counters")) {
        for (const Value counter : counters->members()) server.counters.emplace(counter.key());
    }
    return server;
}

}  // namespace

Sidecar::Sidecar(std::uint16_t port) : http_{"127.0.0.1", port} {}

void Sidecar::tell(const std::string& path) const {
    or_fail(http_.ask("POST", path, "{}"));
}

Sidecar::GameServer Sidecar::game_server() const {
    return parse_game_server(or_fail(http_.ask("GET", game_server_path)));
}

Sidecar::Count Sidecar::counter(const std::string& name) const {
    return parse_count(or_fail(http_.ask("GET", counters_path + name)));
}

Sidecar::GameServer Sidecar::parse_game_server(const std::string& json) {
    return parse(json, game_server_path, as_game_server);
}

Sidecar::Count Sidecar::parse_count(const std::string& json) {
    return parse(json, counters_path, [](Value root) {
        return Count{number_of(member(root, "count")), number_of(member(root, "capacity"))};
    });
}

void Sidecar::set_counter(const std::string& name, const Count& value) const {
    change_counter(name, "capacity", value.capacity);  // First, since it bounds the count.
    change_counter(name, "count", value.count);
}

void Sidecar::change_counter(const std::string& name, const char* member,
                             std::int64_t value) const {
    const Json body = JsonObject().add(member, std::to_string(value)).json();
    or_fail(http_.ask("PATCH", counters_path + name, body.text));
}

}  // namespace fulcrum::host
