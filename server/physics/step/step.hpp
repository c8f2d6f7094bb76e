// The stages of a step, in the order in which they run, and the memory that they reuse.
#pragma once

#include <span>

#include "physics/solver/direct/assembly.hpp"
#include "physics/state/graph.hpp"
#include "physics/state/immersion.hpp"
#include "physics/step/course.hpp"
#include "physics/step/plan.hpp"
#include "physics/threads/workers.hpp"

namespace fulcrum::physics {

/// Where a body's last step took it from.
struct LastMove {
    Quat start_rotation;
    Vec3 moved;
    float turned = 0;  ///< m, at its surface
    Vec3 expected;     ///< m, that it was forecast to move
};

struct alignas(64) CacheLine {
    std::array<std::byte, 64> bytes;
    CacheLine() {}  // NOLINT(modernize-use-equals-default): leaves the pages untouched.
};

/// A body that is about to be struck, or to jerk a joint.
struct Blow {
    Index body = none;
    float speed = 0;  ///< m/s
    float gap = 0;    ///< m
    Vec3 arm;
    bool exacting = false;  ///< It is a bounce or a jerk, which iteration would get wrong.
};

struct FieldScratch {
    ImmersionFinder finder;
    std::vector<std::pair<Index, Dynamics>> changed;  ///< With what they had before this step.
};

/// What one thread gathers during a stage. The caller merges these in a fixed order.
struct alignas(128) ThreadScratch {
    struct Change {
        Index pair;
        Index first, count;  ///< Of its new contacts; `count` is `none` if the pair has ended.
        unsigned worker;
    };

    std::vector<Index> moved, fast, on_seams, idle_pairs, overflowed, bent;
    std::vector<std::uint64_t> found_pairs;
    std::vector<Change> changes;
    std::vector<Blow> blows;
    std::vector<SweepHit> hits;
    std::vector<Index> pushed_pairs;  ///< Those in which a kinematic body touches a dynamic one.
    std::vector<Contact> contacts;
    std::vector<ContactNode> nodes;
    bool contacts_changed = false, any_sleepy = false;
    ContactSet manifolds;
    std::array<Contact, max_manifolds> fresh;
    std::array<KnownNormal, max_manifolds> known_normals;
    std::vector<CacheLine> solver_memory;
    std::vector<Assembly> assemblies;
    FieldScratch fields;
};

/// Memory that outlives a step only so that the next need not allocate.
struct Scratch {
    Workers workers;
    std::vector<ThreadScratch> per_thread;  ///< By worker.
    Plan plan;
    std::vector<Index> stepping;
    std::vector<std::uint8_t> spans;   ///< By body: the ticks it is being advanced by, else 0.
    std::vector<LastMove> last_moves;  ///< By body.
    SweepMemory sweeps;
    std::vector<Index> indices;  ///< By body.
    std::vector<Index> listed;
    std::vector<std::pair<float, Index>> pressed;  ///< Contacts that may crush, the deepest first.
    std::vector<AwakeContact> awake_contacts;
    std::vector<std::uint64_t> sieve;
    std::vector<std::uint8_t> known_pairs;

    /// A contact event of this tick, which the later steps of the tick add their impulses to.
    struct Begun {
        Index pair, event;
    };
    std::vector<Begun> begun;

    /// Summed over the steps of this tick.
    struct JointLoad {
        Vec3 force, torque;
        float steps = 0;
    };
    std::vector<JointLoad> joint_loads;  ///< By joint.

    struct Cluster {
        Tier tier;
        std::uint8_t ticks_behind;
        bool out_of_step;
        std::uint8_t span;  ///< How many ticks it takes now; 0 if it waits.
    };
    std::vector<Cluster> clusters;  ///< By the lowest body of each.
    std::vector<std::pair<Index, std::uint8_t>> due;
};

struct Step {
    State& state;
    Scratch& scratch;
    const Kernels& kernels;
    bool tiered;  ///< Whether some awake bodies may be left out, or advanced by several ticks.

    /// Bodies that are out of step with each other wait until they have been brought together.
    [[nodiscard]] bool solves(const AwakeContact& awake_contact) const {
        const std::vector<std::uint8_t>& spans = scratch.spans;
        return !tiered ||
               (spans[awake_contact.a] != 0 && (awake_contact.type_b != BodyType::dynamic ||
                                                spans[awake_contact.a] == spans[awake_contact.b]));
    }

    /// Rounds up to whole batches.
    [[nodiscard]] Index padded(Index count) const {
        return (count + kernels.width - 1) / kernels.width * kernels.width;
    }

    /// Into how many parts a light pass over `count` things is worth cutting.
    [[nodiscard]] Index parts_for(std::size_t count) const {
        return static_cast<Index>(
            std::min<std::size_t>(scratch.workers.worker_count(), 1 + count / 2048));
    }

    /// Moves one list of every thread's scratch into the first, in an order that no result may
    /// depend on.
    template <class T>
    std::vector<T>& gathered(std::vector<T> ThreadScratch::* list) const {
        std::vector<T>& all = scratch.per_thread[0].*list;
        for (std::size_t worker = 1; worker < scratch.per_thread.size(); ++worker) {
            std::vector<T>& part = scratch.per_thread[worker].*list;
            all.insert(all.end(), part.begin(), part.end());
            part.clear();
        }
        return all;
    }

    /// The same, sorted, so that threads leave no trace.
    template <class T, class Less = std::less<>>
    std::vector<T>& merged(std::vector<T> ThreadScratch::* list, const Less& less = {}) const {
        std::vector<T>& all = gathered(list);
        if (!std::is_sorted(all.begin(), all.end(), less)) std::sort(all.begin(), all.end(), less);
        return all;
    }
};

void take_step(State& state, Scratch& scratch, const StepOptions& options);

// buried.cpp
void lift_buried_bodies(const Step& step);

// tiers.cpp

/// Lists in `scratch.due` the bodies that step in this tick, and by how many ticks; and in
/// `scratch.stepping` those that must first make up for lost time.
void schedule_tiers(const Step& step);
Tier tier_wanted(const State& state, Index body);
std::uint8_t period_of(const State& state, Tier tier);

// forecast.cpp

/// Predicts a body's next `span` ticks. Its box is made to cover them; true if that changed it.
bool forecast(State& state, Index body, unsigned span);
/// Tells the trees of a changed box, and has its pairs looked for.
void commit_box(State& state, Index body);
/// For a body that has been put somewhere, rather than moved there.
void forget_forecast(State& state, Index body);

// pair_search.cpp, known_pairs.cpp
void find_new_pairs(const Step& step);
/// Takes the pairs that exist out of `keys`, which are sorted.
void drop_known_pairs(const Step& step, std::vector<std::uint64_t>& keys);

// contacts/
void update_contacts(const Step& step);
void apply_contact_changes(const Step& step);
void drop_hidden_contacts(const Step& step);
void smooth_seams(State& state, Index body);
void relieve_crushed_bodies(const Step& step);
void find_surface_effects(const Step& step);

// schedule/
void list_joints(const Step& step);
void find_islands(const Step& step);
void find_candidates(const Step& step);
/// True if the choice has changed.
bool choose_assemblies(const Step& step);
void form_groups(const Step& step);
void survey_zones(const Step& step);
void find_regions(const Step& step);
void lay_out_rows(const Step& step);
void make_plan(const Step& step);
void sleep_still_islands(const Step& step);

// fields/

/// Puts the forces of gravity zones, fluids and wind into the bodies' `Dynamics`, for one solve.
void apply_fields(const Step& step);
void withdraw_fields(const Step& step);

// solve.cpp, finish.cpp
void solve_groups(const Step& step);
void finish_bodies(const Step& step, const Group& group, const GroupView& view, const float* loads,
                   Index begin, Index end, ThreadScratch& local);
/// Forces that have overflowed would do so again on every step, from their warm start.
void forget_overflows(const Step& step);

// sweeps/
void stop_tunnelling(const Step& step);

// reports.cpp
void report_contacts(const Step& step);
/// A change to a body may end its contacts, which the next step finds again. That is one touch, so
/// this drops both events. `from_calls` is how many contact events there were before the step.
void join_interrupted_touches(State& state, std::size_t from_calls);
void report_sensors(const Step& step);
void sum_joint_loads(const Step& step);
/// At the end of a tick.
void check_joints(const Step& step);

/// The root of a union-find forest, halving the path on the way.
inline Index find_root(std::vector<Index>& parents, Index node) {
    while (parents[node] != node) {
        parents[node] = parents[parents[node]];
        node = parents[node];
    }
    return node;
}

/// The lower root wins, so a set's root is its lowest member whatever the order of joining.
inline void join_sets(std::vector<Index>& parents, Index a, Index b) {
    if (parents[a] == parents[b]) return;
    const Index root_a = find_root(parents, a), root_b = find_root(parents, b);
    parents[std::max(root_a, root_b)] = std::min(root_a, root_b);
}

}  // namespace fulcrum::physics
