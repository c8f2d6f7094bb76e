#include "room/storage/script_tables.hpp"

#include "room/scripts/scripts.hpp"

namespace fulcrum::storage {

Offset<stored::Scripts> write_scripts(TableWriter& w, const room::Scripts& scripts) {
    if (scripts.sources.empty()) return 0;
    const auto files = w.list(scripts.sources, [&](const auto& one) {
        const auto file = w.text(one.first);
        return stored::CreateModule(w.out, file, w.text(one.second->text));
    });
    const auto bodies = w.list(scripts.bodies, [&](const auto& one) {
        const auto memory = w.bytes(scripted::pack(one.second.memory));
        return stored::CreateScriptedBody(w.out, wire::field(one.first), memory,
                                          w.bytes(one.second.params));
    });
    const auto spawns = w.list(scripts.spawns, [&](const auto& one) {
        const auto& [by, last_tick, remove_on_contact] = one.second;
        return stored::CreateScriptSpawn(w.out, wire::field(one.first), wire::field(by), last_tick,
                                         remove_on_contact);
    });
    return stored::CreateScripts(w.out, files, bodies, spawns);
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
        room::ScriptedBody* script = room::find_in(scripts.bodies, wire::read(one.body()));
        std::optional<scripted::Memory> memory = scripted::unpack(r.numbers(one.memory()));
        Bytes params = r.numbers(one.params());
        if (!script || !memory || params.size() > scripted::max_params_bytes)
            throw InputError("scripts", "have a body that is not valid");
        *script = {*std::move(memory), std::move(params)};
    });
    wire::for_each(in->spawns(), [&](const stored::ScriptSpawn& one) {
        const BodyId body = wire::read(one.body());
        require(state.find(body) != nullptr, "scripts", "have spawned a body that is gone");
        scripts.spawns[body] = {wire::read(one.by()), one.last_tick(), one.remove_on_contact()};
    });
}

}  // namespace fulcrum::storage
