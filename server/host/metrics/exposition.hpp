#pragma once

#include <string>
#include <string_view>

#include "host/metrics/histogram.hpp"

namespace fulcrum::host {

/// Writes Prometheus's text format, version 0.0.4. Each `add` goes to the family begun last. Names,
/// help and labels are the program's own words, and so need no escapes.
class Exposition {
public:
    static constexpr const char* content_type = "text/plain; version=0.0.4; charset=utf-8";

    struct Label {
        std::string_view name, value;
    };

    Exposition& counter(std::string_view name, std::string_view help);
    Exposition& gauge(std::string_view name, std::string_view help);
    Exposition& histogram(std::string_view name, std::string_view help);

    template <class Number>
    Exposition& add(const Number& value, Label label = {}) {
        write("", static_cast<double>(value), {label});
        return *this;
    }
    Exposition& add(const Histogram& values, Label label = {});

    [[nodiscard]] const std::string& text() const { return text_; }

private:
    Exposition& begin(std::string_view name, std::string_view type, std::string_view help);
    void write(std::string_view suffix, double value, std::initializer_list<Label> labels);

    std::string family_;
    std::string text_;
};

}  // namespace fulcrum::host
