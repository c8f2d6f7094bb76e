#include <fulcrum/json/writer.hpp>

#include <array>
#include <charconv>

#include <fulcrum/base/text.hpp>

namespace fulcrum {
namespace {

template <class Real>
void append_number(std::string& out, Real number) {
    if (!std::isfinite(number)) {
        out += "null";
        return;
    }
    std::array<char, 32> digits{};
    out.append(digits.data(), std::to_chars(digits.data(), digits.data() + 32, number).ptr);
}

template <class Real>
void append_list(std::string& out, std::initializer_list<Real> numbers) {
    char separator = '[';
    for (const Real number : numbers) {
        out += std::exchange(separator, ',');
        append_number(out, number);
    }
    out += ']';
}

}  // namespace

void append_json(std::string& out, float number) {
    append_number(out, number);
}

void append_json(std::string& out, double number) {
    append_number(out, number);
}

void append_json(std::string& out, std::string_view text) {
    constexpr std::string_view hex = "0123456789abcdef";
    out += '"';
    for (const char c : as_utf8(text)) {
        const auto byte = static_cast<std::uint8_t>(c);
        if (byte < ' ') {
            out += {'\\', 'u', '0', '0', hex[byte >> 4], hex[byte & 15]};
            continue;
        }
        if (c == '"' || c == '\\') out += '\\';
        out += c;
    }
    out += '"';
}

void append_json(std::string& out, Vec3 vector) {
    append_list(out, {vector.x, vector.y, vector.z});
}

void append_json(std::string& out, const DVec3& vector) {
    append_list(out, {vector.x, vector.y, vector.z});
}

void append_json(std::string& out, Quat rotation) {
    append_list(out, {rotation.x, rotation.y, rotation.z, rotation.w});
}

void append_body_members(std::string& out, std::string_view name, const BodyState& state) {
    if (!name.empty()) {
        append_json(out += R"("name":)", name);
        out += ',';
    }
    append_json(out += R"("position":)", state.position);
    append_json(out += R"(,"rotation":)", state.rotation);
    append_json(out += R"(,"velocity":)", state.velocity);
    append_json(out += R"(,"angular_velocity":)", state.angular_velocity);
    out += state.asleep ? R"(,"asleep":true)" : R"(,"asleep":false)";
}

}  // namespace fulcrum
