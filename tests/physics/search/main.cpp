// Draws a scene from each seed, and checks laws that need no known answer.
#include <algorithm>
#include <charconv>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <map>

#include "families.hpp"
#include "shrink.hpp"

namespace fulcrum::search {
namespace {

constexpr const char* usage = R"(Usage: physics-search [COUNT [FIRST_SEED]] [OPTION...]

Checks COUNT seeds (10000) from FIRST_SEED (0). Exits with 1 if any breaks a law.

  --family NAME   only those of the seeds that draw this family
  --law NAME      only this law
  --no-shrink     prints failures, and neither shrinks nor writes them
  --out FOLDER    for the scene files (search-failures)
  --trace SEED    prints one seed's every tick and each law's reading, and writes its whole scene
)";

/// One fault can break thousands of seeds, and shrinking takes many runs.
constexpr int most_shrunk_per_family_and_law = 3;

struct Options {
    int count = 10'000, first = 0;
    std::string family, law;
    bool shrink = true, trace = false, help = false;
    std::filesystem::path out = "search-failures";
};

int whole_number(const std::string& word) {
    int value = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (error == std::errc{} && *end == 0 && value >= 0 && value <= 1'000'000'000) return value;
    throw std::runtime_error('"' + word + "\" is neither an option nor a number from 0 to 10^9");
}

template <class Named>
std::string one_of(std::span<const Named> all, const std::string& word) {
    std::string names;
    for (const Named& item : all) {
        if (item.name == word) return word;
        names.append(" ").append(item.name);
    }
    throw std::runtime_error('"' + word + "\" is none of:" + names);
}

Options read_options(const std::vector<std::string>& words) {
    Options options;
    int numbers = 0;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string& word = words[i];
        const auto value = [&] {
            if (++i == words.size()) throw std::runtime_error(word + " needs a value");
            return words[i];
        };
        if (word == "--family") {
            options.family = one_of(families(), value());
        } else if (word == "--law") {
            options.law = one_of(laws(), value());
        } else if (word == "--no-shrink") {
            options.shrink = false;
        } else if (word == "--out") {
            options.out = value();
        } else if (word == "--trace") {
            options.trace = true, options.count = 1, options.first = whole_number(value());
        } else if (word == "--help") {
            options.help = true;
        } else {
            const int number = whole_number(word);
            if (++numbers > 2) throw std::runtime_error("give only a count and a first seed");
            (numbers == 1 ? options.count : options.first) = number;
        }
    }
    return options;
}

std::string describe(const Reading& reading) {
    const std::string index = reading.index < 0 ? "" : ' ' + std::to_string(reading.index);
    std::array<char, 200> line{};
    std::snprintf(line.data(), line.size(), "%.3g %s%s, at tick %d (limit %.3g)", reading.value,
                  reading.what, index.c_str(), reading.tick, reading.limit);
    return line.data();
}

void write_scene(const std::filesystem::path& path, const Scene& scene, const std::string& note) {
    std::filesystem::create_directories(path.parent_path());
    std::ofstream file(path);
    file << scene_file(scene, note) << std::flush;
    if (!file) throw std::runtime_error("cannot write " + path.string());
    std::printf("    fulcrum simulate %s --ticks %d  # bodies: %zu, joints: %zu\n",
                path.string().c_str(), scene.ticks, scene.bodies.size(), scene.joints.size());
}

void print_trace(const Scene& scene, const Run& run) {
    std::printf("%g Hz, size %g m, %g kg, repeatable for %g s\n", scene.world.tick_rate, scene.size,
                run.mass, scene.promises.repeatable_for);
    for (int tick = 0; tick <= run.last_tick(); ++tick) {
        const Sample& now = run.at(tick);
        std::printf("tick %d: substeps %u awake %d energy %.7g kinetic %.4g gap %.3g bend %.3g\n",
                    tick, now.substeps, now.awake, now.energy, now.kinetic, now.gap.amount,
                    now.bend.amount);
        for (int i = 0; i < scene.body_count(); ++i) {
            if (!is_dynamic(scene.bodies[i])) continue;
            const BodySample& body = now.bodies[i];
            const Vec3 v = body.velocity, w = body.angular_velocity;
            std::printf("  body%d at %.6g %.6g %.6g velocity %.4g %.4g %.4g spin %.4g %.4g %.4g\n",
                        i, body.centre.x, body.centre.y, body.centre.z, v.x, v.y, v.z, w.x, w.y,
                        w.z);
        }
    }
}

class Search {
public:
    explicit Search(Options options) : options_(std::move(options)) {}

    /// Whether every seed passed.
    bool run() {
        for (int seed = options_.first; seed < options_.first + options_.count; ++seed) {
            if (!options_.family.empty() && family_of(seed).name != options_.family) continue;
            try {
                check(seed);
            } catch (const std::exception& error) {
                throw std::runtime_error("seed " + std::to_string(seed) + ": " + error.what());
            }
        }
        if (seeds_ == 0) throw std::runtime_error("that leaves no seed to check");
        if (!options_.trace) print_table();
        std::printf("%d of %d seeds failed\n", failed_seeds_, seeds_);
        return failed_seeds_ == 0;
    }

private:
    struct Tally {
        int failed = 0, judged = 0;
    };

    void check(int seed) {
        const std::string family(family_of(seed).name), number = std::to_string(seed);
        const std::string title = "seed " + number + ' ' + family;
        const Scene scene = draw_scene(seed);
        if (!starts_apart(scene)) throw std::logic_error("its bodies start in overlap");
        const Run run = run_scene(scene);
        if (options_.trace) {
            print_trace(scene, run);
            write_scene(options_.out / (number + ".json"), scene, title);
        }
        bool failed = false;
        for (const Law& law : laws()) {
            if (!options_.law.empty() && law.name != options_.law) continue;
            const Verdict verdict = judge(law, scene, run);
            if (!verdict) continue;
            Tally& tally = tallies_[{family_of(seed).name, law.name}];
            ++tally.judged;
            const std::string name(law.name), heading = title + ' ' + name + ": ";
            if (verdict->fails() || options_.trace) {
                std::printf("%s %s%s\n", verdict->fails() ? "FAILS" : "holds", heading.c_str(),
                            describe(*verdict).c_str());
            }
            if (!verdict->fails()) continue;
            failed = true;
            if (++tally.failed > most_shrunk_per_family_and_law || !options_.shrink) continue;
            write_failure(law, shrink(law, {scene, *verdict}), number + '-' + name, heading);
        }
        std::fflush(stdout);
        ++seeds_;
        failed_seeds_ += failed ? 1 : 0;
    }

    void write_failure(const Law& law, const Failure& failure, const std::string& stem,
                       const std::string& heading) const {
        const std::string note = heading + describe(failure.reading);
        write_scene(options_.out / (stem + ".json"), failure.scene, note);
        if (law.twin == nullptr) return;
        write_scene(options_.out / (stem + "-twin.json"), law.twin(failure.scene).scene, note);
    }

    void print_table() const {
        std::printf("\n%-14s", "failed/judged");
        for (const Law& law : laws()) std::printf(" %9s", std::string(law.name).c_str());
        for (const Family& family : families()) {
            std::printf("\n%-14s", std::string(family.name).c_str());
            for (const Law& law : laws()) {
                const auto found = tallies_.find({family.name, law.name});
                std::string cell = "-";
                if (found != tallies_.end()) {
                    const auto [failed, judged] = found->second;
                    cell = std::to_string(failed) + '/' + std::to_string(judged);
                }
                std::printf(" %9s", cell.c_str());
            }
        }
        std::printf("\n\n");
    }

    Options options_;
    std::map<std::pair<std::string_view, std::string_view>, Tally> tallies_;
    int seeds_ = 0, failed_seeds_ = 0;
};

}  // namespace
}  // namespace fulcrum::search

int main(int count, char** words) try {
    namespace search = fulcrum::search;
    const search::Options options = search::read_options({words + 1, words + count});
    if (options.help) return std::fputs(search::usage, stdout), 0;
    return search::Search(options).run() ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "physics-search: %s\n", error.what());
    return 2;
}
