#include "host/http/request_parser.hpp"

#include <climits>

#include "host/http/library.hpp"
#include "host/limits.hpp"

namespace fulcrum::host {
namespace {

StringMap parse_query(std::string text) {
    std::ranges::replace(text, '+', ' ');
    StringMap query;
    for (const std::string_view pair : split(text, '&')) {
        const std::size_t equals = std::min(pair.find('='), pair.size());
        if (equals == 0) continue;
        query[percent_decode(pair.substr(0, equals))] =
            percent_decode(pair.substr(std::min(equals + 1, pair.size())));
    }
    return query;
}

}  // namespace

struct RequestParser::Impl {
    using Parser = http_library::Parser;

    /// What is known of the request under way.
    struct Partial {
        HttpRequest request;
        std::string target, name, value;
        bool has_value = false;
        bool has_spaced_name = false;
        bool has_head = false;
        std::size_t head_size = 0;
        std::size_t max_body = 0;
    };

    Parser parser{};
    Partial partial;
    Progress progress = Progress::has_request;
    bool keep_alive = false;
    std::pair<int, std::string> failure;

    static Impl& of(Parser* parser) { return *static_cast<Impl*>(parser->data); }

    // Each of these gives 0 for the parser to go on.
    int fail(int status, std::string cause) {
        failure = {status, std::move(cause)};
        return -1;
    }

    int fail_for_size() {
        return fail(413,
                    "the body may have at most " + std::to_string(partial.max_body) + " bytes");
    }

    int add_to_head(std::string& field, std::string_view text) {
        if (partial.has_head) return 0;  // A chunked body's trailers are ignored.
        partial.head_size += text.size();
        if (partial.head_size > max_http_header_size) {
            return fail(&field == &partial.target ? 414 : 431,
                        "the request's head may have at most " +
                            std::to_string(max_http_header_size) + " bytes");
        }
        field += text;
        return 0;
    }

    void end_header() {
        if (!std::exchange(partial.has_value, false)) return;
        partial.has_spaced_name |= partial.name.find(' ') != std::string::npos;
        std::string& joined = partial.request.headers[lower_case(partial.name)];
        joined += joined.empty() ? "" : ", ";
        joined += partial.value.substr(0, partial.value.find_last_not_of(" \t") + 1);
        partial.name.clear();
        partial.value.clear();
        partial.head_size += 64;  // What an entry costs, so that many tiny headers count too.
    }

    /// What RFC 9112 has a server refuse (sections 3.2, 5.1 and 6.1), and the library may let pass.
    /// A proxy in front might read such a request in another way. Null if there is nothing.
    [[nodiscard]] const char* fault_in_head() const {
        const HttpRequest& request = partial.request;
        if (partial.has_spaced_name) return "a header's name may hold no space";
        if ((!request.before_http_1_1 && !request.headers.contains("host")) ||
            request.header("host").find_first_of(" \t") != std::string_view::npos) {
            return "the request needs exactly one Host header";
        }
        if (request.headers.contains("transfer-encoding") &&
            (request.before_http_1_1 ||
             lower_case(request.header("transfer-encoding")) != "chunked")) {
            return "Transfer-Encoding must be chunked alone, and needs HTTP/1.1";
        }
        return nullptr;
    }

    int end_head() {
        end_header();
        const UrlParts url = split_url(partial.target);
        if (url.scheme.empty() ? !url.path.starts_with('/') && url.path != "*"
                               : url.authority.empty()) {
            return fail(400, "the request's target is malformed");
        }
        partial.request.method = http_library::method_of(parser);
        partial.request.path = url.path.empty() ? "/" : url.path;
        partial.request.query = parse_query(std::string(url.query));
        partial.request.before_http_1_1 = parser.http_major * 10 + parser.http_minor < 11;
        if (const char* fault = fault_in_head()) return fail(400, fault);
        partial.has_head = true;
        keep_alive = http_library::keeps_alive(&parser) != 0;
        return pause(Progress::has_head);
    }

    int add_to_body(std::string_view text) {
        if (partial.request.body.size() + text.size() > partial.max_body) return fail_for_size();
        partial.request.body += text;
        return 0;
    }

    int pause(Progress reached) {
        progress = reached;
        return http_library::pause(parser);
    }

    static int on_target(Parser* parser, const char* text, std::size_t size) {
        return of(parser).add_to_head(of(parser).partial.target, {text, size});
    }

    static int on_name(Parser* parser, const char* text, std::size_t size) {
        of(parser).end_header();
        return of(parser).add_to_head(of(parser).partial.name, {text, size});
    }

    static int on_value(Parser* parser, const char* text, std::size_t size) {
        of(parser).partial.has_value = !of(parser).partial.has_head;
        return of(parser).add_to_head(of(parser).partial.value, {text, size});
    }

    static int on_head(Parser* parser) { return of(parser).end_head(); }

    static int on_body(Parser* parser, const char* text, std::size_t size) {
        return of(parser).add_to_body({text, size});
    }

    static int on_end(Parser* parser) { return of(parser).pause(Progress::has_request); }

    static constexpr http_library::Settings settings{.on_url = on_target,
                                                     .on_header_field = on_name,
                                                     .on_header_value = on_value,
                                                     .on_headers_complete = on_head,
                                                     .on_body = on_body,
                                                     .on_message_complete = on_end};
};

RequestParser::RequestParser() : impl_(std::make_unique<Impl>()) {}

RequestParser::~RequestParser() = default;

RequestParser::Progress RequestParser::parse(std::string_view& input) {
    Impl& impl = *impl_;
    if (impl.progress == Progress::failed) return Progress::failed;
    if (impl.progress == Progress::has_request) {
        impl.partial = {};
        http_library::start(impl.parser, HTTP_REQUEST, Impl::settings);
        impl.parser.data = &impl;
    }
    impl.progress = Progress::needs_more;
    if (input.empty()) return impl.progress;  // No bytes would mean the end.

    const std::string_view given = input;
    if (const char* fault = http_library::execute(impl.parser, Impl::settings, input)) {
        if (impl.failure.first == 0) impl.fail(400, fault);
        impl.progress = Progress::failed;
    } else if (impl.progress == Progress::has_head) {
        input = given.substr(given.size() - input.size() - http_library::bytes_to_give_back);
    }
    return impl.progress;
}

bool RequestParser::limit_body(std::size_t size) {
    impl_->partial.max_body = size;
    const std::uint64_t announced = impl_->parser.content_length;
    if (announced == ULLONG_MAX || announced <= size) return true;
    impl_->fail_for_size();
    impl_->progress = Progress::failed;
    return false;
}

HttpRequest& RequestParser::request() {
    return impl_->partial.request;
}

bool RequestParser::keep_alive() const {
    return impl_->keep_alive;
}

HttpResponse RequestParser::failure() const {
    return HttpResponse::error(impl_->failure.first, impl_->failure.second);
}

}  // namespace fulcrum::host
