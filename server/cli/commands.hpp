// Each subcommand declares its flags, and does its work in the callback that it sets.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include <fulcrum/scene/scene.hpp>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace fulcrum::cli {

void add_new(CLI::App& app);
void add_test(CLI::App& app);
void add_serve(CLI::App& app);
void add_token(CLI::App& app);
void add_health(CLI::App& app);
void add_simulate(CLI::App& app);
void add_check(CLI::App& app);
void add_replay(CLI::App& app);

inline constexpr int bad_input_status = 2;

/// Ends the program with its message and status 2. Any other exception gives status 1.
struct BadInput : std::runtime_error {
    using std::runtime_error::runtime_error;
};

template <class T>
T or_exit(Result<T> result) {
    if (!result) throw BadInput(result.error().message());
    return std::move(result).value();
}

inline void or_exit(const Status& status) {
    if (!status) throw BadInput(status.error().message());
}

/// An environment variable's value; empty if it is not set.
std::string variable(const char* name);
/// Writes the loader's warnings to standard error.
void print_warnings(const Scene& scene);
/// Writes to standard output, and throws if it cannot.
void print(std::string_view text);
/// Throws if it cannot.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace fulcrum::cli
