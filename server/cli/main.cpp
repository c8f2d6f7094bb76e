#include <cstdio>
#include <cstdlib>
#include <fstream>

#if defined(__GLIBC__)
#include <malloc.h>
#endif

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"

namespace fulcrum::cli {

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

void print_warnings(const Scene& scene) {
    for (const std::string& warning : scene.warnings) {
        std::fprintf(stderr, "warning: %s\n", warning.c_str());
    }
}

void print(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() ||
        std::fflush(stdout) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot write the output");
    }
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
    std::ofstream file(path, std::ios::binary);
    file.write(bytes.data(), std::ssize(bytes));
    file.close();
    if (!file)
        throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
}

namespace {

int run(int argc, char** argv) {
    CLI::App app("Fulcrum, an authoritative physics server for multiplayer games", "fulcrum");
    app.set_version_flag("--version", "fulcrum " FULCRUM_VERSION ", engine revision " +
                                          std::to_string(engine_revision));
    app.require_subcommand(1);
    add_new(app);
    add_test(app);
    add_serve(app);
    add_token(app);
    add_health(app);
    add_simulate(app);
    add_check(app);
    add_replay(app);
    if (argc == 1) {
        std::fputs(app.help().c_str(), stderr);
        return bad_input_status;
    }
    try {
        app.parse(argc, argv);
    } catch (const CLI::RuntimeError& error) {
        return error.get_exit_code();
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : bad_input_status;
    }
    return 0;
}

}  // namespace
}  // namespace fulcrum::cli

int main(int argc, char** argv) {
#if defined(__GLIBC__)
    // Left to itself, glibc raises this bound as arrays are freed, and then keeps the memory of a
    // loaded scene or a closed room for good.
    mallopt(M_MMAP_THRESHOLD, 128 * 1024);  // NOLINT(concurrency-mt-unsafe): no threads yet
#endif
    try {
        return fulcrum::cli::run(argc, argv);
    } catch (const fulcrum::cli::BadInput& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return fulcrum::cli::bad_input_status;
    } catch (const std::bad_alloc&) {
        std::fputs("fulcrum: out of memory\n", stderr);
        return 1;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "fulcrum: %s\n", error.what());
        return 1;
    }
}
