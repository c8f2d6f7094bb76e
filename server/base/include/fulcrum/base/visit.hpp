// Visiting a variant with a function for each alternative.
#pragma once

#include <concepts>
#include <utility>
#include <variant>

namespace fulcrum {

template <class... Cases>
struct Overloaded : Cases... {
    using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

template <class T, class... Kinds>
concept OneOf = (std::same_as<T, Kinds> || ...);

/// A case that does nothing. It names its alternatives, so that a new one is not passed over.
template <class... Kinds>
struct Ignore {
    void operator()(const OneOf<Kinds...> auto& /*value*/) const {}
};

/// Does not compile unless every alternative has a case.
template <class Variant, class... Cases>
decltype(auto) visit_cases(Variant&& variant, Cases... cases) {
    return std::visit(Overloaded{std::move(cases)...}, std::forward<Variant>(variant));
}

}  // namespace fulcrum
