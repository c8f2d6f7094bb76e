#include "host/http/message.hpp"

#include <charconv>
#include <ctime>

#include <fulcrum/base/printable.hpp>

namespace fulcrum::host {
namespace {

std::string date_now() {
    const std::time_t now = std::time(nullptr);
    std::tm utc{};
    std::array<char, 32> text{};
    std::strftime(text.data(), text.size(), "%a, %d %b %Y %H:%M:%S GMT", gmtime_r(&now, &utc));
    return text.data();
}

const char* reason_phrase(int status) {
    static const std::map<int, const char*> phrases{{100, "Continue"},
                                                    {101, "Switching Protocols"},
                                                    {200, "OK"},
                                                    {201, "Created"},
                                                    {204, "No Content"},
                                                    {304, "Not Modified"},
                                                    {400, "Bad Request"},
                                                    {401, "Unauthorized"},
                                                    {403, "Forbidden"},
                                                    {404, "Not Found"},
                                                    {405, "Method Not Allowed"},
                                                    {408, "Request Timeout"},
                                                    {409, "Conflict"},
                                                    {410, "Gone"},
                                                    {413, "Payload Too Large"},
                                                    {414, "URI Too Long"},
                                                    {422, "Unprocessable Entity"},
                                                    {426, "Upgrade Required"},
                                                    {429, "Too Many Requests"},
                                                    {431, "Request Header Fields Too Large"},
                                                    {500, "Internal Server Error"},
                                                    {503, "Service Unavailable"},
                                                    {507, "Insufficient Storage"}};
    const auto found = phrases.find(status);
    return found == phrases.end() ? "" : found->second;
}

}  // namespace

std::string_view HttpRequest::header(std::string_view name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? std::string_view() : found->second;
}

bool HttpRequest::header_lists(std::string_view name, std::string_view token) const {
    return std::ranges::any_of(split(header(name), ','),
                               [&](std::string_view item) { return lower_case(item) == token; });
}

HttpResponse HttpResponse::error(int status, std::string_view cause) {
    constexpr std::size_t max_cause_size = 2000;
    std::string body = R"({"error":")";
    for (const char c : printable(cause, max_cause_size)) {
        if (c == '"' || c == '\\') body += '\\';
        body += c;
    }
    return {.status = status, .content_type = "application/json", .body = body + "\"}\n"};
}

std::string HttpResponse::head(bool keep_alive) const {
    std::string text = "HTTP/1.1 " + std::to_string(status) + " " + reason_phrase(status) + "\r\n";
    const auto add = [&](std::string_view name, std::string_view value) {
        text.append(name).append(": ").append(printable(value, value.size())).append("\r\n");
    };
    add("Date", date_now());
    // RFC 9110 gives these three no content, and so no length.
    if (status != 101 && status != 204 && status != 304) {
        add("Content-Type", content_type);
        if (!upgrade) add("Content-Length", std::to_string(body.size() + lasting_body.size()));
        add("X-Content-Type-Options", "nosniff");
    }
    if (status != 101) add("Connection", keep_alive ? "keep-alive" : "close");
    for (const auto& [name, value] : headers) add(name, value);
    return text + "\r\n";
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find(separator, start), text.size());
        std::string_view part = text.substr(start, end - start);
        part.remove_prefix(std::min(part.find_first_not_of(" \t"), part.size()));
        parts.push_back(part.substr(0, part.find_last_not_of(" \t") + 1));
        start = end + 1;
    }
    return parts;
}

UrlParts split_url(std::string_view text) {
    const auto take = [&](std::size_t size) {
        const std::string_view front = text.substr(0, size);
        text.remove_prefix(front.size());
        return front;
    };
    UrlParts url;
    if (const std::size_t end = text.find("://"); end < text.find_first_of("/?#")) {
        url.scheme = take(end);
        take(3);
        url.authority = take(text.find_first_of("/?#"));
    }
    url.path = take(text.find_first_of("?#"));
    if (take(1) == "?") url.query = take(text.find('#'));
    return url;
}

std::string percent_decode(std::string_view text) {
    std::string decoded;
    for (std::size_t i = 0; i < text.size(); ++i) {
        std::uint8_t byte = 0;
        const char* digits = text.data() + i + 1;
        if (text[i] == '%' && i + 2 < text.size() &&
            std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
            decoded += static_cast<char>(byte);
            i += 2;
        } else {
            decoded += text[i];
        }
    }
    return decoded;
}

}  // namespace fulcrum::host
