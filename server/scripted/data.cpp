#include <fulcrum/scripted/data.hpp>

#include <cmath>
#include <cstdio>
#include <cstdlib>

#include <fulcrum/base/text.hpp>

#include "scripted/data_reader.hpp"

namespace fulcrum::scripted {
namespace {

/// Reads data as JSON, and notes its bodies on the way.
class JsonWriter {
public:
    explicit JsonWriter(ByteView data) : in_(data) {
        if (!data.empty()) write(0);
        if (!in_.ok()) out.clear(), bodies.clear();
    }

    std::string out;
    std::vector<BodyId> bodies;

private:
    void write(int depth) {
        switch (const Tag tag = in_.tag(depth)) {
            case Tag::no: out += "false"; break;
            case Tag::yes: out += "true"; break;
            case Tag::integer: out += std::to_string(in_.integer()); break;
            case Tag::real: write_real(in_.real()); break;
            case Tag::text: write_text(in_.text()); break;
            case Tag::body: out += std::to_string(bodies.emplace_back(in_.body()).index); break;
            case Tag::list: write_items("[]", in_.count(), [&] { write(depth + 1); }); break;
            case Tag::table: write_items("{}", in_.count(), [&] { write_entry(depth + 1); }); break;
            case Tag::vec:
            case Tag::quat:
                write_items("[]", tag == Tag::vec ? 3 : 4, [&] { write_real(in_.real()); });
        }
    }

    template <class Write>
    void write_items(std::string_view brackets, std::size_t count, const Write& write_item) {
        out += brackets.front();
        for (std::size_t i = 0; i < count && in_.ok(); ++i) {
            if (i > 0) out += ',';
            write_item();
        }
        out += brackets.back();
    }

    void write_entry(int depth) {
        const std::size_t start = out.size();
        write(max_data_depth);  // A key holds no other value.
        if (out[start] != '"') out.insert(start, 1, '"') += '"';
        out += ':';
        write(depth);
    }

    void write_real(double value) {
        if (!std::isfinite(value)) {
            out += "null";
            return;
        }
        std::array<char, 40> text{};
        for (const int digits : {15, 17}) {
            (void)std::snprintf(text.data(), text.size(), "%.*g", digits, value);
            if (std::strtod(text.data(), nullptr) == value) break;
        }
        // Whatever else is there is the locale's decimal point.
        for (const char c : std::string_view(text.data())) {
            if (std::string_view("0123456789+-e").find(c) != std::string_view::npos) {
                out += c;
            } else if (out.back() != '.') {
                out += '.';
            }
        }
    }

    void write_text(std::string_view text) {
        out += '"';
        for (const char c : as_utf8(text)) {
            if (c == '"' || c == '\\') out += '\\';
            if (const auto code = static_cast<unsigned char>(c); code < ' ') {
                out.append(code < 16 ? "\\u000" : "\\u001") += "0123456789abcdef"[code % 16];
            } else {
                out += c;
            }
        }
        out += '"';
    }

    DataReader in_;
};

}  // namespace

std::string to_json(ByteView data) {
    return JsonWriter(data).out;
}

std::vector<BodyId> bodies_in(ByteView data) {
    return JsonWriter(data).bodies;
}

Bytes pack(const Memory& memory) {
    Bytes out;
    append_word(out, memory.random);
    append_word(out, std::uint64_t{memory.spawns} << 32 | memory.buttons);
    out.push_back(memory.status);
    out.push_back(memory.effects);
    append(out, memory.state);
    return out;
}

std::optional<Memory> unpack(ByteView bytes) {
    ByteReader in(bytes);
    Memory memory{in.read<std::uint64_t>(), in.read<std::uint32_t>(), in.read<std::uint32_t>(),
                  in.read<std::uint8_t>(), in.read<std::uint8_t>()};
    if (!in.ok() || in.rest().size() > max_state_bytes) return std::nullopt;
    append(memory.state, in.rest());
    return memory;
}

}  // namespace fulcrum::scripted
