// Compiles Lua from its own, unchanged source. Macros replace whatever would make a result depend
// on the C library or the locale, and give tables a read-only flag.
//
// NOLINTBEGIN(*-macro-usage, *-macro-parentheses, *-deprecated-headers, *-suspicious-include)
#define LUA_CORE
#define LUA_LIB
#include <fulcrum/script/interpreter.hpp>

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <locale.h>
#include <math.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <type_traits>
#include <unordered_set>
#include <vector>

#include "script/portable_math.hpp"

namespace {

/// As `snprintf` in the C locale. The sign of a NaN differs between processors, so none is shown.
template <class T>
int format_portably(char* out, std::size_t size, const char* form, T value) {
    if constexpr (std::is_floating_point_v<T>) {
        const int length = snprintf(out, size, form, __builtin_isnan(value) ? fabs(value) : value);
        const char* point = localeconv()->decimal_point;
        char* found = strstr(out, point);
        if (!found) return length;
        const std::size_t width = strlen(point);
        *found = '.';
        memmove(found + 1, found + width, strlen(found + width) + 1);
        return length + 1 - static_cast<int>(width);
    } else {
        return snprintf(out, size, form, value);
    }
}

/// As `strtod` in the C locale.
double parse_portably(const char* text, char** end) {
    const std::string_view point = localeconv()->decimal_point;
    if (point == ".") return strtod(text, end);
    std::string local(text, std::min(strlen(text), std::string_view(text).find(point)));
    const std::size_t at = local.find('.');
    if (at != std::string::npos) local.replace(at, 1, point);
    char* stop = nullptr;
    const double value = strtod(local.c_str(), &stop);
    auto taken = static_cast<std::size_t>(stop - local.c_str());
    if (at < taken) taken -= point.size() - 1;
    *end = const_cast<char*>(text) + taken;  // NOLINT(*-const-cast): as `strtod` does
    return value;
}

}  // namespace

// On Windows Lua would do without `log2`, and read and write hexadecimal numbers in its own way.
#ifdef LUA_USE_C89
#undef LUA_USE_C89
#define lua_strx2number lua_str2number
#define lua_number2strx(L, out, size, form, n) ((void)L, l_sprintf(out, size, form, n))
#endif

#undef l_sprintf
#undef lua_str2number
#undef lua_getlocaledecpoint
#undef toupper
#undef tolower
#define l_sprintf format_portably
#define lua_str2number parse_portably
#define lua_getlocaledecpoint() '.'
#define strcoll strcmp
#define toupper(c) ((c) >= 'a' && (c) <= 'z' ? (c) - 'a' + 'A' : (c))
#define tolower(c) ((c) >= 'A' && (c) <= 'Z' ? (c) - 'A' + 'a' : (c))
#define luai_numpow(L, a, b) ((void)L, fulcrum::lua::portable::pow(a, b))
#define luai_makeseed(L) fulcrum::lua::hash_seed(G(L)->ud)
#define l_randomizePivot() 0U
#define l_signalT int
// No script is given a function that opens a file or reads the time, so none is linked.
#define fopen(name, mode) nullptr
#define freopen(name, mode, file) nullptr
#define time(out) 0

#ifdef __wasm__
// The C++ library has no exceptions, but the machine's own run destructors all the same.
#define LUAI_THROW(L, jump) __builtin_wasm_throw(0, jump)
#define LUAI_TRY(L, jump, work) \
    try {                       \
        work                    \
    } catch (...) {             \
    }
#define luai_jmpbuf int
#endif

inline namespace fulcrum_lua {

#include <lgc.h>
#include <lstate.h>
#include <ltable.h>
#include <lvm.h>

namespace {

/// In `Table::flags`, whose lower bits remember missing metamethods and whose highest is the
/// array's.
constexpr lu_byte frozen_flag = 1U << 6;
static_assert((frozen_flag & (maskflags | BITRAS)) == 0);

/// `key` or `slot` says which entry, where either is known.
[[noreturn]] void refuse_write(lua_State* lua, Table* table, const TValue* key, const TValue* slot);

void check_writable(lua_State* lua, Table* table, const TValue* key, const TValue* slot) {
    if ((table->flags & frozen_flag) != 0) [[unlikely]]
        refuse_write(lua, table, key, slot);
}

}  // namespace

// Every assignment to a key that a table has already goes through this.
#undef luaV_finishfastset
#define luaV_finishfastset(L, t, slot, v)            \
    {                                                \
        check_writable(L, hvalue(t), nullptr, slot); \
        setobj2t(L, const_cast<TValue*>(slot), v);   \
        luaC_barrierback(L, gcvalue(t), v);          \
    }

// clang-format off
#include <lzio.c>
#include <lctype.c>
#include <lopcodes.c>
#include <lmem.c>
#include <lundump.c>
#include <ldump.c>
#include <lstate.c>
#include <lgc.c>
#include <llex.c>
#include <lcode.c>
#include <lparser.c>
#include <ldebug.c>
#include <lfunc.c>
#include <lobject.c>
#include <ltm.c>
#include <lstring.c>
#include <ltable.c>
#include <ldo.c>
// And every assignment to a new key through this.
#define luaH_finishset(L, t, key, slot, v) \
    (check_writable(L, t, key, nullptr), luaH_finishset(L, t, key, slot, v))
#include <lvm.c>
#undef luaH_finishset
#include <lapi.c>
#include <lauxlib.c>
#include <lbaselib.c>
#include <lstrlib.c>
#include <ltablib.c>
#include <lutf8lib.c>

#define sin fulcrum::lua::portable::sin
#define cos fulcrum::lua::portable::cos
#define tan fulcrum::lua::portable::tan
#define asin fulcrum::lua::portable::asin
#define acos fulcrum::lua::portable::acos
#define atan2 fulcrum::lua::portable::atan2
#define exp fulcrum::lua::portable::exp
#define log fulcrum::lua::portable::log
#define log2 fulcrum::lua::portable::log2
#define log10 fulcrum::lua::portable::log10
#include <lmathlib.c>
// clang-format on

namespace {

constexpr const char* only_state_lasts =
    "only `state` may last between calls, since nothing else is rolled back";

void refuse_write(lua_State* lua, Table* table, const TValue* key, const TValue* slot) {
    const char* name = key && ttisstring(key) ? getstr(tsvalue(key)) : nullptr;
    for (int i = 0; slot && i < sizenode(table); ++i) {
        const Node* node = gnode(table, i);
        if (gval(node) == slot && keyisshrstr(node)) name = getstr(keystrval(node));
    }
    if (table == hvalue(luaH_getint(hvalue(&G(lua)->l_registry), LUA_RIDX_GLOBALS))) {
        luaG_runerror(lua, "cannot assign to the global '%s': %s. Is `local` missing?",
                      name ? name : "?", only_state_lasts);
    }
    luaG_runerror(lua, "cannot assign to %s of a table that was made outside this call: %s",
                  name ? luaO_pushfstring(lua, "'%s'", name) : "an item", only_state_lasts);
}

/// Also looks in the functions that this one makes, since they share its upvalues.
void refuse_assignments(lua_State* lua, const Proto& code, int upvalue) {
    for (int pc = 0; pc < code.sizecode; ++pc) {
        if (GET_OPCODE(code.code[pc]) != OP_SETUPVAL || GETARG_B(code.code[pc]) != upvalue)
            continue;
        const char* cause =
            lua_pushfstring(lua, "cannot assign to '%s', a local outside the function: %s",
                            getstr(code.upvalues[upvalue].name), only_state_lasts);
        luaG_addinfo(lua, cause, code.source, luaG_getfuncline(&code, pc));
        lua_error(lua);
    }
    for (const Proto* inner : std::span(code.p, static_cast<std::size_t>(code.sizep))) {
        for (int i = 0; i < inner->sizeupvalues; ++i) {
            const Upvaldesc& shared = inner->upvalues[i];
            if (shared.instack == 0 && shared.idx == upvalue) refuse_assignments(lua, *inner, i);
        }
    }
}

/// Walks with Lua's own stack as its list of what is left to visit.
class Freezer {
public:
    explicit Freezer(lua_State* lua) : lua_(lua), bottom_(lua_gettop(lua)) {}

    void run(int root) {
        lua_pushvalue(lua_, root);
        while (lua_gettop(lua_) > bottom_) {
            const int place = lua_gettop(lua_);
            if (lua_istable(lua_, place)) visit_table(place);
            if (lua_isfunction(lua_, place)) visit_function(place);
            lua_copy(lua_, -1, place);
            lua_pop(lua_, 1);
        }
    }

private:
    void visit_table(int place) {
        Table* table = hvalue(index2value(lua_, place));
        if ((table->flags & frozen_flag) != 0) return;
        table->flags |= frozen_flag;
        for (lua_pushnil(lua_); lua_next(lua_, place) != 0;) {
            luaL_checkstack(lua_, 4, nullptr);
            lua_pushvalue(lua_, -2);
        }
    }

    void visit_function(int place) {
        if (!functions_.insert(lua_topointer(lua_, place)).second) return;
        const TValue* function = index2value(lua_, place);
        if (!ttisLclosure(function)) {
            // Of the library's functions only an iterator holds a table, and it keeps its place.
            if (ttisCclosure(function) && ttistable(&clCvalue(function)->upvalue[0])) {
                luaL_error(lua_, "cannot keep the iterator of `pairs`: %s", only_state_lasts);
            }
            return;
        }
        const Proto& code = *clLvalue(function)->p;
        luaL_checkstack(lua_, code.sizeupvalues + 4, nullptr);
        for (int i = 0; i < code.sizeupvalues; ++i) {
            refuse_assignments(lua_, code, i);
            lua_getupvalue(lua_, place, i + 1);
        }
    }

    lua_State* lua_;
    int bottom_;
    std::unordered_set<const void*> functions_;
};

Table* metatable_for(const fulcrum::lua::VectorTypes& types, std::size_t components) {
    return static_cast<Table*>(components == 3 ? types.vec : types.quat);
}

}  // namespace

}  // namespace fulcrum_lua

namespace fulcrum::lua {

void freeze(lua_State* lua, int index) {
    Freezer(lua).run(lua_absindex(lua, index));
}

void refuse_new_value(lua_State* lua, int function, int parameter) {
    const TValue* value = index2value(lua, function);
    if (!ttisLclosure(value) || clLvalue(value)->p->numparams <= parameter) return;
    // A parameter has the register of its place, and no other variable ever does.
    const Proto& code = *clLvalue(value)->p;
    for (int pc = 0; pc < code.sizecode; ++pc) {
        const Instruction step = code.code[pc];
        if (testAMode(GET_OPCODE(step)) == 0 || GETARG_A(step) != parameter) continue;
        const char* cause =
            lua_pushfstring(lua, "a new value of '%s' would be lost; assign to its fields",
                            luaF_getlocalname(&code, parameter + 1, pc));
        luaG_addinfo(lua, cause, code.source, luaG_getfuncline(&code, pc));
        lua_error(lua);
    }
}

void refuse_if_frozen(lua_State* lua, int table) {
    check_writable(lua, hvalue(index2value(lua, table)), nullptr, nullptr);
}

VectorTypes find_vector_types(lua_State* lua, const char* vec, const char* quat) {
    const auto take_object = [lua] {
        void* object = gcvalue(index2value(lua, -1));
        luaL_ref(lua, LUA_REGISTRYINDEX);
        return object;
    };
    VectorTypes types;
    luaL_getmetatable(lua, vec);
    types.vec = take_object();
    luaL_getmetatable(lua, quat);
    types.quat = take_object();
    for (const char* letter = "xyzw"; void*& key : types.keys) {
        lua_pushlstring(lua, letter++, 1);
        key = take_object();
    }
    return types;
}

void push_vector(lua_State* lua, const VectorTypes& types, std::span<const double> components) {
    lua_createtable(lua, 0, static_cast<int>(components.size()));
    Table* table = hvalue(index2value(lua, -1));
    for (std::size_t i = 0; i < components.size(); ++i) {
        TValue key, value;
        setsvalue(lua, &key, static_cast<TString*>(types.keys[i]));
        setfltvalue(&value, components[i]);
        luaH_newkey(lua, table, &key, &value);
    }
    table->metatable = metatable_for(types, components.size());
    luaC_objbarrier(lua, table, table->metatable);
}

bool read_vector(lua_State* lua, const VectorTypes& types, int index,
                 std::span<double> components) {
    const TValue* value = index2value(lua, index);
    if (!ttistable(value) || hvalue(value)->metatable != metatable_for(types, components.size())) {
        return false;
    }
    for (std::size_t i = 0; i < components.size(); ++i) {
        const TValue* part = luaH_getshortstr(hvalue(value), static_cast<TString*>(types.keys[i]));
        if (!ttisnumber(part)) return false;
        components[i] = nvalue(part);
    }
    return true;
}

}  // namespace fulcrum::lua
// NOLINTEND(*-macro-usage, *-macro-parentheses, *-deprecated-headers, *-suspicious-include)
