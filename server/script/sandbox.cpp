#include <fulcrum/script/sandbox.hpp>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <utility>

namespace fulcrum::lua {
namespace {

constexpr int instructions_per_hook = 100;
constexpr std::int64_t instructions_per_clock_reading = 1000;
constexpr std::size_t bytes_allocated_per_instruction = 32;
constexpr std::size_t bytes_collected_per_instruction = 128;
/// Lua's own bytes in a string's block, which differ between its releases.
constexpr std::size_t string_overhead = 64;

/// As in "rules.lua:12:", for the innermost Lua function; empty if none is running.
std::string current_line(lua_State* lua) {
    lua_Debug frame{};
    for (int level = 0; lua_getstack(lua, level, &frame) != 0; ++level) {
        lua_getinfo(lua, "Sl", &frame);
        if (frame.currentline <= 0) continue;
        return std::string(frame.short_src) + ':' + std::to_string(frame.currentline) + ':';
    }
    return {};
}

/// Makes any error a string that starts with its place.
int locate_error(lua_State* lua) {
    std::string message = lua_isstring(lua, 1) != 0
                              ? lua_tostring(lua, 1)
                              : std::string("raised a ") + luaL_typename(lua, 1) + " as an error";
    const std::string place = current_line(lua);
    const std::string file = place.substr(0, place.rfind(':', place.size() - 2) + 1);
    if (!message.starts_with(file)) message = place + ' ' + message;
    lua_pushstring(lua, message.c_str());
    return 1;
}

/// Lua would catch any other exception too, but lose its message.
template <class Work>
int translating_exceptions(lua_State* lua, const Work& work) {
#ifdef __wasm__
    return (void)lua, work();  // There, nothing else is ever thrown.
#else
    try {
        return work();
    } catch (const std::exception& error) {
        fail(lua, error.what());
    }
#endif
}

int call_work(lua_State* lua) {
    const auto* work = static_cast<const std::function<void(lua_State*)>*>(lua_touserdata(lua, 1));
    lua_settop(lua, 0);
    return translating_exceptions(lua, [&] { return (*work)(lua), 0; });
}

void push_address(lua_State* lua, const void* address) {
    lua_pushlightuserdata(lua, const_cast<void*>(address));  // NOLINT(*-const-cast): only read
}

}  // namespace

unsigned hash_seed(const void* sandbox) {
    const auto* owner = static_cast<const Sandbox*>(sandbox);
    if (!owner || owner->use() == Sandbox::Use::controller) return 0;
    // Players choose some of the rules' strings, and must not be able to make them collide.
    return static_cast<unsigned>(std::bit_cast<std::uintptr_t>(sandbox) >> 4);
}

Sandbox::Sandbox(std::size_t memory, std::function<CpuTime()> cpu_clock, Use use)
    : use_(use),
      memory_quota_(memory),
      memory_allowed_(memory),
      memory_ceiling_(2 * memory),
      cpu_clock_(std::move(cpu_clock)) {
    lua_ = lua_newstate(allocate, this);
    if (!lua_) throw std::bad_alloc();
    *static_cast<Sandbox**>(lua_getextraspace(lua_)) = this;
}

Sandbox::~Sandbox() {
    lua_close(std::exchange(lua_, nullptr));
}

// An allocator cannot tell which line is running, nor collect garbage. So it grants up to twice the
// quota, and leaves the verdict to the hook, which it sets off at the very next instruction.
void* Sandbox::allocate(void* sandbox, void* block, std::size_t old_size, std::size_t size) {
    Sandbox& self = *static_cast<Sandbox*>(sandbox);
    const bool is_string = !block && old_size == LUA_TSTRING;  // A new block's "size" is its type.
    if (!block) old_size = 0;
    if (size == 0) {
        std::free(block);  // NOLINT(*-no-malloc)
        self.memory_ -= old_size;
        return nullptr;
    }
    const std::size_t growth = size > old_size ? size - old_size : 0;
    if (growth > self.memory_ceiling_ - std::min(self.memory_, self.memory_ceiling_))
        return nullptr;
    void* moved = std::realloc(block, size);  // NOLINT(*-no-malloc)
    if (!moved) return nullptr;

    self.memory_ += size - old_size;
    self.spent_ += static_cast<std::int64_t>(growth / bytes_allocated_per_instruction);
    if (is_string && size > self.longest_string() + string_overhead) self.made_long_string_ = true;
    if (self.lua_ && (self.made_long_string_ || self.memory_ > self.memory_allowed_)) {
        self.count_every(1);
    }
    return moved;
}

void Sandbox::count_every(int instructions) {
    lua_sethook(lua_, on_count, LUA_MASKCOUNT, instructions);
}

void Sandbox::on_count(lua_State* lua, lua_Debug* /*event*/) {
    Sandbox& self = of(lua);
    const int count = lua_gethookcount(lua);
    self.charge(count);
    if (count == 1) self.check_memory();
}

void Sandbox::check_memory() {
    if (made_long_string_) {
        overrun("a string may hold at most " + std::to_string(longest_string()) + " bytes");
    }
    if (memory_ > memory_allowed_) {
        charge(static_cast<std::int64_t>(memory_ / bytes_collected_per_instruction));
        lua_gc(lua_, LUA_GCCOLLECT);
    }
    if (memory_ > memory_allowed_) {
        overrun("ran out of memory: " +
                std::string(use_ == Use::rules ? "quotas.memory" : "the limit") + " is " +
                std::to_string(memory_quota_) + " bytes");
    }
    count_every(instructions_per_hook);
}

void Sandbox::charge(std::int64_t instructions) {
    spent_ += std::clamp<std::int64_t>(instructions, 0, INT64_MAX >> 16);
    if (spent_ < next_check_) return;
    if (!overrun_.empty()) overrun({});
    if (spent_ > budget_.instructions) {
        overrun("ran out of instructions: is this an endless loop?" + quota("instructions"));
    }
    const CpuTime now = cpu_time();
    if (!started_) started_ = now;
    if (now - *started_ > budget_.time) overrun("ran out of time" + quota("instructions"));
    next_check_ = spent_ + instructions_per_clock_reading;
}

std::string Sandbox::quota(const char* key) const {
    return use_ == Use::rules ? " (quotas." + std::string(key) + ')' : std::string();
}

// From here on every instruction and every library call fails, so nothing can catch this and go on.
void Sandbox::overrun(const std::string& cause) {
    if (overrun_.empty()) {
        const std::string place = current_line(lua_);
        overrun_ = place.empty() ? cause : place + ' ' + cause;
    }
    next_check_ = 0;
    count_every(1);
    fail(lua_, overrun_);
}

Outcome Sandbox::run(Usage budget, const std::function<void(lua_State*)>& work) {
    if (lua_checkstack(lua_, 3) == 0) return {.error = "stack overflow"};
    const bool outermost = depth_++ == 0;
    if (outermost) {
        budget_ = budget;
        spent_ = 0;
        next_check_ = std::min(budget.instructions, instructions_per_clock_reading);
        started_ = use_ == Use::rules ? std::optional(cpu_time()) : std::nullopt;
        made_long_string_ = false;
        overrun_.clear();
        count_every(instructions_per_hook);
    }
    const int top = lua_gettop(lua_);
    lua_pushcfunction(lua_, locate_error);
    lua_pushcfunction(lua_, call_work);
    push_address(lua_, &work);
    const int status = lua_pcall(lua_, 1, 0, top + 1);
    --depth_;

    Outcome outcome;
    if (!overrun_.empty()) {
        // Within another call, it is that one's to report.
        if (outermost) outcome = {overrun_, true};
    } else if (status == LUA_ERRMEM) {
        outcome = {"ran out of memory" + quota("memory"), true};
    } else if (status != LUA_OK) {
        outcome.error = lua_type(lua_, -1) == LUA_TSTRING ? lua_tostring(lua_, -1) : "failed";
    }
    lua_settop(lua_, top);
    if (outermost) {
        // The price that ran a budget out was never paid in full.
        outcome.spent = {std::min(spent_ + instructions_per_hook / 2, budget_.instructions),
                         started_ ? cpu_time() - *started_ : CpuTime{}};
    }
    return outcome;
}

Outcome Sandbox::run_with_headroom(Usage budget, const std::function<void(lua_State*)>& work) {
    const std::size_t usual = std::exchange(memory_ceiling_, 4 * memory_ceiling_);
    Outcome outcome = run(budget, work);
    memory_ceiling_ = usual;
    if (memory_ > memory_allowed_) lua_gc(lua_, LUA_GCCOLLECT);
    return outcome;
}

void Sandbox::accept_present_memory() {
    if (memory_ <= memory_quota_) return;
    memory_allowed_ = std::min(memory_, 2 * memory_quota_) + memory_quota_ / 16;
    memory_ceiling_ = memory_allowed_ + memory_quota_;
}

void fail(lua_State* lua, const std::string& message) {
    const std::string place = current_line(lua);
    const bool located = place.empty() || message.starts_with(place);
    lua_pushstring(lua, (located ? message : place + ' ' + message).c_str());
    lua_error(lua);
    std::abort();  // lua_error never returns, but is not declared so.
}

const Function& running_function(lua_State* lua) {
    return *static_cast<const Function*>(lua_touserdata(lua, lua_upvalueindex(1)));
}

int call_function(lua_State* lua) {
    const Function& function = running_function(lua);
    charge(lua, function.cost);
    for (int i = lua_gettop(lua); function.arguments >= 0 && i > function.arguments; --i) {
        if (!lua_isnil(lua, i)) fail(lua, "too many arguments to " + std::string(function.name));
    }
    return translating_exceptions(lua, [&] { return function.call(lua); });
}

void add_functions(lua_State* lua, std::span<const Function> functions, lua_CFunction caller) {
    for (const Function& function : functions) {
        push_address(lua, &function);
        lua_pushcclosure(lua, caller, 1);
        lua_setfield(lua, -2, function.name);
    }
}

}  // namespace fulcrum::lua
