#include <fulcrum/host/processors.hpp>

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <fstream>
#include <thread>

#include "host/http/message.hpp"

namespace fulcrum::host {
namespace {

namespace fs = std::filesystem;

std::optional<double> quota_of(const fs::path& group) {
    // With no quota, version 2 says "max" and version 1 says -1.
    double quota = 0.0;
    double period = 0.0;
    if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
        std::ifstream(group / "cpu.cfs_quota_us") >> quota;
        std::ifstream(group / "cpu.cfs_period_us") >> period;
    }
    return quota > 0.0 && period > 0.0 ? std::optional(quota / period) : std::nullopt;
}

}  // namespace

std::optional<double> cpu_quota(const fs::path& root) {
    std::optional<double> tightest;
    const auto consider = [&](const fs::path& group) {
        if (const auto quota = quota_of(group))
            tightest = std::min(tightest.value_or(*quota), *quota);
    };
    // Each line is "ID:CONTROLLERS:PATH", where version 2 names no controllers.
    std::ifstream groups(root / "proc/self/cgroup");
    for (std::string id, controllers, path; std::getline(groups, id, ':') &&
                                            std::getline(groups, controllers, ':') &&
                                            std::getline(groups, path);) {
        if (!controllers.empty() && std::ranges::count(split(controllers, ','), "cpu") == 0)
            continue;
        // A container may have its own group mounted as the top one, and then the rest is missing.
        fs::path group = root / "sys/fs/cgroup" / (controllers.empty() ? "" : "cpu");
        consider(group);
        for (const fs::path& name : fs::path(path).relative_path()) consider(group /= name);
    }
    return tightest;
}

unsigned available_processors() {
    cpu_set_t allowed;
    const double count = sched_getaffinity(0, sizeof(allowed), &allowed) == 0
                             ? static_cast<unsigned>(CPU_COUNT(&allowed))
                             : std::thread::hardware_concurrency();
    return static_cast<unsigned>(
        std::max(1.0, std::min(count, std::ceil(cpu_quota().value_or(count)))));
}

Duration thread_cpu_time() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

}  // namespace fulcrum::host
