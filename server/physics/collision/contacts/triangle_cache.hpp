#pragma once

#include <utility>

#include "physics/collision/convex/gap.hpp"

namespace fulcrum::inline geometry {

/// Packs the simplexes of two triangles into one pair's cache. Each takes four 16-bit fields: three
/// vertices (2 bits for the triangle's corner, 14 for the solid's), then the count and a tag. A tag
/// may fit the wrong triangle, which only makes for a poor start.
class TriangleCache {
public:
    explicit TriangleCache(CollisionCache& cache) : old_(std::exchange(cache, {})), new_(cache) {}

    [[nodiscard]] CollisionCache recall(std::uint32_t triangle) const {
        for (const std::size_t slot : {0U, 2U}) {
            const std::uint32_t low = old_.words[slot], high = old_.words[slot + 1];
            if (high >> 18 != tag(triangle)) continue;
            return {{unpack(low), unpack(low >> 16), unpack(high), high >> 16 & 3}};
        }
        return {};
    }

    void keep(std::uint32_t triangle, const CollisionCache& simplex) {
        const auto& [a, b, c, count] = simplex.words;
        if (used_ == new_.words.size() || count == 0 || count > 3) return;
        new_.words[used_++] = pack(a) | pack(b) << 16;
        new_.words[used_++] = pack(c) | count << 16 | tag(triangle) << 18;
    }

private:
    static std::uint32_t tag(std::uint32_t triangle) { return triangle & 0x3fff; }
    static std::uint32_t pack(std::uint32_t pair) {
        return (pair & 3) | (pair >> 16 & 0x3fff) << 2;
    }
    static std::uint32_t unpack(std::uint32_t field) {
        return (field & 3) | (field & 0xfffc) << 14;
    }

    CollisionCache old_;
    CollisionCache& new_;
    std::size_t used_ = 0;
};

}  // namespace fulcrum::inline geometry
