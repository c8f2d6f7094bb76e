// How much of a body is in fluid, and how much in wind. No part of it is counted twice.
#pragma once

#include "physics/shapes/portions.hpp"
#include "physics/state/state.hpp"

namespace fulcrum::physics {

/// The share of one convex collider that is in fluids, or the share that is in winds. Vectors are
/// in world axes. Where several meet it, these are their sums or their means.
struct Immersion {
    const Shape* solid = nullptr;
    Quaternion<double> rotation;
    bool liquid = false;
    double volume = 0;     ///< m^3
    double mass = 0;       ///< kg that it displaces
    double dragging = 0;   ///< kg: the same, times the fluid's `drag`
    double depth = 0;      ///< m, of `centre`
    DVec3 centre{};        ///< m, of the displaced mass, from the body's centre of mass
    DVec3 flow{}, spin{};  ///< m/s and rad/s, of what is round it
};

/// Holds only memory from one call to the next.
class ImmersionFinder {
public:
    /// Takes the body and the fields to where their velocities carry them in `time`. Depths are
    /// measured along `up`, a unit vector.
    std::span<const Immersion> find(const State& state, Index body, float time, const DVec3& up);

    /// Of the last `find`: a point in the fluid that held the most, from the centre of mass.
    [[nodiscard]] const DVec3& wettest_point() const { return wettest_point_; }

    /// The fluid at a point. Its depth reaches through pools that lie one on another.
    std::optional<FluidSample> sample(const State& state, const DVec3& point, Filter filter,
                                      const DVec3& up, Index visitor = none);

private:
    /// A frame, measured from the point that is asked about.
    struct Frame {
        DVec3 origin;
        Quaternion<double> rotation;

        [[nodiscard]] Frame of_child(const Collider& child) const;
        [[nodiscard]] DVec3 local(const DVec3& point) const {
            return unrotate(rotation, point - origin);
        }
    };

    /// One convex collider of a fluid or a wind.
    struct Cell {
        const Shape* shape = nullptr;
        Frame frame;
        Filter filter;
        Index body = none, child = 0;
        bool liquid = false;
        float density = 0, drag = 0;
        DVec3 flow, spin;  ///< The flow is that at the point that is asked about.
        /// Its planes that cut the collider in hand, in `planes_`; and whether it meets it at all.
        std::size_t first_plane = 0, end_plane = 0;
        bool meets = false;
    };

    static Frame frame_of(const State& state, Index body, const DVec3& from, float time);
    void list_cells(const State& state, const DVec3& point, float radius, float time,
                    Index visitor);
    void add_cells(const State& state, const ForceField& field, const DVec3& point, float radius,
                   float time);
    void immerse(const Shape& solid, const Frame& frame, Filter filter, const DVec3& up);
    void find_planes(Cell& cell, const Shape& solid, const Frame& frame);
    void add_uncovered(const Shape& solid, std::size_t rival, std::size_t cell, Portion& sum);
    double depth_in(const Cell& cell, const DVec3& point, const DVec3& up);

    std::vector<Cell> cells_;
    std::vector<HalfSpace> faces_, planes_, cuts_;
    std::vector<std::uint32_t> children_;
    std::vector<Immersion> found_;
    DVec3 wettest_point_;
    double wettest_volume_ = 0;
};

}  // namespace fulcrum::physics
