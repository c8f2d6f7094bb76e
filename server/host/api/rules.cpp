// A room's rules: messages to them, how they are faring, and their reloading.
#include <fulcrum/room/rules.hpp>

#include <fulcrum/base/text.hpp>
#include <fulcrum/room/scripts.hpp>
#include <fulcrum/scene/scripts.hpp>
#include <fulcrum/scripted/program.hpp>
#include <fulcrum/wire/limits.hpp>

#include "host/api/call.hpp"

namespace fulcrum::host::api {
namespace {

Work send_message(const Call& call) {
    Fields fields(call.json());
    CustomMessage message{json::as_text(fields.require("name"))};
    fields.read("data", message.data, json::as_json);
    fields.finish();
    or_refuse(wire::check_size(message));
    return [message](const Visit& visit) {
        if (!visit.room.def().rules) throw Failure(409, "the room has no rules to read a message");
        const RulesHealth before = visit.room.rules_health();
        if (before.status == RulesHealth::Status::stopped) throw Failure(409, before.last_error);
        if (!visit.room.def().rules->reads_messages(visit.room)) {
            throw Failure(409, "the room's script has no on_message");
        }
        if (visit.hosted.events()->is_full()) {
            throw Failure(503, "the room can emit no more results until its events are read");
        }
        visit.room.receive(no_player, message);
        const RulesHealth after = visit.room.rules_health();
        if (after.errors > before.errors) throw Failure(422, after.last_error);
        return no_content();
    };
}

/// The room `default` has its files where the command line said, and the others in `--games`.
FileReader files_of(const Call& call, const Room& room) {
    return room.name() == "default" ? read_file : call.files;
}

/// Its modules are as their files are now, or where those cannot be read, as the old script's.
RulesFile sent_script(std::string source, const RulesFile& old, const FileReader& files) {
    RulesFile script{old.path, std::move(source), old.folder};
    normalize_text(script.source);
    (void)add_modules(script, files);
    script.modules.insert(old.modules.begin(), old.modules.end());
    return script;
}

/// As their files are now. Each is tried, so that a fault is found before anything changes.
std::vector<ScriptFile> movement_scripts(const Room& room, const FileReader& files) {
    std::vector<ScriptFile> scripts;
    for (const ScriptFile& old : room.scene().scripts) {
        Result<ScriptFile> script = load_script_file(old.file, old.path, files);
        if (!script) throw Failure(409, script.error().message());
        const auto tried = scripted::Program::load(old.file, script->source, room.def().cpu_clock);
        if (!tried) or_refuse(Status(tried.error()));
        scripts.push_back(std::move(script).value());
    }
    return scripts;
}

Work reload(const Call& call) {
    Fields fields(call.json());
    std::optional<std::string> source;
    fields.read("source", source, json::as_text);
    fields.finish();
    return [&call, source](const Visit& visit) {
        Room& room = visit.room;
        const RulesFile* old = room.def().rules ? room.def().rules->script() : nullptr;
        if (!old) throw Failure(409, "the room has no script to reload");
        ScriptOrigin unstored;
        ScriptOrigin& origin =
            visit.hosted.storage() ? visit.hosted.storage()->script_origin() : unstored;
        const FileReader files = files_of(call, room);
        const Result<RulesFile> file = load_script(old->path, old->folder, files);
        if (!source && !file)
            throw Failure(409, file.error().message() + "; send the script as `source`");
        if (!source && origin.scene_is_edited) {
            throw Failure(409,
                          "the scene has been edited since this match began, so its script may not "
                          "fit; send one that does as `source`");
        }
        const RulesFile script = source ? sent_script(*source, *old, files) : file.value();
        // A bundled game has no file, so its own script is the one that ran before any was sent.
        std::uint64_t own = file ? storage::digest_of(file.value()) : origin.replaced_script;
        if (own == 0) own = storage::digest_of(*old);
        const auto movements = source ? std::vector<ScriptFile>() : movement_scripts(room, files);
        or_refuse(room.replace_rules(lua_rules(script)));
        (void)room::reload_scripts(room, movements);
        origin.replaced_script = source ? own : 0;
        log(LogLevel::info, "reloaded " + script.path.string(), room.name());
        return reply(describe(room.rules_health()));
    };
}

constexpr auto rules_routes = std::to_array<Operation>({
    {"POST", "/messages", send_message},
    {"POST", "/rules", reload},
});

}  // namespace

JsonObject describe(const RulesHealth& rules) {
    JsonObject object;
    object.add("status", to_string(rules.status))
        .add("errors", rules.errors)
        .add("overruns", rules.overruns)
        .add("waiting", rules.waiting);
    return rules.errors == 0 ? object.add("last_error", Json{})
                             : object.add("last_error", rules.last_error);
}

std::span<const Operation> rules_operations() {
    return rules_routes;
}

}  // namespace fulcrum::host::api
