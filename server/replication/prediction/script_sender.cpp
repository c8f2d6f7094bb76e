#include "replication/prediction/script_sender.hpp"

#include <algorithm>

#include <fulcrum/room/assemblies.hpp>
#include <fulcrum/wire/definitions.hpp>
#include <fulcrum/wire/message.hpp>

#include "replication/limits.hpp"

namespace fulcrum::replication {
namespace {

std::uint32_t spawns_left(const Room& room, const room::ScriptedBody& script, const Player& owner) {
    std::uint32_t bits = 0;
    for (const BodyId spawn : script.spawned) {
        bits = bits << 1 | (room.visibility(spawn, owner) == Visibility::hidden ? 0U : 1U);
    }
    return bits;
}

}  // namespace

void ScriptSender::send(const Interest& interest, std::size_t max_backlog, wire::Builder& out) {
    const Room& room = ledger_.room();
    const Player& seat = *room.player(interest.player());
    const std::span<const BodyId> first(seat.bodies.data(),
                                        std::min(seat.bodies.size(), max_exact_bodies));
    const BodyId steered = room::steered_body(room, seat);
    const auto is_run = [&](BodyId body) {
        return room::script_of(room, body) && interest.holds(body) &&
               (body == steered || std::ranges::count(first, body) > 0);
    };
    const auto note = [&](BodyId body) {
        if (is_run(body) && std::ranges::count(told_, body, &Told::body) == 0)
            told_.push_back({body});
    };
    std::erase_if(told_, [&](const Told& told) { return !is_run(told.body); });
    note(steered);
    for (const BodyId body : first) note(body);
    for (Told& told : told_) update(told, max_backlog, out);
}

void ScriptSender::update(Told& told, std::size_t max_backlog, wire::Builder& out) {
    const Room& room = ledger_.room();
    const room::ScriptSource* source = room::script_source_of(room, told.body);
    const Bytes& params = room::script_of(room, told.body)->params;
    if (!source || (told.hash == source->hash && told.params == params)) return;

    const auto must_wait = [&] { return link_.backlog(protocol::Stream::events) >= max_backlog; };
    for (const auto& [name, prefab] : room.scene().prefabs) {
        const SceneBody* body = room::lone_body(prefab);
        if (!body || prefabs_.contains(name)) continue;
        const bool is_named =
            as_text(params).find(name) != std::string::npos ||
            (told.hash != source->hash && source->text.find(name) != std::string::npos);
        if (!is_named) continue;
        if (must_wait()) return;
        send_prefab(name, *body, out);
    }
    if (must_wait()) return;

    out.Clear();
    wire::Offset<flatbuffers::String> file, text;
    if (std::ranges::count(sources_, source->hash) == 0) {
        if (sources_.size() == wire::kept_sources) sources_.pop_front();
        sources_.push_back(source->hash);
        file = out.CreateString(source->file);
        text = out.CreateString(source->text);
    }
    const auto data = params.empty() ? 0 : out.CreateVector(params);
    const auto script =
        fb::CreateBodyScript(out, wire::field(told.body), source->hash, file, text, data);
    const auto list = out.CreateVector(&script, 1);
    fb::UpdateBuilder message(out);
    message.add_tick(ledger_.tick());
    message.add_scripts(list);
    link_.send_reliable(protocol::Stream::events, wire::finish(out, message.Finish()));
    told = {told.body, source->hash, params};
}

void ScriptSender::send_prefab(const std::string& name, const SceneBody& body, wire::Builder& out) {
    prefabs_.insert(name);
    const wire::EncodedShape shape = wire::encode_shape(body.def.shape);
    if (shape.bytes.size() + name.size() > max_predicted_prefab) return;
    out.Clear();
    const auto size = static_cast<std::uint32_t>(shape.bytes.size());
    const auto part = fb::CreateShapePart(out, shape.hash, size, 0, out.CreateVector(shape.bytes));
    const auto prefab = fb::CreateScriptPrefab(
        out, out.CreateString(name), wire::write(out, body.def, shape.hash), part,
        wire::optional_text(out, body.name), wire::optional_text(out, body.extras),
        wire::write(out, with_url(body.model, ledger_.room().scene())));
    const auto list = out.CreateVector(&prefab, 1);
    fb::UpdateBuilder message(out);
    message.add_tick(ledger_.tick());
    message.add_prefabs(list);
    link_.send_reliable(protocol::Stream::events, wire::finish(out, message.Finish()));
}

wire::Offset<flatbuffers::Vector<wire::Offset<fb::OwnScript>>> write_own_scripts(
    wire::Builder& out, const Room& room, std::span<const BodyId> own, std::size_t space) {
    constexpr std::size_t framing_each = 48;
    std::vector<wire::Offset<fb::OwnScript>> tables;
    for (const BodyId body : own) {
        const room::ScriptedBody* script = room::script_of(room, body);
        if (!script) continue;
        const Bytes memory = scripted::pack(script->memory);
        if (memory.size() + framing_each > space) continue;
        space -= memory.size() + framing_each;
        const std::uint32_t left = spawns_left(room, *script, *room.player(room.body(body)->owner));
        tables.push_back(fb::CreateOwnScript(out, body.index, out.CreateVector(memory), left));
    }
    return wire::optional_list(out, tables);
}

wire::Field<fb::SpawnOrigin> write_origin(const Room& room, BodyId body, PlayerId player) {
    const room::ScriptSpawn* origin = room::origin_of(room, body);
    const room::ScriptedBody* script = origin ? room::script_of(room, origin->by) : nullptr;
    if (!script || room.body(origin->by)->owner != player) return {};
    const auto found = std::ranges::find(script->spawned, body);
    if (found == script->spawned.end()) return {};
    const auto later = static_cast<std::uint32_t>(script->spawned.end() - found - 1);
    return {{origin->by.index, script->memory.spawns - later}, true};
}

}  // namespace fulcrum::replication
