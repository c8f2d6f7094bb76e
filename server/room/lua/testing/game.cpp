// `game`, with which a test does what clients, the backend and the server would.
#include <cmath>
#include <sstream>

#include <fulcrum/base/text.hpp>
#include <fulcrum/room/match.hpp>
#include <fulcrum/script/data.hpp>
#include <fulcrum/wire/limits.hpp>

#include "room/lua/saving/saved_script.hpp"
#include "room/lua/testing/test_library.hpp"

namespace fulcrum::lua {
namespace {

/// So that a test that steps for ever runs out of instructions.
constexpr std::int64_t instructions_per_step = 1000;
constexpr double default_patience = 60;  ///< s

TestedRoom& tested(lua_State* lua) {
    return TestSandbox::of(lua).tested;
}

Room& open_room(lua_State* lua) {
    if (tested(lua).is_closed()) fail(lua, "the room has closed");
    return tested(lua).room;
}

/// Call it after anything that may have run the rules.
int settle(lua_State* lua) {
    tested(lua).close_if_over();
    if (const auto error = tested(lua).take_error()) fail(lua, "the rules failed: " + *error);
    return 0;
}

/// False if the room has closed.
bool take_step(lua_State* lua) {
    settle(lua);
    charge(lua, instructions_per_step);
    if (tested(lua).is_closed()) return false;
    tested(lua).room.step();
    settle(lua);
    return true;
}

lua_Integer ticks_in(lua_State* lua, double seconds) {
    if (!(seconds >= 0 && seconds <= 1e7)) fail(lua, "the seconds must be from 0 to 10,000,000");
    return std::llround(seconds * room_of(lua).world().def().tick_rate);
}

int take_steps(lua_State* lua, lua_Integer count) {
    for (; count > 0 && take_step(lua); --count) {
    }
    return 0;
}

int game_step(lua_State* lua) {
    const lua_Integer count = luaL_optinteger(lua, 1, 1);
    if (count < 0) fail(lua, "the ticks must not be negative");
    return take_steps(lua, count);
}

int game_run_until(lua_State* lua) {
    luaL_checktype(lua, 1, LUA_TFUNCTION);
    const double patience = luaL_optnumber(lua, 2, default_patience);
    const lua_Integer limit = ticks_in(lua, patience);
    for (lua_Integer ticks = 0;; ++ticks) {
        lua_settop(lua, 1);
        lua_pushvalue(lua, 1);
        lua_call(lua, 0, 1);
        if (lua_toboolean(lua, -1) != 0)
            return push(lua, static_cast<double>(ticks) / room_of(lua).world().def().tick_rate);
        if (ticks == limit) break;
        if (!take_step(lua)) fail(lua, "the room closed before the condition held");
    }
    std::ostringstream seconds;
    seconds << patience;
    fail(lua, "the condition did not hold within " + seconds.str() + " s");
}

Identity read_identity(lua_State* lua) {
    static constexpr auto keys = model::spelt("name", "subject", "claims", "spectator");
    Identity who;
    lua_settop(lua, 1);
    if (lua_type(lua, 1) == LUA_TSTRING) {
        who.name = utf8_text({lua, 1, "the name"});
    } else {
        const Options options({lua, 1, "the player"}, keys);
        if (const StackValue name = options["name"]; name.given()) who.name = utf8_text(name);
        if (const StackValue id = options["subject"]; id.given()) who.subject = utf8_text(id);
        if (const StackValue flag = options["spectator"]; flag.given())
            who.spectate = flag.boolean();
        who.claims = to_json(options["claims"], EmptyTable::object);
        if (!who.claims.empty() && !who.claims.starts_with('{'))
            fail(lua, "the claims must be a table with names for keys");
    }
    if (who.subject.empty()) who.subject = who.name;
    for (int number = 1; who.subject.empty(); ++number) {
        const std::string subject = "guest-" + std::to_string(number);
        if (!room_of(lua).find_player(subject)) who.subject = subject;
    }
    return who;
}

int seat_player(lua_State* lua, const Identity& who) {
    const Result<PlayerId> id = open_room(lua).join(who);
    settle(lua);
    if (!id) return push_nil(lua) + push(lua, id.error().message());
    return push(lua, player_handle(id.value()));
}

const Player& person(lua_State* lua) {
    const Player& player = as_player({lua, 1, "the player"});
    if (player.identity.bot) fail(lua, "a bot has no connection");
    return player;
}

int game_reconnect(lua_State* lua) {
    const Identity who = person(lua).identity;
    return seat_player(lua, who);
}

int game_disconnect(lua_State* lua) {
    open_room(lua).disconnect(person(lua).id);
    return settle(lua);
}

int game_leave(lua_State* lua) {
    open_room(lua).leave(as_player({lua, 1, "the player"}).id);
    return settle(lua);
}

int game_send(lua_State* lua) {
    const PlayerId sender = lua_isnil(lua, 1) ? no_player : person(lua).id;
    const CustomMessage message{utf8_text({lua, 2, "the name"}), to_json({lua, 3, "the data"})};
    or_fail(lua, wire::check_size(message));
    open_room(lua).receive(sender, message);
    return settle(lua);
}

Rules& tested_rules(lua_State* lua) {
    const std::shared_ptr<Rules>& rules = room_of(lua).def().rules;
    if (!rules || !rules->script()) fail(lua, "the game has no rules");
    return *rules;
}

int game_call(lua_State* lua) {
    const Timer call{StackValue{lua, 1, "the function's name"}.text(),
                     to_saved({lua, 2, "the data"})};
    tested_rules(lua).on_timer(open_room(lua), call);
    return settle(lua);
}

int game_restart(lua_State* lua) {
    open_room(lua);
    or_fail(lua, tested(lua).restart());
    return settle(lua);
}

int game_reload(lua_State* lua) {
    or_fail(lua, open_room(lua).replace_rules(lua_rules(*tested_rules(lua).script())));
    return settle(lua);
}

/// Appends `{name, data}` to the list on top of the stack, if it has the name that is at `wanted`.
void add_if_named(lua_State* lua, int wanted, const std::string& name, const std::string& data) {
    charge(lua, 1);
    if (!lua_isnil(lua, wanted) && StackValue{lua, wanted, "the name"}.text() != name) return;
    lua_createtable(lua, 0, 3);
    set_field(lua, "name", name);
    push_json(lua, data);
    lua_setfield(lua, -2, "data");
    lua_rawseti(lua, -2, static_cast<lua_Integer>(lua_rawlen(lua, -2)) + 1);
}

int game_messages(lua_State* lua) {
    lua_settop(lua, 2);
    const PlayerId player = StackValue{lua, 1, "the player"}.handle(Handle::Kind::player).id();
    lua_newtable(lua);
    for (const auto& message : tested(lua).messages[player])
        add_if_named(lua, 2, message->name, message->data);
    return 1;
}

int game_events(lua_State* lua) {
    lua_settop(lua, 1);
    lua_newtable(lua);
    for (const Report& event : tested(lua).events) add_if_named(lua, 1, event.name, event.text);
    return 1;
}

int push_rules_state(lua_State* lua) {
    const std::string text = or_fail(lua, tested_rules(lua).save(room_of(lua)));
    const std::optional<SavedScript> saved = SavedScript::parse(text);
    if (!saved) fail(lua, "the rules' state cannot be read");
    charge(lua, std::ssize(saved->state) / 8);
    push_saved(lua, saved->state);
    push(lua, SavedScript::variables_key);
    lua_pushnil(lua);
    lua_rawset(lua, -3);
    return 1;
}

constexpr auto game_functions = std::to_array<Function>({
    {"join", [](lua_State* lua) { return seat_player(lua, read_identity(lua)); }, 100, 1},
    {"leave", game_leave, 100, 1},
    {"disconnect", game_disconnect, 100, 1},
    {"reconnect", game_reconnect, 100, 1},
    {"send", game_send, 100, 3},
    {"call", game_call, 100, 2},
    {"step", game_step, 4, 1},
    {"run", [](lua_State* lua) { return take_steps(lua, ticks_in(lua, luaL_checknumber(lua, 1))); },
     4, 1},
    {"run_until", game_run_until, 4, 2},
    {"restart", game_restart, 10'000, 0},
    {"reload", game_reload, 10'000, 0},
    {"messages", game_messages, 4, 2},
    {"events", game_events, 4, 1},
});

int game_field(lua_State* lua) {
    const std::string key = StackValue{lua, 2, "the key"}.text();
    if (key == "state") {
        if (writes_to_copy(lua, key))
            fail(lua, "game.state is a copy; change the match with game.call or game.send");
        return push_rules_state(lua);
    }
    const MatchState& match = match_state(room_of(lua));
    if (key == "closed") return push(lua, match.closing);
    if (key == "result") return push_json(lua, match.result);
    std::vector<std::string_view> names{"state", "closed", "result"};
    for (const Function& function : game_functions) names.emplace_back(function.name);
    fail(lua, "`game` has no " + in_quotes(key) + did_you_mean(key, names));
}

constexpr std::array<Function, 1> game_metamethods{{{"__index", game_field}}};

}  // namespace

void open_game(lua_State* lua) {
    lua_newtable(lua);
    add_functions(lua, game_functions);
    lua_newtable(lua);
    add_functions(lua, game_metamethods);
    lua_setmetatable(lua, -2);
    lua_setglobal(lua, "game");
}

}  // namespace fulcrum::lua
