#pragma once

#include <stdexcept>
#include <string>
#include <utility>

#include <fulcrum/physics/result.hpp>

namespace fulcrum::scene {

/// Carries a reader's error up to the library's surface, where it becomes a value again.
class Refusal : public std::runtime_error {
public:
    Refusal(std::string place, const std::string& cause)
        : std::runtime_error(cause), place_(std::move(place)) {}
    explicit Refusal(const Error& error) : Refusal(error.field, error.cause) {}

    [[nodiscard]] Error error() const { return {place_, what()}; }

private:
    std::string place_;
};

template <class T>
T or_refuse(Result<T> result) {
    if (!result) throw Refusal(result.error());
    return std::move(result).value();
}

inline void or_refuse(const Status& status) {
    if (!status) throw Refusal(status.error());
}

template <class Read>
auto as_result(const Read& read) -> Result<decltype(read())> {
    try {
        return read();
    } catch (const Refusal& refusal) {
        return refusal.error();
    }
}

}  // namespace fulcrum::scene
