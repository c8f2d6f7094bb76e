// llhttp, or on a system that lacks it its predecessor http-parser, under one set of names.
#pragma once

#include <string_view>

#ifdef FULCRUM_LLHTTP
#include <llhttp.h>
#else
#include <http_parser.h>
#endif

namespace fulcrum::host::http_library {

// A callback gives 0 to go on, -1 to fail, or what `pause` gives. `execute` goes on after a pause,
// removes what it has used from `input`, takes no input for the stream's end, and gives null or
// what is wrong.

#ifdef FULCRUM_LLHTTP

using Parser = llhttp_t;
using Settings = llhttp_settings_t;

inline void start(Parser& parser, llhttp_type_t type, const Settings& settings) {
    llhttp_init(&parser, type, &settings);
}

inline int pause(Parser& /*parser*/) {
    return HPE_PAUSED;
}

/// A pause after a head must leave a byte for the caller to come back with, or the end of a request
/// that has no body would not be heard of. llhttp has used that byte, and `execute` skips it.
inline constexpr std::size_t bytes_to_give_back = 1;

inline const char* execute(Parser& parser, const Settings& /*settings*/, std::string_view& input) {
    const std::size_t used = llhttp_get_errno(&parser) == HPE_PAUSED ? bytes_to_give_back : 0;
    llhttp_resume(&parser);
    const llhttp_errno_t error =
        input.empty() ? llhttp_finish(&parser)
                      : llhttp_execute(&parser, input.data() + used, input.size() - used);
    if (error != HPE_OK && error != HPE_PAUSED) return llhttp_get_error_reason(&parser);
    const char* end = error == HPE_OK ? input.data() + input.size() : llhttp_get_error_pos(&parser);
    input.remove_prefix(static_cast<std::size_t>(end - input.data()));
    return nullptr;
}

inline constexpr auto& keeps_alive = llhttp_should_keep_alive;

inline const char* method_of(const Parser& parser) {
    return llhttp_method_name(static_cast<llhttp_method_t>(parser.method));
}

#else

using Parser = http_parser;
using Settings = http_parser_settings;

inline void start(Parser& parser, http_parser_type type, const Settings& /*settings*/) {
    http_parser_init(&parser, type);
}

inline constexpr std::size_t bytes_to_give_back = 0;

inline int pause(Parser& parser) {
    http_parser_pause(&parser, 1);
    return 0;
}

inline const char* execute(Parser& parser, const Settings& settings, std::string_view& input) {
    http_parser_pause(&parser, 0);
    const std::size_t used = http_parser_execute(&parser, &settings, input.data(), input.size());
    const http_errno error = HTTP_PARSER_ERRNO(&parser);
    if (error != HPE_OK && error != HPE_PAUSED) return http_errno_description(error);
    input.remove_prefix(used);
    return nullptr;
}

inline constexpr auto& keeps_alive = http_should_keep_alive;

inline const char* method_of(const Parser& parser) {
    return http_method_str(static_cast<http_method>(parser.method));
}

#endif

}  // namespace fulcrum::host::http_library
