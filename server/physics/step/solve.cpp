// Takes each group through its sub-steps. Small groups go whole to one thread each. A large one
// is shared, a zone to each thread.
#include "physics/step/substeps.hpp"
#include "physics/threads/zone_pipeline.hpp"

namespace fulcrum::physics {
namespace {

/// Hands out whole cache lines. With no memory behind it, it only adds up what is needed.
class Carver {
public:
    explicit Carver(CacheLine* memory) : memory_(memory) {}

    template <class T>
    T* take(std::size_t count, std::size_t size = sizeof(T)) {
        void* taken = memory_ != nullptr ? memory_ + lines_ : nullptr;
        lines_ += (count * size + sizeof(CacheLine) - 1) / sizeof(CacheLine);
        return static_cast<T*>(taken);
    }
    [[nodiscard]] std::size_t lines() const { return lines_; }

private:
    CacheLine* memory_;
    std::size_t lines_ = 0;
};

class GroupSolver {
public:
    GroupSolver(const Step& step, const Group& group, unsigned worker)
        : step_(step),
          kernels_(step.kernels),
          group_(group),
          zones_(&step.scratch.plan.zones[group.first_zone]),
          worker_(worker) {
        State& state = step.state;
        view_ = {.gravity = state.def.gravity,
                 .h = state.steps.length * static_cast<float>(group.span) /
                      static_cast<float>(group.substeps),
                 .substeps = group.substeps,
                 .ballistic = group.ballistic,
                 .bouncy = group.bouncy,
                 .thorough = group.thorough_passes > 0,
                 .strained = group.strained,
                 .needs_rotations = group.batches[joint_rows] + group.assemblies > 0,
                 .block_kernels = &kernels_.blocks,
                 .motions = state.motions.data(),
                 .dynamics = state.dynamics.data(),
                 .contacts = state.contacts.data(),
                 .surface_effects =
                     state.surface_effects.empty() ? nullptr : state.surface_effects.data(),
                 .joints = state.joint_rows.data(),
                 .drives = state.joint_drives.data(),
                 .kinds = state.rare_kinds.data(),
                 .bodies = step.scratch.plan.row_bodies.data() + group.first_row,
                 .own_rows = group.own_rows};
        std::vector<CacheLine>& memory = step.scratch.per_thread[worker].solver_memory;
        if (const std::size_t needed = carve(Carver(nullptr)); memory.size() < needed) {
            memory.clear();
            memory.resize(needed + needed / 4);
        }
        carve(Carver(memory.data()));
        std::vector<Assembly>& assemblies = step.scratch.per_thread[worker].assemblies;
        if (assemblies.size() < group.assemblies) assemblies.resize(group.assemblies);
        assemblies_ = assemblies.data();
    }

    void run_shared() const {
        ZonePipeline pipeline;
        step_.scratch.workers.share(group_.zones, 1, [&](Index zone, Index, unsigned worker) {
            ZonePipeline::Runner runner(pipeline, group_.zones, zone);
            GroupSolver own = *this;
            own.worker_ = worker, own.runner_ = &runner;
            own.run();
        });
    }

    void run() {
        prepare();
        for (int substep = 0; substep < group_.substeps; ++substep) {
            if (substep > 0) renew();
            if (group_.bouncy) {
                over_contacts(&ConstraintKernels::bounce);
                over_assemblies(&Assembly::bounce);
            }
            solve();
            view_.needs_rotations |= substep + 1 == group_.substeps;
            over_bodies(kernels_.drift);
            view_.last_substep = substep + 1 == group_.substeps;
            if (group_.bouncy) over_contacts(&ConstraintKernels::rebound);
            for (int pass = 0, passes = std::max<int>(group_.thorough_passes, 1); pass < passes;
                 ++pass) {
                view_.first_pass = pass == 0, view_.last_pass = pass + 1 == passes;
                over_colours(&ConstraintKernels::relax, 0, group_.colours);
            }
            over_assemblies(&Assembly::relax);
        }
        over_zones([&](const Zone& zone, bool border) {
            if (border) return;
            over_batches(&ConstraintKernels::store, zone.first_batch, zone.end_batch);
            gather_loads(zone);
            list_bent(zone);
            finish_bodies(step_, group_, view_, body_loads_, zone.first_row, zone.own_end,
                          step_.scratch.per_thread[worker_]);
        });
    }

private:
    std::size_t carve(Carver carver) {
        const Index rows = group_.rows, width = kernels_.width;
        view_.velocities = carver.take<VelocityRow>(rows);
        if (group_.bouncy || group_.assemblies > 0)
            view_.before_kick = carver.take<VelocityRow>(rows);
        view_.shifts = carver.take<ShiftRow>(rows);
        view_.inertias = carver.take<InertiaRow>(rows);
        view_.noted_inertias = carver.take<InertiaRow>(rows);
        view_.rotations = carver.take<Quat>(rows);
        view_.body_batches = carver.take<std::byte>(rows / width, kernels_.body_batch_size);
        body_loads_ = carver.take<float>(rows);
        for (int kind = 0; kind < constraint_kinds; ++kind) {
            const std::size_t batches = group_.batches[kind];
            view_.slots[kind] = step_.scratch.plan.slots[kind].data() + group_.first_slot[kind];
            view_.batches[kind] =
                carver.take<std::byte>(batches, kernels_.constraints[kind].batch_size);
            view_.loads[kind] = carver.take<float>(batches * width);
        }
        view_.bends = carver.take<float>(std::size_t{group_.batches[joint_rows]} * width);
        return carver.lines();
    }

    /// One stage: `work(zone, true)` for each zone's border, and `work(zone, false)` for the rest.
    template <class Work>
    void over_zones(const Work& work) const {
        if (runner_ != nullptr)
            return runner_->pass([&](Index zone, bool border) { work(zones_[zone], border); });
        work(*zones_, true);
        work(*zones_, false);
    }

    void over_bodies(Kernel kernel) const {
        const Index width = kernels_.width;
        over_zones([&](const Zone& zone, bool border) {
            const Index inside = (zone.border_end + width - 1) / width;
            if (border) return kernel(view_, zone.first_row / width, inside);
            const Index own_end = std::min(zone.own_end + width - 1, group_.own_rows) / width;
            kernel(view_, inside, own_end);
            kernel(view_, zone.static_row / width, zone.guest_end / width);
        });
    }

    void over_batches(Kernel ConstraintKernels::* pass, const KindCounts& begin,
                      const KindCounts& end) const {
        for (int kind = 0; kind < constraint_kinds; ++kind) {
            const Kernel kernel = kernels_.constraints[kind].*pass;
            if (begin[kind] < end[kind] && kernel != nullptr) kernel(view_, begin[kind], end[kind]);
        }
    }

    void over_colours(Kernel ConstraintKernels::* pass, Index begin, Index end) const {
        for (Index i = begin; i < end; ++i) {
            over_zones([&](const Zone& zone, bool border) {
                const Colour& colour = step_.scratch.plan.colours[zone.first_colour + i];
                border ? over_batches(pass, colour.begin, colour.border_end)
                       : over_batches(pass, colour.border_end, colour.end);
            });
        }
    }

    /// Calls `visit(assembly, slots)`.
    template <class Visit>
    void over_assemblies_in(const Zone& zone, const Visit& visit) const {
        for (Index i = zone.first_assembly; i < zone.end_assembly; ++i)
            visit(assemblies_[i - group_.first_assembly], step_.scratch.plan.assemblies[i]);
    }

    /// An assembly may have bodies on its zone's border, so it is solved with that.
    template <class Visit>
    void over_assemblies(const Visit& visit) const {
        if (group_.assemblies == 0) return;
        over_zones([&](const Zone& zone, bool border) {
            if (border) over_assemblies_in(zone, visit);
        });
    }

    void over_assemblies(void (Assembly::*pass)(const GroupView&)) const {
        over_assemblies([&](Assembly& assembly, const auto&) { (assembly.*pass)(view_); });
    }

    void over_contacts(Kernel ConstraintKernels::* pass) const {
        over_colours(pass, group_.joints_end, group_.colours);
    }

    void prepare() const {
        over_bodies(kernels_.load_bodies);
        over_colours(&ConstraintKernels::prepare, 0, group_.colours);
        over_assemblies([&](Assembly& assembly, const Plan::AssemblySlots& slots) {
            const AssemblyView all = step_.scratch.plan.direct_slots;
            assembly.prepare(view_, all.subspan(slots.first, slots.count), slots.shared);
        });
    }

    void renew() const {
        over_bodies(kernels_.kick);
        if (group_.bouncy || group_.batches[joint_rows] > 0) {
            over_colours(&ConstraintKernels::renew, 0,
                         group_.bouncy ? group_.colours : group_.uncoloured_end);
        }
        over_assemblies(&Assembly::renew);
    }

    /// What is solved last before the bodies move gives least. A moment's overlap of two bodies
    /// shows less than an open joint, but nothing may be pulled into an obstacle.
    void solve() const {
        const auto pass = &ConstraintKernels::solve;
        over_colours(pass, group_.joints_end, group_.movers_end);
        over_colours(pass, 0, group_.joints_end);
        over_assemblies(&Assembly::solve);
        over_colours(pass, group_.movers_end, group_.colours);
    }

    /// An island only needs its greatest load, so each is noted on its lowest dynamic body.
    void gather_loads(const Zone& zone) const {
        std::fill(body_loads_ + zone.first_row, body_loads_ + zone.own_end, 0.0f);
        body_loads_[zone.static_row] = 0;
        const auto rank = [&](Index row) {
            return row < group_.own_rows ? view_.bodies[row] : none;
        };
        for (int kind = 0; kind < constraint_kinds; ++kind) {
            const bool joints = kind == joint_rows;
            const Index end = zone.end_batch[kind] * kernels_.width;
            for (Index i = zone.first_batch[kind] * kernels_.width; i < end; ++i) {
                const auto [record, a, b] = view_.slots[kind][i];
                float& load = body_loads_[joints && rank(b) < rank(a) ? b : a];
                load = std::max(load, view_.loads[kind][i] * (joints ? joint_load_scale : 1));
            }
        }
        over_assemblies_in(zone, [&](Assembly& assembly, const auto&) {
            const auto [row, load, rate] = assembly.store(view_);
            body_loads_[row] = std::max(body_loads_[row], load);
            note_rate(step_.state.activities[view_.bodies[row]], rate);
        });
    }

    void list_bent(const Zone& zone) const {
        const Index end = zone.end_batch[joint_rows] * kernels_.width;
        for (Index i = zone.first_batch[joint_rows] * kernels_.width; i < end; ++i) {
            const Slot& slot = view_.slots[joint_rows][i];
            if (view_.bends[i] > tuning::allowed_bend && slot.record != none)
                step_.scratch.per_thread[worker_].bent.push_back(
                    view_.bodies[slot.row_b < group_.own_rows ? slot.row_b : slot.row_a]);
        }
    }

    const Step& step_;
    const Kernels& kernels_;
    const Group& group_;
    const Zone* zones_;
    unsigned worker_;
    ZonePipeline::Runner* runner_ = nullptr;
    GroupView view_;
    Assembly* assemblies_;
    float* body_loads_ = nullptr;
};

}  // namespace

void solve_groups(const Step& step) {
    const std::vector<Group>& groups = step.scratch.plan.groups;
    // Ballistic groups go last: they hold the kinematic bodies, whose start the others read.
    for (const bool ballistic : {false, true}) {
        step.scratch.workers.share(
            size_of(groups), 1, [&](Index begin, Index end, unsigned worker) {
                for (Index i = begin; i < end; ++i) {
                    if (groups[i].ballistic != ballistic || groups[i].zones > 1) continue;
                    GroupSolver(step, groups[i], worker).run();
                }
            });
        for (const Group& group : groups) {
            if (!ballistic && group.zones > 1) GroupSolver(step, group, 0).run_shared();
        }
    }
}

}  // namespace fulcrum::physics
