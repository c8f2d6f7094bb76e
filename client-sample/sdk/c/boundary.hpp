// What every call across the C boundary shares: the handle, errors, and structs of any version.
#pragma once

#include <algorithm>
#include <cstring>

#include <fulcrum/fulcrum.h>
#include <fulcrum/client/client.hpp>

struct FulcrumClient {
    fulcrum::Client client;
    // What the last event and the last shape point into.
    std::optional<fulcrum::ClientEvent> event;
    std::vector<FulcrumVec3> vertices;
    std::vector<std::uint32_t> indices;
    std::string script_error;
};

namespace fulcrum::c {

/// Thrown inside `guarded`, to end a call with this result.
struct Refusal {
    FulcrumResult result;
    Error error;
};

inline void require(bool condition, const char* field, const char* cause) {
    if (!condition) throw Refusal{FULCRUM_ERROR_ARGUMENT, {field, cause}};
}

/// Notes the exception in flight for `fulcrum_last_error`, and gives its result.
FulcrumResult report_exception() noexcept;

/// No exception may reach C.
template <class Call>
FulcrumResult guarded(Call&& call) noexcept {
    try {
        return call();
    } catch (...) {
        return report_exception();
    }
}

template <class Handle, class Call>
FulcrumResult guarded(Handle* handle, Call&& call) noexcept {
    return guarded([&]() -> FulcrumResult {
        require(handle != nullptr, "client", "must not be null");
        return call(handle->client);
    });
}

/// Every version of every struct is larger than a pointer, which `sizeof` is easily given instead.
inline void require_struct(const void* address, std::size_t size, const char* name) {
    require(address != nullptr, name, "must not be null");
    require(size > sizeof(void*) && size <= 4096, "size", "must be the sizeof the struct");
}

/// A caller's struct, of an older or a newer version.
template <class T>
T copy_in(const T* from, std::size_t size, const char* name) {
    require_struct(from, size, name);
    const std::size_t known = std::min(size, sizeof(T));
    const auto* bytes = reinterpret_cast<const unsigned char*>(from);
    if (std::any_of(bytes + known, bytes + size, [](unsigned char byte) { return byte != 0; })) {
        throw Refusal{FULCRUM_ERROR_UNSUPPORTED, {name, "sets a field that this library lacks"}};
    }
    T value{};
    std::memcpy(&value, from, known);
    return value;
}

/// Fills the `size` bytes at `to`, with zeros for fields that only the caller knows.
template <class T>
void copy_out(const T& value, void* to, std::size_t size) {
    const std::size_t known = std::min(size, sizeof(T));
    std::memcpy(to, &value, known);
    std::memset(static_cast<unsigned char*>(to) + known, 0, size - known);
}

/// The caller's array, whose elements have `size` bytes each.
struct OutArray {
    const char* name;
    void* elements;
    std::size_t size;
    std::size_t capacity;
    std::size_t* count;

    template <class Items, class Convert>
    void fill(const Items& items, Convert&& convert) const {
        require(count != nullptr, "count", "must not be null");
        if (capacity > 0) require_struct(elements, size, name);
        *count = items.size();
        auto item = items.begin();
        for (std::size_t i = 0; i < std::min(capacity, items.size()); ++i, ++item) {
            copy_out(convert(*item), static_cast<unsigned char*>(elements) + i * size, size);
        }
    }
};

// clang-format off
inline FulcrumVec3 to_c(const Vec3& v) { return {v.x, v.y, v.z}; }
inline FulcrumDVec3 to_c(const DVec3& v) { return {v.x, v.y, v.z}; }
inline FulcrumQuat to_c(const Quat& q) { return {q.x, q.y, q.z, q.w}; }
inline FulcrumBodyId to_c(BodyId id) { return std::uint64_t{id.generation} << 32 | id.index; }
inline float to_c(Duration time) { return std::chrono::duration<float>(time).count(); }

inline Vec3 from_c(const FulcrumVec3& v) { return {v.x, v.y, v.z}; }
inline DVec3 from_c(const FulcrumDVec3& v) { return {v.x, v.y, v.z}; }
// clang-format on

inline BodyId from_c(FulcrumBodyId id) {
    return {static_cast<std::uint32_t>(id), static_cast<std::uint32_t>(id >> 32)};
}

}  // namespace fulcrum::c
