#include <fulcrum/control/controller.hpp>

#include <algorithm>
#include <cstring>

#include <fulcrum/physics/validation.hpp>

namespace fulcrum {
namespace {

constexpr float max_state = 1e12f;  // Beyond any speed, and its square still fits a float.

template <class State>
void store(const State& state, std::vector<float>& floats) {
    if constexpr (!std::is_empty_v<State>) {
        static_assert(std::is_trivially_copyable_v<State> && sizeof(State) % sizeof(float) == 0);
        floats.resize(sizeof(State) / sizeof(float));
        std::memcpy(floats.data(), &state, sizeof(State));
    }
}

template <class State>
State load(const std::vector<float>& floats) {
    State state;
    if constexpr (!std::is_empty_v<State>) {
        std::memcpy(static_cast<void*>(&state), floats.data(), sizeof(State));
    }
    return state;
}

}  // namespace

Status validate(const ControllerDef& def) {
    const auto check = [](const auto& kind) {
        Status status = physics::check_fields(kind);
        if constexpr (requires { kind.check(); }) {
            if (status) return kind.check();
        }
        return status;
    };
    return std::visit(check, def);
}

Controller::Controller(const ControllerDef& def) : def_(def) {
    if (std::holds_alternative<ScriptDef>(def)) base_ = base_of(def);
    std::visit([&]<class Def>(const Def&) { store(typename Def::State{}, state_); }, base());
}

ControlReport Controller::drive(World& world, BodyId body, const Input& input,
                                std::span<const Push> pushes, const ControllerDef* settings) {
    return std::visit(
        [&]<class Def>(const Def& def) {
            auto state = load<typename Def::State>(state_);
            ControlReport report = def.step(state, {world, body, input, pushes});
            store(state, state_);
            return report;
        },
        settings ? *settings : base());
}

Status Controller::stun(World& world, BodyId body, float seconds) {
    const auto stun_kind = [&]<class Def>(const Def& def) -> Status {
        if constexpr (requires { &Def::stun; }) {
            auto state = load<typename Def::State>(state_);
            Status status = def.stun(state, world, body, seconds);
            store(state, state_);
            return status;
        } else {
            return Error{"body", "must have a character's controller"};
        }
    };
    return std::visit(stun_kind, base());
}

bool Controller::fit_body(World& world, BodyId body) const {
    const auto fit_kind = [&]<class Def>(const Def& def) {
        if constexpr (requires { &Def::fit_body; }) {
            return def.fit_body(load<typename Def::State>(state_), world, body);
        } else {
            return false;
        }
    };
    return std::visit(fit_kind, base());
}

std::span<const float> Controller::brief_state() const {
    std::size_t size = state_.size();
    while (size > 1 && state_[size - 1] == 0) --size;
    return state().first(size);
}

std::string_view Controller::type() const {
    return model::name_of(def_);
}

bool Controller::changes_body() const {
    return std::visit([]<class Def>(const Def&) { return requires { Def::changes_body; }; },
                      base());
}

Status Controller::set_state(std::span<const float> state) {
    if (state.size() != state_.size()) return Error{"state", "is of another type of controller"};
    if (!std::all_of(state.begin(), state.end(), [](float x) { return std::isfinite(x); })) {
        return Error{"state", "must be finite"};
    }
    if (std::ranges::any_of(state, [](float x) { return std::abs(x) > max_state; })) {
        return Error{"state", "holds a number that no controller gives"};
    }
    state_.assign(state.begin(), state.end());
    return {};
}

}  // namespace fulcrum
