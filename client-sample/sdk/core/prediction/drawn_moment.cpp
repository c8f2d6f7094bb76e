#include "client-sample/sdk/core/prediction/drawn_moment.hpp"

#include <algorithm>
#include <cmath>

namespace fulcrum::client {
namespace {

/// m. For less gain than this the nominal tick stands, since it also gives the rotation.
constexpr double least_gain = 0.005;
constexpr int chords = 8;

/// The cubic that has both ends' positions and velocities. `s` goes from 0 to 1.
DVec3 point_between(const Waypoint& a, const Waypoint& b, double s) {
    const DVec3 bend = widen(a.velocity) * (1 - s) - widen(b.velocity) * s;
    return a.position + (b.position - a.position) * (s * s * (3 - 2 * s)) +
           bend * (s * (1 - s) * (b.tick - a.tick));
}

}  // namespace

double drawn_moment(std::span<const Waypoint> path, const DVec3& drawn, double nominal) {
    double best = nominal, least = INFINITY, nominal_miss = INFINITY;
    for (std::size_t n = 1; n < path.size(); ++n) {
        const Waypoint &a = path[n - 1], &b = path[n];
        const double span = b.tick - a.tick;
        if (!(span > 0)) continue;
        if (nominal >= a.tick) {
            const double s = std::min((nominal - a.tick) / span, 1.0);
            nominal_miss = length(point_between(a, b, s) - drawn);
        }
        DVec3 from = a.position;
        for (int chord = 0; chord < chords; ++chord) {
            const DVec3 way = point_between(a, b, (chord + 1.0) / chords) - from;
            const double along = dot(drawn - from, way) / std::max(length_squared(way), 1e-18);
            const double share = std::clamp(along, 0.0, 1.0);
            if (const double miss = length(from + way * share - drawn); miss < least) {
                least = miss;
                best = a.tick + span * (chord + share) / chords;
            }
            from += way;
        }
    }
    return least + least_gain < nominal_miss ? best : nominal;
}

}  // namespace fulcrum::client
