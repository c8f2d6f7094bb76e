#include "host/redactor.hpp"

#include <algorithm>
#include <cctype>

namespace fulcrum::host {
namespace {

constexpr std::size_t min_secret_size = 8;

std::size_t end_of_base64(const std::string& text, std::size_t at) {
    const auto is_digit = [](unsigned char c) {
        return std::isalnum(c) != 0 || c == '-' || c == '_';
    };
    while (at < text.size() && is_digit(text[at])) ++at;
    return at;
}

void hide_signatures(std::string& text) {
    // The claims follow a dot, and are an object, whose `{"` starts with these in base64.
    constexpr std::string_view claims = ".eyJ";
    for (std::size_t at = text.find(claims); at != std::string::npos; at = text.find(claims, at)) {
        at = end_of_base64(text, at + 1);
        if (at == text.size() || text[at] != '.') continue;
        const std::size_t size = end_of_base64(text, at + 1) - (at + 1);
        text.replace(at + 1, size, size, '*');
    }
}

}  // namespace

void Redactor::add(const std::string& secret) {
    const std::scoped_lock lock(mutex_);
    if (secret.size() >= min_secret_size) secrets_.insert(secret);
}

std::string Redactor::operator()(std::string_view text) const {
    std::string result(text);
    hide_signatures(result);
    const std::scoped_lock lock(mutex_);
    for (const std::string& secret : secrets_) {
        // Its start is enough, since the text may have been cut short in the middle of it.
        const std::string start = secret.substr(0, min_secret_size);
        for (std::size_t at = text.find(start); at != std::string_view::npos;
             at = text.find(start, at + 1)) {
            const auto size = static_cast<std::size_t>(
                std::ranges::mismatch(secret, text.substr(at)).in1 - secret.begin());
            result.replace(at, size, size, '*');
        }
    }
    return result;
}

}  // namespace fulcrum::host
