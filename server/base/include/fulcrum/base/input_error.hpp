#pragma once

#include <stdexcept>
#include <string>
#include <utility>

#include <fulcrum/base/result.hpp>

namespace fulcrum {

/// Carries a reader's error up to the library's surface, where it becomes a value again.
class InputError : public std::runtime_error {
public:
    InputError(std::string place, const std::string& cause)
        : std::runtime_error(cause), place_(std::move(place)) {}
    explicit InputError(const Error& error) : InputError(error.field, error.cause) {}

    [[nodiscard]] Error error() const { return {place_, what()}; }

private:
    std::string place_;
};

template <class T>
T or_refuse(Result<T> result) {
    if (!result) throw InputError(result.error());
    return std::move(result).value();
}

inline void or_refuse(const Status& status) {
    if (!status) throw InputError(status.error());
}

template <class Read>
auto as_result(const Read& read) -> Result<decltype(read())> {
    try {
        return read();
    } catch (const InputError& refusal) {
        return refusal.error();
    }
}

}  // namespace fulcrum
