#pragma once

#include <mutex>
#include <set>
#include <string>
#include <string_view>

namespace fulcrum::host {

/// Takes secrets out of text. The server writes none itself, but a client may send its token as its
/// name, and a script may print what it was sent. Any thread may use it.
class Redactor {
public:
    /// One that is so short that ordinary words may hold it is ignored.
    void add(const std::string& secret);

    /// Without the secrets that were added, and without the signature of any JWT. Each is
    /// overwritten in place, so the text keeps its length.
    [[nodiscard]] std::string operator()(std::string_view text) const;

private:
    mutable std::mutex mutex_;
    std::set<std::string> secrets_;
};

}  // namespace fulcrum::host
