#pragma once

#include <memory>

#include "host/http/message.hpp"

namespace fulcrum::host {

/// HTTP/1.1 requests from bytes cut anywhere. All that parses HTTP is behind this.
class RequestParser {
public:
    enum class Progress : std::uint8_t {
        needs_more,
        has_head,     ///< `request` has all but its body; now is the time for `limit_body`.
        has_request,  ///< Take `request`. The next call starts on a new one.
        failed        ///< Answer with `failure`, and close.
    };

    RequestParser();
    ~RequestParser();
    RequestParser(const RequestParser&) = delete;
    RequestParser& operator=(const RequestParser&) = delete;

    /// Reads from the front of `input`, and removes what it has used.
    [[nodiscard]] Progress parse(std::string_view& input);
    /// False if the head announces more. A chunked body fails when it passes `size`.
    [[nodiscard]] bool limit_body(std::size_t size);

    [[nodiscard]] HttpRequest& request();
    [[nodiscard]] bool keep_alive() const;
    [[nodiscard]] HttpResponse failure() const;

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace fulcrum::host
