#pragma once

#include <cstring>

#include <fulcrum/physics/body.hpp>

namespace fulcrum::physics {

template <class Row>
inline constexpr std::size_t kept_size = Row::is(model::kept) ? sizeof(typename Row::Type) : 0;

/// Those fields of a body's definition that its table marks as `kept`, packed in its order.
class BodySettings {
public:
    void store(const BodyDef& def) {
        for_each([&](auto member, std::size_t at) {
            std::memcpy(&bytes_[at], &(def.*member), sizeof(def.*member));
        });
    }

    void load(BodyDef& def) const {
        for_each([&](auto member, std::size_t at) { read(at, def.*member); });
    }

    /// As in `settings.get<&BodyDef::can_sleep>()`.
    template <auto Member>
    [[nodiscard]] auto get() const {
        constexpr std::size_t at = offset_of(Member);
        static_assert(at < size, "mark this field as `kept`");
        std::remove_cvref_t<decltype(BodyDef{}.*Member)> value;
        read(at, value);
        return value;
    }

private:
    static constexpr std::size_t size = model::fields<BodyDef>.with_rows(
        []<class... Rows>(const Rows&...) { return (kept_size<Rows> + ...); });

    template <class Visit>
    static constexpr void for_each(const Visit& visit) {
        std::size_t at = 0;
        model::for_each_field<BodyDef>([&]<class Row>(const Row& row) {
            if constexpr (Row::is(model::kept)) visit(row.member, at);
            at += kept_size<Row>;
        });
    }

    template <class T>
    static constexpr std::size_t offset_of(T BodyDef::* wanted) {
        std::size_t found = size;
        for_each([&](auto member, std::size_t at) {
            if constexpr (std::is_same_v<decltype(member), T BodyDef::*>) {
                if (member == wanted) found = at;
            }
        });
        return found;
    }

    template <class T>
    void read(std::size_t at, T& value) const {
        static_assert(std::is_trivially_copyable_v<T>);
        std::memcpy(static_cast<void*>(&value), &bytes_[at], sizeof(T));
    }

    std::array<std::byte, size> bytes_{};
};

}  // namespace fulcrum::physics
