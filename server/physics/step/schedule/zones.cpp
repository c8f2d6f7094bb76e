// A large group is cut into slabs, one for each thread, so that most bodies never leave one core's
// cache. Where the cuts fall changes only the speed, never a result.
#include <bit>

#include "physics/step/step.hpp"

namespace fulcrum::physics {
namespace {

constexpr std::uint64_t ticks_between_surveys = 16;

std::size_t bin_of(const Plan::Survey& survey, const DVec3& position) {
    const double offset = (position[survey.axis] - survey.mean[survey.axis]) * survey.scale;
    return static_cast<std::size_t>(std::clamp(128 + offset, 0.0, 255.0));
}

/// The axis along which the bodies spread furthest, with bins over two deviations each way.
void choose_axis(Plan::Survey& survey) {
    survey.mean = survey.mean * (1 / survey.bodies);
    double widest = 1e-6;
    for (int axis = 0; axis < 3; ++axis) {
        const double variance =
            survey.squares[axis] / survey.bodies - survey.mean[axis] * survey.mean[axis];
        if (variance > widest) widest = variance, survey.axis = axis;
    }
    survey.scale = 64 / std::sqrt(widest);
}

/// Turns each bin's work into the share of all the work that lies before its middle.
void accumulate(Plan::Survey& survey) {
    std::uint64_t total = 0, before = 0;
    for (const Index work : survey.bins) total += work;
    for (Index& bin : survey.bins) {
        before += bin;
        bin = static_cast<Index>((before - bin / 2) * 256 / (total + 1));
    }
}

}  // namespace

void survey_zones(const Step& step) {
    const State& state = step.state;
    Plan& plan = step.scratch.plan;
    Index weight = 0;
    for (const Group& group : plan.groups) weight += group.zones > 1 ? group.weight : 0;
    plan.depths.resize(state.bodies.size());
    if (state.tick - plan.surveyed_tick < ticks_between_surveys &&
        weight < plan.surveyed_weight + plan.surveyed_weight / 8)
        return;
    plan.surveyed_tick = state.tick, plan.surveyed_weight = weight;

    plan.surveys.assign(plan.groups.size(), {});
    const auto for_each_body = [&](const auto& visit) {
        for (const Index body : step.scratch.stepping) {
            const Index group = plan.islands[plan.island_of[body]].group;
            if (plan.groups[group].zones > 1)
                visit(plan.surveys[group], body, state.motions[body].position);
        }
    };
    const auto for_each_survey = [&](const auto& visit) {
        for (Plan::Survey& survey : plan.surveys) {
            if (survey.bodies > 0) visit(survey);
        }
    };
    for_each_body([](Plan::Survey& survey, Index, const DVec3& position) {
        survey.bodies += 1;
        survey.mean += position;
        survey.squares += scale(position, position);
    });
    for_each_survey(choose_axis);
    for_each_body([&](Plan::Survey& survey, Index body, const DVec3& position) {
        survey.bins[bin_of(survey, position)] += 3 + std::popcount(state.colours[body]);
    });
    for_each_survey(accumulate);
    for_each_body([&](const Plan::Survey& survey, Index body, const DVec3& position) {
        plan.depths[body] = static_cast<std::uint8_t>(survey.bins[bin_of(survey, position)]);
    });
}

}  // namespace fulcrum::physics
