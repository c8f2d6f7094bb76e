#pragma once

#include <cstddef>
#include <span>

namespace fulcrum {

/// Starts to load memory that is about to be used. A crowd's clients do not fit in the cache, and
/// loads that are asked for together wait only once. The address need not be valid.
inline void prefetch([[maybe_unused]] const void* start, [[maybe_unused]] std::size_t size) {
#ifdef __GNUC__
    constexpr std::size_t line = 64;
    const auto* bytes = static_cast<const char*>(start);
    for (std::size_t offset = 0; offset < size; offset += line) __builtin_prefetch(bytes + offset);
    if (size > 0) __builtin_prefetch(bytes + size - 1);
    // GCC drops a call to a function that does nothing else.
    asm volatile("");
#endif
}

template <class T>
void prefetch(std::span<T> items) {
    prefetch(items.data(), items.size_bytes());
}

}  // namespace fulcrum
