#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>

namespace fulcrum {

/// Why an argument was refused.
struct Error {
    std::string
        field;  ///< Its path in the scene format's words, as in "shape.radius"; may be empty.
    std::string cause;  ///< As in "must be positive".

    [[nodiscard]] std::string message() const {
        return field.empty() ? cause : field + ": " + cause;
    }
};

/// A value, or the reason that there is none. `value()` on an error is a bug, and throws.
template <class T>
class [[nodiscard]] Result {
public:
    Result(T value) : outcome_(std::move(value)) {}
    Result(Error error) : outcome_(std::move(error)) {}

    explicit operator bool() const { return outcome_.index() == 0; }
    [[nodiscard]] const Error& error() const { return std::get<1>(outcome_); }
    T& value() & { return require(), std::get<0>(outcome_); }
    const T& value() const& { return require(), std::get<0>(outcome_); }
    T value() && { return require(), std::get<0>(std::move(outcome_)); }
    T* operator->() { return &value(); }
    const T* operator->() const { return &value(); }

private:
    void require() const {
        if (!*this) throw std::logic_error(error().message());
    }

    std::variant<T, Error> outcome_;
};

template <>
class [[nodiscard]] Result<void> {
public:
    Result() = default;
    Result(Error error) : error_(std::move(error)) {}

    explicit operator bool() const { return !error_; }
    [[nodiscard]] const Error& error() const { return error_.value(); }
    void value() const {
        if (error_) throw std::logic_error(error_->message());
    }

private:
    std::optional<Error> error_;
};

using Status = Result<void>;

}  // namespace fulcrum
