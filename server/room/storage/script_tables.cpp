#include "room/storage/script_tables.hpp"

#include "room/scripts/scripts.hpp"

namespace fulcrum::storage {
namespace {

room::ScriptedBody read_scripted_body(TableReader& r, const stored::ScriptedBody& in) {
    std::optional<scripted::Memory> memory = scripted::unpack(r.numbers(in.memory()));
    Bytes params = r.numbers(in.params());
    if (!memory || params.size() > scripted::max_params_bytes)
        throw InputError("scripts", "have a body that is not valid");
    return {*std::move(memory), std::move(params)};
}

}  // namespace

Offset<stored::Scripts> write_scripts(TableWriter& w, const room::Scripts& scripts) {
    if (scripts.sources.empty()) return 0;
    const auto files = w.list(scripts.sources, [&](const auto& one) {
        const auto file = w.text(one.first);
        return stored::CreateModule(w.out, file, w.text(one.second->text));
    });
    const auto write_body = [&](const auto& one) {
        const auto memory = w.bytes(scripted::pack(one.second.memory));
        return stored::CreateScriptedBody(w.out, wire::field(one.first), memory,
                                          w.bytes(one.second.params));
    };
    const auto bodies = w.list(scripts.bodies, write_body);
    const auto suspended = w.list(scripts.suspended, write_body);
    const auto spawns = w.list(scripts.spawns, [&](const auto& one) {
        const auto& [by, last_tick, remove_on_contact] = one.second;
        return stored::CreateScriptSpawn(w.out, wire::field(one.first), wire::field(by), last_tick,
                                         remove_on_contact);
    });
    return stored::CreateScripts(w.out, files, bodies, spawns, suspended);
}

void read_scripts(TableReader& r, const stored::Scripts* in, room::State& state) {
    room::Scripts& scripts = state.scripts;
    for (const auto& [body, control] : state.controls) {
        if (std::holds_alternative<ScriptDef>(control.controller.def())) scripts.bodies[body] = {};
    }
    if (!in) return;
    wire::for_each(in->files(), [&](const stored::Module& module) {
        const std::string file = r.text(module.file());
        scripts.sources[file] = room::make_source(file, r.text(module.source()));
    });
    wire::for_each(in->bodies(), [&](const stored::ScriptedBody& one) {
        const BodyId body = wire::read(one.body());
        require(scripts.bodies.contains(body), "scripts", "have a body that is not valid");
        scripts.bodies[body] = read_scripted_body(r, one);
    });
    wire::for_each(in->suspended(), [&](const stored::ScriptedBody& one) {
        const BodyId body = wire::read(one.body());
        require(state.find(body) != nullptr, "scripts", "have a ragdoll that is gone");
        scripts.suspended[body] = read_scripted_body(r, one);
    });
    wire::for_each(in->spawns(), [&](const stored::ScriptSpawn& one) {
        const BodyId body = wire::read(one.body());
        require(state.find(body) != nullptr, "scripts", "have spawned a body that is gone");
        scripts.spawns[body] = {wire::read(one.by()), one.last_tick(), one.remove_on_contact()};
    });
}

}  // namespace fulcrum::storage
