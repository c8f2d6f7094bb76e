#include <algorithm>
#include <cstdint>

// Only the server reads files, and a client may be built where there is no iconv.
#ifdef FULCRUM_ICONV
#include <iconv.h>

#include <cerrno>
#include <system_error>
#endif

#include <fulcrum/base/text.hpp>

namespace fulcrum {

#ifdef FULCRUM_ICONV
namespace {

struct Encoding {
    const char* name = nullptr;  ///< Null for UTF-8.
    std::size_t unit_bytes = 1;
};

/// Without a mark, the zero bytes round the first character tell: it is always ASCII.
Encoding detect_encoding(std::string_view text) {
    using namespace std::string_view_literals;
    if (text.starts_with("\xff\xfe\0\0"sv)) return {"UTF-32LE", 4};
    if (text.starts_with("\xff\xfe")) return {"UTF-16LE", 2};
    if (text.starts_with("\xfe\xff")) return {"UTF-16BE", 2};
    if (text.size() < 4) return {};
    if (text.starts_with("\0\0"sv)) return {"UTF-32BE", 4};
    if (text.substr(1, 3) == "\0\0\0"sv) return {"UTF-32LE", 4};
    if (text[0] == 0) return {"UTF-16BE", 2};
    return text[1] == 0 ? Encoding{"UTF-16LE", 2} : Encoding{};
}

std::string to_utf8(std::string& text, Encoding encoding) {
    std::string out(text.size() / 2 * 3, '\0');  // Two bytes give three at most.
    iconv_t converter = iconv_open("UTF-8", encoding.name);
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        throw std::system_error(errno, std::generic_category(),
                                "cannot read " + std::string(encoding.name));
    }
    char *from = text.data(), *to = out.data();
    std::size_t left = text.size(), space = out.size();
    // It stops at a unit that is no character, which becomes a byte that is no UTF-8.
    while (iconv(converter, &from, &left, &to, &space) != 0 && left >= encoding.unit_bytes) {
        from += encoding.unit_bytes, left -= encoding.unit_bytes;
        *to++ = '\xff', --space;
    }
    iconv_close(converter);
    out.resize(out.size() - space);
    return out;
}

}  // namespace
#endif

void normalize_text(std::string& text) {
#ifdef FULCRUM_ICONV
    const Encoding encoding = detect_encoding(text);
    if (encoding.unit_bytes > 1) text = to_utf8(text, encoding);
#endif
    while (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
    if (text.ends_with('\x1a')) text.pop_back();  // The end-of-file mark of DOS.

    std::size_t kept = std::min(text.find('\r'), text.size());
    for (std::size_t i = kept; i < text.size(); ++i) {
        const bool carriage_return = text[i] == '\r';
        if (carriage_return && text[i + 1] == '\n') continue;
        text[kept++] = carriage_return ? '\n' : text[i];
    }
    text.resize(kept);
}

}  // namespace fulcrum
