#pragma once

#include <cassert>
#include <cstddef>
#include <memory>
#include <type_traits>

namespace fulcrum::inline geometry {

/// A list on the stack. Unlike an array of vectors, it costs nothing until it is filled.
template <class T, int Capacity>
class FixedList {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    static constexpr int capacity = Capacity;

    FixedList() {}  // NOLINT(modernize-use-equals-default): that would be deleted by the union.
    FixedList(const FixedList&) = delete;
    FixedList& operator=(const FixedList&) = delete;

    T& push(const T& item) {
        assert(!full());
        return *std::construct_at(begin() + size_++, item);
    }
    /// Has no branch. There must be room either way.
    void push_if(bool wanted, const T& item) {
        assert(!full());
        std::construct_at(end(), item);
        size_ += static_cast<int>(wanted);
    }
    /// Moves the last item into the gap.
    void remove(int index) { (*this)[index] = (*this)[--size_]; }
    void clear() { size_ = 0; }

    [[nodiscard]] int size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] bool full() const { return size_ == Capacity; }
    T& operator[](int index) { return begin()[index]; }
    const T& operator[](int index) const { return begin()[index]; }
    T* begin() { return items; }
    T* end() { return items + size_; }
    [[nodiscard]] const T* begin() const { return items; }
    [[nodiscard]] const T* end() const { return items + size_; }

private:
    int size_ = 0;
    union {
        T items[Capacity];  // NOLINT(modernize-avoid-c-arrays)
    };
};

}  // namespace fulcrum::inline geometry
