// A Lua state that can neither reach outside nor use more than its share.
//
// Lua is compiled as C++, so raising an error unwinds C++ frames as an exception does.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <fulcrum/script/interpreter.hpp>

namespace fulcrum::lua {

using CpuTime = std::chrono::nanoseconds;

/// Bounds what one instruction can cost, since comparing two strings is one instruction.
inline constexpr std::size_t max_string_bytes = std::size_t{64} << 10;
/// A controller also runs within a player's frame, on source that the player did not choose.
inline constexpr std::size_t max_controller_string_bytes = std::size_t{4} << 10;

/// What a call may use, or has used.
struct Usage {
    std::int64_t instructions = 0;  ///< Work that is done in C++ is priced in these too.
    CpuTime time{};
};

struct Outcome {
    std::optional<std::string> error;  ///< Starts with the file and the line, where known.
    bool overran = false;              ///< The error is that a budget ran out.
    Usage spent{};
};

class Sandbox {
public:
    /// A controller's has the same hashes in every process, and limits that are no scene's quotas.
    /// Its calls are many and short, so one is timed only from its thousandth instruction.
    enum class Use : std::uint8_t { rules, controller };

    Sandbox(std::size_t memory, std::function<CpuTime()> cpu_clock, Use use = Use::rules);
    ~Sandbox();
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;

    static Sandbox& of(lua_State* lua) { return **static_cast<Sandbox**>(lua_getextraspace(lua)); }

    /// Runs `work` with an empty stack, and catches its errors. A call made within another draws
    /// on that one's budget instead.
    Outcome run(Usage budget, const std::function<void(lua_State*)>& work);
    /// Raises an error once the budget is spent, and again each time after that.
    void charge(std::int64_t instructions);

    /// Runs `work`, which is none of the script's code, with memory to spare. So what a script
    /// holds can be saved and read back however near to its quota it has come.
    Outcome run_with_headroom(Usage budget, const std::function<void(lua_State*)>& work);
    /// Lets a script that was handed too large a `state` run for long enough to trim it.
    void accept_present_memory();
    [[nodiscard]] std::size_t memory_quota() const { return memory_quota_; }

    [[nodiscard]] bool is_running() const { return depth_ > 0; }

    [[nodiscard]] Use use() const { return use_; }
    /// In bytes.
    [[nodiscard]] std::size_t longest_string() const {
        return use_ == Use::rules ? max_string_bytes : max_controller_string_bytes;
    }

    std::uint64_t random_state = 0;
    /// Where a pointer is too small for a handle, it is a place in this list.
    std::vector<std::uint64_t> handles;
    VectorTypes vector_types;
    std::function<void(std::string line)> on_print;

private:
    static void* allocate(void* sandbox, void* block, std::size_t old_size, std::size_t size);
    static void on_count(lua_State* lua, lua_Debug* event);
    void count_every(int instructions);
    void check_memory();
    [[noreturn]] void overrun(const std::string& cause);
    [[nodiscard]] CpuTime cpu_time() const { return cpu_clock_ ? cpu_clock_() : CpuTime{}; }
    /// As in " (quotas.memory)", where a scene can raise the limit.
    [[nodiscard]] std::string quota(const char* key) const;

    Use use_;
    std::size_t memory_quota_;
    std::size_t memory_allowed_;  ///< Between instructions.
    std::size_t memory_ceiling_;  ///< At any moment.
    std::size_t memory_ = 0;
    bool made_long_string_ = false;
    std::function<CpuTime()> cpu_clock_;
    lua_State* lua_ = nullptr;

    int depth_ = 0;
    Usage budget_;
    std::int64_t spent_ = 0;
    std::int64_t next_check_ = 0;  ///< Of `spent_`.
    std::optional<CpuTime> started_;
    std::string overrun_;  ///< The error, once a budget has run out.
};

inline void charge(lua_State* lua, std::int64_t instructions) {
    Sandbox::of(lua).charge(instructions);
}

/// Charges for copying or scanning.
inline void charge_bytes(lua_State* lua, std::size_t bytes) {
    charge(lua, static_cast<std::int64_t>(bytes / 8));
}

/// Raises an error at the script's current line.
[[noreturn]] void fail(lua_State* lua, const std::string& message);

/// A C++ function that a script may call.
struct Function {
    const char* name;
    lua_CFunction call;
    int cost = 4;                ///< instructions
    int arguments = any_number;  ///< The most that it takes, with its `self`.

    static constexpr int any_number = -1;
};

/// The one that is running.
const Function& running_function(lua_State* lua);
/// Charges for it, counts its arguments, and calls it.
int call_function(lua_State* lua);

/// Sets them as fields of the table on top of the stack. `functions` must outlive the sandbox.
void add_functions(lua_State* lua, std::span<const Function> functions,
                   lua_CFunction caller = call_function);

/// The parts of Lua's standard library that are safe, each with its price.
void open_library(lua_State* lua);
/// The part of that whose results are the same in every process, and which can neither catch an
/// error nor get round a frozen table.
void open_pure_library(lua_State* lua);
/// Replaces the functions that take patterns, in the table on top of the stack.
void add_pattern_functions(lua_State* lua);

/// Pushes a list of a table's keys in an order that is the same on every run: numbers, strings,
/// booleans, and then handles. Gives how many there are.
lua_Integer push_sorted_keys(lua_State* lua, int table);

}  // namespace fulcrum::lua
