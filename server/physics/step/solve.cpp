// Takes each group through its sub-steps. Small groups go whole to one thread each. A large one
// is shared a colour at a time.
#include "physics/step/step.hpp"

namespace fulcrum::physics {
namespace {

/// Below this weight, the waits between a group's colours cost more than sharing it saves.
constexpr Index min_shared_weight = 2048;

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
    GroupSolver(const Step& step, const Group& group, unsigned seat, bool shared)
        : step_(step), kernels_(step.kernels), group_(group), seat_(seat), shared_(shared) {
        State& state = step.state;
        view_ = {.gravity = state.def.gravity,
                 .h = state.tick_length() * static_cast<float>(group.span) /
                      static_cast<float>(group.substeps),
                 .substeps = group.substeps,
                 .ballistic = group.ballistic,
                 .bouncy = group.bouncy,
                 .needs_rotations = group.batches[joint_rows] > 0,
                 .motions = state.motions.data(),
                 .dynamics = state.dynamics.data(),
                 .contacts = state.contacts.data(),
                 .joints = state.joint_rows.data(),
                 .drives = state.joint_drives.data(),
                 .bodies = step.scratch.plan.row_bodies.data() + group.first_row,
                 .own_rows = group.own_rows};
        std::vector<CacheLine>& memory = step.scratch.benches[seat].solver_memory;
        if (const std::size_t needed = carve(Carver(nullptr)); memory.size() < needed) {
            memory.clear();
            memory.resize(needed + needed / 4);
        }
        carve(Carver(memory.data()));
    }

    void run() {
        const Index body_batches = group_.rows / kernels_.width;
        const bool renews = group_.bouncy || group_.batches[joint_rows] > 0;
        over_bodies(kernels_.load_bodies, body_batches);
        over_colours(&ConstraintKernels::prepare);
        for (int substep = 0; substep < group_.substeps; ++substep) {
            if (substep > 0) {
                over_bodies(kernels_.kick, body_batches);
                if (renews) over_colours(&ConstraintKernels::renew, !group_.bouncy);
            }
            over_colours(&ConstraintKernels::solve);
            view_.needs_rotations |= substep + 1 == group_.substeps;
            over_bodies(kernels_.drift, body_batches);
            view_.last_substep = substep + 1 == group_.substeps;
            over_colours(&ConstraintKernels::relax);
        }
        over_colour({.end = group_.batches}, &ConstraintKernels::store);
        gather_loads();
        spread(group_.own_rows, 128, [&](Index begin, Index end, unsigned seat) {
            finish_bodies(step_, group_, view_, body_loads_, begin, end,
                          step_.scratch.benches[seat]);
        });
    }

private:
    std::size_t carve(Carver carver) {
        const Index rows = group_.rows, width = kernels_.width;
        view_.velocities = carver.take<VelocityRow>(rows);
        view_.unconstrained = carver.take<VelocityRow>(group_.bouncy ? rows : 0);
        view_.shifts = carver.take<ShiftRow>(rows);
        view_.inertias = carver.take<InertiaRow>(rows);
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
        return carver.lines();
    }

    template <class Work>
    void spread(Index count, Index grain, const Work& work) const {
        shared_ ? step_.scratch.crew.share(count, grain, work) : work(0, count, seat_);
    }

    void over_bodies(Kernel kernel, Index batches) const {
        spread(batches, 256 / kernels_.width,
               [&](Index begin, Index end, unsigned) { kernel(view_, begin, end); });
    }

    /// The kinds are laid end to end, so that one stage serves them all.
    void over_colour(const Colour& colour, Kernel ConstraintKernels::* pass) const {
        Index total = 0;
        for (int kind = 0; kind < constraint_kinds; ++kind) {
            total += colour.end[kind] - colour.begin[kind];
        }
        spread(total, 128 / kernels_.width, [&](Index begin, Index end, unsigned) {
            for (int kind = 0; kind < constraint_kinds; ++kind) {
                const Index first = colour.begin[kind], count = colour.end[kind] - first;
                const Index from = std::min(begin, count), to = std::min(end, count);
                if (from < to) (kernels_.constraints[kind].*pass)(view_, first + from, first + to);
                begin -= from, end -= to;
            }
        });
    }

    void over_colours(Kernel ConstraintKernels::* pass, bool only_joints = false) const {
        const std::span all(step_.scratch.plan.colours);
        for (const Colour& colour : all.subspan(group_.first_colour, group_.colours)) {
            if (only_joints && colour.begin[joint_rows] == colour.end[joint_rows]) continue;
            over_colour(colour, pass);
        }
    }

    /// An island only needs its greatest load, so each is noted on one of its constraint's bodies.
    void gather_loads() const {
        std::fill_n(body_loads_, group_.rows, 0.0f);
        for (int kind = 0; kind < constraint_kinds; ++kind) {
            const float factor = kind == joint_rows ? joint_load_scale : 1;
            for (Index i = 0; i < group_.batches[kind] * kernels_.width; ++i) {
                const Slot& slot = view_.slots[kind][i];
                float& load = body_loads_[std::min(slot.row_a, slot.row_b)];
                load = std::max(load, view_.loads[kind][i] * factor);
            }
        }
    }

    const Step& step_;
    const Kernels& kernels_;
    const Group& group_;
    unsigned seat_;
    bool shared_;
    GroupView view_;
    float* body_loads_ = nullptr;
};

}  // namespace

void solve_groups(const Step& step) {
    const std::vector<Group>& groups = step.scratch.plan.groups;
    const auto shared = [&](const Group& group) {
        return step.scratch.crew.seats() > 1 && group.weight >= min_shared_weight;
    };
    // Ballistic groups go last: they hold the kinematic bodies, whose start the others read.
    for (const bool ballistic : {false, true}) {
        step.scratch.crew.share(size_of(groups), 1, [&](Index begin, Index end, unsigned seat) {
            for (Index i = begin; i < end; ++i) {
                if (groups[i].ballistic != ballistic || shared(groups[i])) continue;
                GroupSolver(step, groups[i], seat, false).run();
            }
        });
        for (const Group& group : groups) {
            if (!ballistic && shared(group)) GroupSolver(step, group, 0, true).run();
        }
    }
}

}  // namespace fulcrum::physics
