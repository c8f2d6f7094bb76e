#include "host/metrics/exposition.hpp"

#include <array>
#include <charconv>

namespace fulcrum::host {
namespace {

std::string digits_of(double value) {
    std::array<char, 32> digits{};
    char* end = std::to_chars(digits.data(), digits.data() + digits.size(), value,
                              std::chars_format::general, 15)
                    .ptr;
    return {digits.data(), end};
}

}  // namespace

Exposition& Exposition::counter(std::string_view name, std::string_view help) {
    return begin(name, "counter", help);
}

Exposition& Exposition::gauge(std::string_view name, std::string_view help) {
    return begin(name, "gauge", help);
}

Exposition& Exposition::histogram(std::string_view name, std::string_view help) {
    return begin(name, "histogram", help);
}

Exposition& Exposition::begin(std::string_view name, std::string_view type, std::string_view help) {
    family_ = name;
    text_.append("# HELP ").append(name).append(" ").append(help).append("\n");
    text_.append("# TYPE ").append(name).append(" ").append(type).append("\n");
    return *this;
}

Exposition& Exposition::add(const Histogram& values, Label label) {
    const std::span<const double> bounds = values.bounds();
    double total = 0.0;
    for (std::size_t i = 0; i <= bounds.size(); ++i) {
        total += static_cast<double>(values.counts()[i]);
        const std::string bound = i < bounds.size() ? digits_of(bounds[i]) : "+Inf";
        write("_bucket", total, {label, {"le", bound}});
    }
    write("_sum", values.sum(), {label});
    write("_count", total, {label});
    return *this;
}

void Exposition::write(std::string_view suffix, double value, std::initializer_list<Label> labels) {
    std::string list;
    for (const Label& label : labels) {
        if (label.name.empty()) continue;
        list.append(list.empty() ? "{" : ",").append(label.name);
        list.append("=\"").append(label.value).append("\"");
    }
    text_.append(family_).append(suffix).append(list).append(list.empty() ? " " : "} ");
    text_.append(digits_of(value)).append("\n");
}

}  // namespace fulcrum::host
