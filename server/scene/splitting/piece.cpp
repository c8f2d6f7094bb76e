#include "scene/splitting/piece.hpp"

#include <algorithm>
#include <cmath>

namespace fulcrum::scene::splitting {
namespace {

/// What is nearer to a cut lies in it. This covers a float's rounding of a flat face.
constexpr double on_cut = 2e-6;

/// Whether a ray from the point leaves more of the closed surfaces than it enters.
bool is_enclosed(const DVec3& point, const Facets& facets) {
    const DVec3 ray{0.5377, 0.7219, 0.4356};  // Along nothing that a model is likely to have.
    int exits = 0;
    for (const Facet& facet : facets) {
        if (facet.thin) continue;
        const DVec3 a = facet.corners[0] - point, b = facet.corners[1] - point;
        const DVec3 c = facet.corners[2] - point;
        const double rate = dot(facet.normal, ray);
        if (dot(facet.normal, a) * rate <= 0) continue;
        const bool side = dot(ray, cross(a, b)) > 0;
        if (side == (dot(ray, cross(b, c)) > 0) && side == (dot(ray, cross(c, a)) > 0))
            exits += rate > 0 ? 1 : -1;
    }
    return exits > 0;
}

/// The corners that a cut adds to a cell.
std::vector<DVec3> new_corners(const std::vector<Cut>& walls, const Cut& cut) {
    std::vector<DVec3> corners;
    for (std::size_t i = 0; i < walls.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            const Cut &a = walls[i], &b = walls[j];
            const double determinant = dot(cut.normal, cross(a.normal, b.normal));
            if (std::abs(determinant) < 1e-6) continue;
            const DVec3 corner =
                (cross(a.normal, b.normal) * cut.offset + cross(b.normal, cut.normal) * a.offset +
                 cross(cut.normal, a.normal) * b.offset) /
                determinant;
            const auto is_behind = [&](const Cut& wall) { return wall.height(corner) < on_cut; };
            if (length(corner) < 1 && std::ranges::all_of(walls, is_behind))
                corners.push_back(corner);
        }
    }
    return corners;
}

/// Cuts follow faces, so a corner is often on the surface. It counts if the solid is on this side.
void keep_solid_corners(Piece& piece, const std::vector<DVec3>& corners, const Facets& whole) {
    DVec3 sum;
    for (const DVec3& corner : corners) sum += corner;
    for (const Facet& facet : piece.facets)
        sum += (facet.corners[0] + facet.corners[1] + facet.corners[2]) / 3.0;
    const DVec3 middle = sum / static_cast<double>(corners.size() + piece.facets.size());
    for (const DVec3& corner : corners) {
        if (is_enclosed(corner + (middle - corner) * 1e-3, whole)) piece.corners.push_back(corner);
    }
}

void deal_facet(const Facet& facet, const Cut& cut, std::array<Piece, 2>& halves) {
    std::array<double, 3> heights{};
    for (std::size_t k = 0; k < 3; ++k) {
        const double height = cut.height(facet.corners[k]);
        heights[k] = std::abs(height) < on_cut ? 0 : height;
    }
    const auto [lowest, highest] = std::ranges::minmax(heights);
    if (lowest >= 0 || highest <= 0) {
        // One that lies in the cut goes with the solid behind it.
        const bool in_front =
            lowest == highest && lowest == 0 ? dot(facet.normal, cut.normal) < 0 : highest > 0;
        return halves[in_front ? 1 : 0].facets.push_back(facet);
    }
    for (const std::size_t side : {0U, 1U}) {
        std::array<DVec3, 4> outline;
        std::size_t count = 0;
        for (std::size_t k = 0; k < 3; ++k) {
            const double here = heights[k], next = heights[(k + 1) % 3];
            const DVec3 from = facet.corners[k], to = facet.corners[(k + 1) % 3];
            if (side == 0 ? here <= 0 : here >= 0) outline[count++] = from;
            if (here * next < 0) outline[count++] = from + (to - from) * (here / (here - next));
        }
        for (std::size_t k = 2; k < count; ++k) {
            halves[side].facets.emplace_back(facet).corners = {outline[0], outline[k - 1],
                                                               outline[k]};
        }
    }
}

/// Two samples that are each in front of the other, so that no convex solid has both.
struct Conflict {
    std::uint16_t a, b;
    float weight;
};

std::vector<Conflict> conflicts_among(const std::vector<Sample>& samples) {
    const auto height = [](const Sample& of, const Sample& above) {
        const double signed_height = dot(above.normal, of.point - above.point);
        return above.thin ? std::abs(signed_height) : signed_height;
    };
    std::vector<Conflict> conflicts;
    for (std::size_t i = 0; i < samples.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            const Sample &a = samples[i], &b = samples[j];
            const double depth = std::min(height(a, b), height(b, a));
            if (depth < 100 * on_cut) continue;
            conflicts.push_back({static_cast<std::uint16_t>(i), static_cast<std::uint16_t>(j),
                                 static_cast<float>(depth * a.area * b.area * 1e6)});
        }
    }
    return conflicts;
}

struct Candidate {
    Cut cut;
    double favour = 1;
};

/// At most 64. A face's own plane leaves no sliver, so it is favoured, and a cut along an axis is
/// the likeliest to match those of the pieces beside it.
std::vector<Candidate> candidates_for(const std::vector<Sample>& samples,
                                      const std::vector<Conflict>& conflicts) {
    constexpr std::size_t drawn = 18;
    double total = 0;
    for (const Conflict& conflict : conflicts) total += conflict.weight;
    std::vector<Candidate> found;
    const auto offer = [&](const DVec3& normal, const DVec3& through, double favour) {
        if (length_squared(normal) < 1e-12) return;
        const DVec3 unit = normalize(normal);
        found.push_back({{unit, dot(unit, through)}, favour});
    };
    DVec3 middle;
    double passed = 0;
    std::size_t taken = 0;
    for (const Conflict& conflict : conflicts) {
        const Sample &a = samples[conflict.a], &b = samples[conflict.b];
        const DVec3 between = (a.point + b.point) / 2.0;
        middle += between * (conflict.weight / total);
        passed += conflict.weight;
        if (taken == drawn || passed * drawn < (static_cast<double>(taken) + 0.5) * total) continue;
        ++taken;
        offer(a.normal, a.point, 1.15), offer(b.normal, b.point, 1.15);
        offer(a.normal - b.normal, between, 1);
    }
    for (const DVec3& axis : {DVec3{1, 0, 0}, DVec3{0, 1, 0}, DVec3{0, 0, 1}})
        offer(axis, middle, 1.05);
    return found;
}

}  // namespace

std::vector<Sample> samples_of(const Facets& facets, std::size_t count) {
    double total = 0;
    for (const Facet& facet : facets) total += facet.area();
    const double mean = total / static_cast<double>(facets.size());
    const double step = 2 * total / static_cast<double>(count);
    std::vector<Sample> samples;
    if (!(total > 0)) return samples;
    // Roberts's R2 sequence spreads points evenly, however many are taken.
    double u = 0.5, v = 0.5, due = step / 2;
    for (const Facet& facet : facets) {
        const double area = facet.area(), share = area + mean;
        for (due -= share; due < 0; due += step) {
            u = std::fmod(u + 0.7548776662466927, 1), v = std::fmod(v + 0.5698402909980532, 1);
            const bool folded = u + v > 1;
            const auto& [a, b, c] = facet.corners;
            const DVec3 point = a + (b - a) * (folded ? 1 - u : u) + (c - a) * (folded ? 1 - v : v);
            samples.push_back({point, facet.normal, step * area / share, facet.thin});
        }
    }
    return samples;
}

std::array<Piece, 2> halves_of(const Piece& piece, const Cut& cut, const Facets& whole) {
    const Piece empty{piece.surface, {}, piece.walls};
    std::array halves{empty, empty};
    halves[0].walls.push_back(cut), halves[1].walls.push_back({-cut.normal, -cut.offset});
    for (const DVec3& corner : piece.corners) {
        const double height = cut.height(corner);
        if (std::abs(height) >= on_cut) halves[height > 0 ? 1 : 0].corners.push_back(corner);
    }
    for (const Facet& facet : piece.facets) deal_facet(facet, cut, halves);
    const std::vector<DVec3> corners = new_corners(piece.walls, cut);
    for (Piece& half : halves) keep_solid_corners(half, corners, whole);
    return halves;
}

std::optional<Cut> best_cut(const std::vector<Sample>& samples) {
    const std::vector<Conflict> conflicts = conflicts_among(samples);
    if (conflicts.empty()) return std::nullopt;
    const std::vector<Candidate> candidates = candidates_for(samples, conflicts);

    // A bit for each candidate that the solid just behind the sample is in front of.
    std::vector<std::uint64_t> sides(samples.size());
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const DVec3 point = samples[i].point - samples[i].normal * (10 * on_cut);
        for (std::size_t k = 0; k < candidates.size(); ++k)
            sides[i] |= std::uint64_t{candidates[k].cut.height(point) > 0} << k;
    }
    // Summed by the bytes of the difference, which is 8 additions for a pair in place of 64.
    std::vector<std::array<double, 256>> by_byte(8);
    for (const auto& [a, b, weight] : conflicts) {
        const std::uint64_t parted = sides[a] ^ sides[b];
        for (std::size_t byte = 0; byte < 8; ++byte)
            by_byte[byte][parted >> (8 * byte) & 255] += weight;
    }
    std::optional<Cut> best;
    double most = 0;
    for (std::size_t k = 0; k < candidates.size(); ++k) {
        double score = 0;
        for (std::size_t bits = 0; bits < 256; ++bits)
            score += (bits >> (k % 8) & 1) != 0 ? by_byte[k / 8][bits] : 0;
        score *= candidates[k].favour;
        if (score > most) most = score, best = candidates[k].cut;
    }
    return best;
}

}  // namespace fulcrum::scene::splitting
