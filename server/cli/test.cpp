#include <algorithm>
#include <cctype>
#include <set>

#include <CLI/CLI.hpp>

#include <fulcrum/base/printable.hpp>
#include <fulcrum/base/text.hpp>
#include <fulcrum/room/game_tests.hpp>
#include <fulcrum/scene/scripts.hpp>

#include "cli/commands.hpp"
#include "cli/games.hpp"

namespace fulcrum::cli {
namespace {

namespace fs = std::filesystem;

struct TestOptions {
    std::string game = ".";
    std::string filter;
    std::uint64_t seed = 0;
    std::string record;
    bool verbose = false;
};

/// Lower-case letters and digits, with a dash for each run of anything else.
std::string as_file_name(std::string_view text) {
    constexpr std::size_t longest = 100;
    std::string name;
    for (const unsigned char c : text.substr(0, longest)) {
        if (std::isalnum(c) != 0) {
            name += static_cast<char>(std::tolower(c));
        } else if (!name.empty() && !name.ends_with('-')) {
            name += '-';
        }
    }
    if (name.ends_with('-')) name.pop_back();
    return name.empty() ? "test" : name;
}

class TestReport {
public:
    explicit TestReport(const TestOptions& options) : options_(options) {}

    void add(const std::string& file, const GameTestResult& result) {
        if (!result.has_opened && result.name.empty()) refuse_game(result);
        ++(result.error ? failed : passed);
        std::string out = (result.error ? "FAIL  " : "ok    ") + file +
                          (result.name.empty() ? "" : ": " + printable(result.name, 200)) + '\n';
        const auto add_line = [&](const std::string& line) { out += "      " + line + '\n'; };
        if (result.error || options_.verbose) std::ranges::for_each(result.log, add_line);
        if (result.error) {
            add_line(printable(*result.error, 2000));
            add_line("at tick " + std::to_string(result.ticks) + ", with seed " +
                     std::to_string(result.seed));
        }
        if (!result.recording.empty())
            add_line("watch it: fulcrum replay --serve " + save_recording(file, result).string());
        print(out);
    }

    unsigned passed = 0, failed = 0;

private:
    /// Every file would fail alike.
    [[noreturn]] static void refuse_game(const GameTestResult& result) {
        for (const std::string& line : result.log) print(line + '\n');
        throw BadInput(result.error.value_or(""));
    }

    fs::path save_recording(const std::string& file, const GameTestResult& result) {
        const std::string base = as_file_name(fs::path(file).stem().string() + ' ' + result.name);
        std::string name = base;
        for (int n = 2; !recordings_.insert(name).second; ++n)
            name = base + '-' + std::to_string(n);
        fs::path path = fs::path(options_.record) / (name + ".recording");
        write_file(path, fulcrum::as_text(result.recording));
        return path;
    }

    const TestOptions& options_;
    std::set<std::string> recordings_;
};

void test_game(const TestOptions& options) {
    const auto scene = std::make_shared<const Scene>(or_exit(open_scene(options.game)));
    print_warnings(*scene);
    const FileReader files = files_of(*scene);
    const fs::path folder = fs::path(scene->origin).parent_path();
    std::vector<std::string> paths = or_exit(list_scripts(folder, files));
    std::erase_if(paths, [](const fs::path& path) { return path.parent_path() != "tests"; });
    if (paths.empty()) throw BadInput((folder / "tests").string() + " has no .lua file to run");
    if (!options.record.empty()) {
        std::error_code error;
        fs::create_directories(options.record, error);
        if (error) throw BadInput("--record: " + options.record + ": " + error.message());
    }

    TestReport report(options);
    for (const std::string& path : paths) {
        const bool is_chosen = path.find(options.filter) != std::string::npos;
        run_game_tests({.scene = scene,
                        .file = or_exit(load_script(folder / path, folder, files)),
                        .seed = options.seed,
                        .filter = is_chosen ? "" : options.filter,
                        .record = !options.record.empty()},
                       [&](const GameTestResult& result) { report.add(path, result); });
    }
    if (report.passed + report.failed == 0) {
        throw BadInput(options.filter.empty()
                           ? (folder / "tests").string() + " has no test"
                           : "no test or file has " + in_quotes(options.filter) + " in its name");
    }
    print(std::to_string(report.passed) + " passed, " + std::to_string(report.failed) +
          " failed\n");
    if (report.failed > 0) throw CLI::RuntimeError(1);
}

}  // namespace

void add_test(CLI::App& app) {
    const auto options = std::make_shared<TestOptions>();
    CLI::App* command = app.add_subcommand("test", "Run a game's tests/*.lua, with no network");
    command->add_option("game", options->game, "A game's folder or scene, or a bundled game")
        ->capture_default_str();
    command->add_option("--filter", options->filter,
                        "Run only the tests that have this in their name or their file's");
    command->add_option("--seed", options->seed, "Of math.random, for the tests that name none")
        ->capture_default_str();
    command->add_option("--record", options->record, "Folder for a recording of each test");
    command->add_flag("--verbose", options->verbose,
                      "Show what is printed and emitted in the tests that pass too");
    command->callback([options] { test_game(*options); });
}

}  // namespace fulcrum::cli
