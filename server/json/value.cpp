#include <bit>

#include <fulcrum/base/input_error.hpp>
#include <fulcrum/base/text.hpp>
#include <fulcrum/json/document.hpp>
#include <fulcrum/json/writer.hpp>

namespace fulcrum::json {
namespace {

bool is_container(Kind kind) {
    return kind == Kind::list || kind == Kind::object;
}

/// The finaliser of SplitMix64.
std::uint64_t scramble(std::uint64_t x) {
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

}  // namespace

bool Value::boolean() const {
    if (kind() != Kind::boolean) refuse_kind("true or false");
    return node().integer != 0;
}

double Value::number() const {
    const Node& token = node();
    if (token.wide) return static_cast<double>(static_cast<std::uint64_t>(token.integer));
    if (token.kind == Kind::real) return token.real;
    if (token.kind == Kind::integer) return static_cast<double>(token.integer);
    if (token.kind == Kind::text && text().find_first_of("0123456789") != std::string_view::npos) {
        refuse("must be a number, not the text " + in_quotes(text()) +
               "; write it without quotes or units, and with a decimal point");
    }
    refuse_kind("a number");
}

std::string_view Value::text() const {
    if (kind() != Kind::text) refuse_kind("text in quotes");
    return text_at(index_);
}

Value::Children Value::items() const {
    if (kind() != Kind::list) refuse_kind("a list in [ ]");
    return children();
}

Value::Children Value::members() const {
    if (kind() != Kind::object) refuse_kind("an object in { }");
    return children();
}

std::optional<Value> Value::find(std::string_view key) const {
    for (const Value member : members()) {
        if (member.key() == key) return member;
    }
    return std::nullopt;
}

Value Value::at(std::string_view key) const {
    if (const std::optional<Value> member = find(key)) return *member;
    refuse("needs the key " + in_quotes(key));
}

std::string_view Value::key() const {
    return text_at(index_ - 1);
}

std::string Value::dump() const {
    if (node().wide) return std::to_string(static_cast<std::uint64_t>(node().integer));
    std::string out;
    switch (kind()) {
        case Kind::null: return "null";
        case Kind::boolean: return boolean() ? "true" : "false";
        case Kind::integer: return std::to_string(node().integer);
        case Kind::real: append_json(out, node().real); return out;
        case Kind::text:
        case Kind::key: append_json(out, text_at(index_)); return out;
        case Kind::list:
        case Kind::object: break;
    }
    const bool keyed = kind() == Kind::object;
    out += keyed ? '{' : '[';
    for (const Value child : children()) {
        if (out.size() > 1) out += ',';
        if (keyed) {
            append_json(out, child.key());
            out += ':';
        }
        out += child.dump();
    }
    return out += keyed ? '}' : ']';
}

std::array<std::uint64_t, 2> Value::digest() const {
    std::array<std::uint64_t, 2> state{1, 2};
    const auto absorb = [&](std::uint64_t word) {
        state[0] = scramble(state[0] ^ word);
        state[1] = scramble(state[1] + std::rotl(word, 32) + state[0]);
    };
    for (std::uint32_t i = index_, last = end(); i < last; ++i) {
        const Node& token = document_->nodes[i];
        state[1] += static_cast<std::uint64_t>(token.kind);
        if (is_container(token.kind)) {
            absorb(token.range.size);
        } else if (token.kind == Kind::text || token.kind == Kind::key) {
            for (const char c : text_at(i)) absorb(static_cast<std::uint8_t>(c));
            absorb(token.range.size);
        } else {
            absorb(token.kind == Kind::real && !token.wide
                       ? std::bit_cast<std::uint64_t>(token.real)
                       : static_cast<std::uint64_t>(token.integer));
        }
    }
    return state;
}

std::string Value::place() const {
    // No value knows its parent, since only a refusal asks: walk down from the root instead.
    std::string path;
    for (Value parent(*document_, 0); parent.index_ != index_;) {
        Children child = parent.children();
        std::uint32_t position = 0;
        if (parent.index_ == document_->streamed) {
            position = child.size() - 1;
        } else {
            for (; (*child).end() <= index_; ++child) ++position;
        }
        if (parent.kind() == Kind::list) {
            path += '[' + std::to_string(position) + ']';
        } else {
            const std::string key = in_quotes((*child).key());
            path += (path.empty() ? "" : ".") + key.substr(1, key.size() - 2);
        }
        parent = *child;
    }
    return document_->origin + ':' + std::to_string(line()) + (path.empty() ? "" : ": " + path);
}

void Value::refuse(const std::string& cause) const {
    throw InputError(place(), cause);
}

void Value::refuse_kind(const std::string& wanted) const {
    const std::string found = kind() == Kind::list     ? "a list"
                              : kind() == Kind::object ? "an object"
                              : kind() == Kind::text   ? in_quotes(text_at(index_))
                                                       : dump();
    refuse("must be " + wanted + ", not " + found);
}

std::uint32_t Value::end() const {
    const Node& token = node();
    return is_container(token.kind) ? token.range.at : index_ + 1;
}

std::string_view Value::text_at(std::uint32_t index) const {
    const Node::Range range = document_->nodes[index].range;
    return std::string_view(document_->texts).substr(range.at, range.size);
}

Value::Children Value::children() const {
    return {*document_, index_ + 1, node().range.size, kind() == Kind::object};
}

}  // namespace fulcrum::json
