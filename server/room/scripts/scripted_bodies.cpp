// What a room keeps of each body that has a script.
#include <fulcrum/base/byte_io.hpp>
#include <fulcrum/base/text.hpp>
#include <fulcrum/protocol/crypto/primitives.hpp>
#include <fulcrum/script/data.hpp>
#include <fulcrum/scripted/lua_data.hpp>

#include "room/scripts/scripts.hpp"

namespace fulcrum::room {
namespace {

std::uint64_t hash_of_texts(std::string_view first, std::string_view second) {
    const protocol::Key digest =
        protocol::sha256({as_bytes(first), as_bytes("\n"), as_bytes(second)});
    return ByteReader(digest).read<std::uint64_t>();
}

const ScriptDef* script_def_of(const State& state, BodyId body) {
    const Control* control = find_in(state.controls, body);
    return control ? std::get_if<ScriptDef>(&control->controller.def()) : nullptr;
}

/// Also for a ragdoll whose character has a script.
template <class AnyScripts>
auto* running_or_suspended(AnyScripts& scripts, BodyId body) {
    auto* running = find_in(scripts.bodies, body);
    return running ? running : find_in(scripts.suspended, body);
}

const ScriptDef* suspended_def_of(const State& state, BodyId body) {
    const Instance* ragdoll = find_in(state.assemblies.instances, body);
    if (!ragdoll || !ragdoll->character || !ragdoll->character->controller) return nullptr;
    return std::get_if<ScriptDef>(&*ragdoll->character->controller);
}

Result<Bytes> first_params(const ScriptDef& def) {
    return script_data(def.params, scripted::max_params_bytes);
}

Error no_script() {
    return {"body", "has no script controller"};
}

}  // namespace

std::shared_ptr<const ScriptSource> make_source(std::string file, std::string text) {
    const std::uint64_t hash = hash_of_texts(file, text);
    return std::make_shared<const ScriptSource>(
        ScriptSource{std::move(file), std::move(text), hash});
}

Result<Bytes> script_data(std::string_view json, std::size_t max_bytes) {
    if (json.empty()) return Bytes();
    constexpr std::size_t memory = std::size_t{1} << 20;
    Bytes data;
    const lua::Outcome outcome = lua::Sandbox(memory, {}).run({INT32_MAX}, [&](lua_State* lua) {
        lua::open_vectors(lua);
        lua::push_json(lua, json);
        data = scripted::table_to_data({lua, lua_gettop(lua), "it"}, max_bytes);
    });
    if (outcome.error) return Error{"", *outcome.error};
    return data;
}

Status check_script(const State& state, const ControllerDef& controller) {
    const auto* def = std::get_if<ScriptDef>(&controller);
    if (!def || state.is_replay) return {};
    if (!state.scripts.sources.contains(def->file)) {
        std::vector<std::string_view> names;
        for (const auto& [file, source] : state.scripts.sources) names.emplace_back(file);
        return Error{"file", "neither the scene's controllers nor its \"scripts\" name " +
                                 in_quotes(def->file) + did_you_mean(def->file, names)};
    }
    if (def->params.size() > 8 * scripted::max_params_bytes)
        return Error{"params", "are too large"};
    const Result<Bytes> params = first_params(*def);
    return params ? Status{} : Error{"params", params.error().cause};
}

Status check_scripts_of_scene(const State& state) {
    const Scene& scene = *state.def.scene;
    Status first;
    const auto check = [&](const std::string& place, const ControllerDef& controller) {
        const Status valid = first ? check_script(state, controller) : Status{};
        if (!valid)
            first = Error{place + ".controller." + valid.error().field, valid.error().cause};
    };
    if (scene.player) check("player", scene.player->controller);
    for (const auto& [name, prefab] : scene.prefabs) {
        for (const SceneBody& body : prefab.bodies) {
            if (body.controller) check("prefabs." + name, *body.controller);
        }
    }
    return first;
}

void restart_script(State& state, BodyId body) {
    state.scripts.bodies.erase(body);
    const ScriptDef* def = script_def_of(state, body);
    if (!def) return;
    ScriptedBody& script = state.scripts.bodies[body];
    if (state.is_replay) return;
    script.params = first_params(*def).value();
    // Its owner is told this, and must learn nothing from it of the rules' own numbers.
    const Scene& scene = *state.def.scene;
    script.memory.random =
        hash_of_texts(std::to_string(scene.seed ? *scene.seed : state.def.seed),
                      std::to_string(body.index) + ' ' + std::to_string(state.tick()));
}

void forget_script(State& state, BodyId body) {
    state.scripts.bodies.erase(body);
    state.scripts.suspended.erase(body);
    state.scripts.spawns.erase(body);
}

void suspend_script(State& state, BodyId body) {
    state.scripts.suspended.insert(state.scripts.bodies.extract(body));
}

void resume_script(State& state, BodyId body) {
    auto kept = state.scripts.suspended.extract(body);
    ScriptedBody* script = find_in(state.scripts.bodies, body);
    if (kept && script) *script = std::move(kept.mapped());
}

const ScriptedBody* kept_script_of(const Room& room, BodyId body) {
    return running_or_suspended(Access::state(room).scripts, body);
}

const ScriptedBody* script_of(const Room& room, BodyId body) {
    return find_in(Access::state(room).scripts.bodies, body);
}

const ScriptSource* script_source_of(const Room& room, BodyId body) {
    const State& state = Access::state(room);
    const ScriptDef* def = script_def_of(state, body);
    const auto* source = def ? find_in(state.scripts.sources, def->file) : nullptr;
    return source ? source->get() : nullptr;
}

const ScriptSpawn* origin_of(const Room& room, BodyId body) {
    return find_in(Access::state(room).scripts.spawns, body);
}

Status set_script_state(Room& room, BodyId body, Bytes state) {
    ScriptedBody* script = running_or_suspended(Access::state(room).scripts, body);
    if (!script) return no_script();
    if (state.size() > scripted::max_state_bytes) return Error{"state", "is too large"};
    script->memory.state = std::move(state);
    return {};
}

Status set_script_params(Room& room, BodyId body, Bytes params) {
    State& state = Access::state(room);
    ScriptedBody* script = running_or_suspended(state.scripts, body);
    const ScriptDef* def = script_def_of(state, body);
    if (!def) def = suspended_def_of(state, body);
    if (!script || !def) return no_script();
    if (params.size() > scripted::max_params_bytes) return Error{"params", "are too large"};
    Result<Bytes> wanted = params.empty() ? first_params(*def) : std::move(params);
    if (!wanted) return wanted.error();
    script->params = std::move(wanted).value();
    return {};
}

const SceneBody* lone_body(const Assembly& prefab) {
    if (prefab.bodies.size() != 1 || !prefab.joints.empty() || !prefab.markers.empty())
        return nullptr;
    const SceneBody& body = prefab.bodies.front();
    return body.def.type == BodyType::dynamic && !body.controller ? &body : nullptr;
}

std::vector<BodyId> ended_spawns(const State& state) {
    std::vector<BodyId> ended;
    if (state.scripts.spawns.empty()) return ended;
    for (const auto& [body, spawn] : state.scripts.spawns) {
        if (state.tick() >= spawn.last_tick) ended.push_back(body);
    }
    const auto note_touch = [&](BodyId body, BodyId other) {
        const ScriptSpawn* spawn = find_in(state.scripts.spawns, body);
        if (spawn && spawn->remove_on_contact && other != spawn->by) ended.push_back(body);
    };
    for (const ContactEvent& contact : state.world.events().contacts) {
        if (contact.began) note_touch(contact.a, contact.b), note_touch(contact.b, contact.a);
    }
    return ended;
}

}  // namespace fulcrum::room
