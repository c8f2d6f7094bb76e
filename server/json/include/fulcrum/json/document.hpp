// JSON that remembers where each value stood, so that any of them can be refused by line and place.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fulcrum::json {

inline constexpr std::size_t max_file_bytes = std::size_t{1} << 30;
/// Of lists and objects.
inline constexpr std::size_t max_nesting = 128;

enum class Kind : std::uint8_t { null, boolean, integer, real, text, key, list, object };

/// One token. A list's items follow it; so do an object's members, each a key and then a value.
struct Node {
    struct Range {
        std::uint32_t size;  ///< Items, members or bytes.
        std::uint32_t at;  ///< For text, its offset; for a list or object, the node after its last.
    };

    Kind kind = Kind::null;
    /// A `real` that is a whole number from 2^63 to 2^64, such as an id. `integer` has its bits.
    bool wide = false;
    std::uint32_t line = 0;
    union {
        std::int64_t integer = 0;
        double real;
        Range range;
    };
};

/// A deque with large blocks. The system gets those back when they are freed, where small ones
/// would stay in the heap beside the world that is built next.
class Nodes {
public:
    [[nodiscard]] std::uint32_t size() const { return size_; }
    Node& operator[](std::uint32_t i) { return blocks_[i / block_size][i % block_size]; }
    const Node& operator[](std::uint32_t i) const {
        return blocks_[i / block_size][i % block_size];
    }

    void push_back(const Node& node) {
        const std::uint32_t block = size_ / block_size;
        // The first grows by itself, so that a small document stays small.
        if (block == blocks_.size()) blocks_.emplace_back().reserve(block > 0 ? block_size : 0);
        if (size_ % block_size == blocks_[block].size()) blocks_[block].emplace_back();
        (*this)[size_++] = node;
    }

    void truncate(std::uint32_t size) { size_ = size; }

private:
    static constexpr std::uint32_t block_size = 1 << 14;

    std::vector<std::vector<Node>> blocks_;
    std::uint32_t size_ = 0;
};

struct Document {
    std::string origin;  ///< The file, for messages.
    Nodes nodes;
    std::string texts;
    /// The list that was handed over item by item. It holds only its latest.
    std::uint32_t streamed = UINT32_MAX;
};

/// A view of one value. Each accessor throws a `InputError` if the value is of another kind.
class Value {
public:
    Value(const Document& document, std::uint32_t index) : document_(&document), index_(index) {}

    [[nodiscard]] Kind kind() const { return node().kind; }
    [[nodiscard]] bool is_number() const { return kind() == Kind::integer || kind() == Kind::real; }
    [[nodiscard]] std::uint32_t line() const { return node().line; }

    [[nodiscard]] bool boolean() const;
    [[nodiscard]] double number() const;
    [[nodiscard]] std::string_view text() const;

    /// Walks a list's items or an object's values.
    class Children {
    public:
        Children(const Document& document, std::uint32_t index, std::uint32_t size, bool keyed)
            : document_(&document), index_(index), size_(size), keyed_(keyed) {}
        [[nodiscard]] std::uint32_t size() const { return size_; }
        [[nodiscard]] Children begin() const { return *this; }
        [[nodiscard]] std::default_sentinel_t end() const { return {}; }
        bool operator==(std::default_sentinel_t) const { return size_ == 0; }
        Value operator*() const { return {*document_, index_ + (keyed_ ? 1 : 0)}; }
        Children& operator++() {
            index_ = (**this).end();
            --size_;
            return *this;
        }

    private:
        const Document* document_;
        std::uint32_t index_, size_;
        bool keyed_;
    };
    [[nodiscard]] Children items() const;
    [[nodiscard]] Children members() const;
    /// An object's member.
    [[nodiscard]] std::optional<Value> find(std::string_view key) const;
    /// Refuses the object if it has no such member.
    [[nodiscard]] Value at(std::string_view key) const;
    /// Of an object's member.
    [[nodiscard]] std::string_view key() const;

    /// As compact JSON.
    [[nodiscard]] std::string dump() const;
    /// Equal for values that are written alike, and in practice for no others.
    [[nodiscard]] std::array<std::uint64_t, 2> digest() const;

    /// As in "pit.json:12: bodies[3].shape".
    [[nodiscard]] std::string place() const;
    [[noreturn]] void refuse(const std::string& cause) const;
    /// Refuses with "must be `wanted`, not" what it is.
    [[noreturn]] void refuse_kind(const std::string& wanted) const;

private:
    [[nodiscard]] const Node& node() const { return document_->nodes[index_]; }
    [[nodiscard]] std::uint32_t end() const;
    [[nodiscard]] std::string_view text_at(std::uint32_t index) const;
    [[nodiscard]] Children children() const;

    const Document* document_;
    std::uint32_t index_;
};

/// A top-level list that is too long to keep: each item is handed over, and then forgotten.
struct Stream {
    std::string_view key;
    std::function<void(Value)> on_item;
};

/// Makes plain JSON in UTF-8 of a file as people save it, keeping its lines: comments, trailing
/// commas and no-break spaces become blanks.
void tidy_json(std::string& text, const std::string& origin);

/// Throws a `InputError` for bad syntax or a key that stands twice. The root is node 0.
Document parse_json(std::string text, std::string origin, const Stream& stream = {});

}  // namespace fulcrum::json
