// Every constant of the step that was chosen rather than derived, with its unit and its reason.
// Nearly all change results, and so call for a new `engine_revision`.
#pragma once

namespace fulcrum::physics::tuning {

// Finding contacts

/// Hz. A contact's normal and arms are fixed for a step, so much longer steps lose accuracy.
inline constexpr float usual_step_rate = 60;
/// m. Shapes this far apart already have a contact. Small bodies use less, in proportion.
inline constexpr float contact_margin = 0.02f;
/// Of a pair's margin: how far its surfaces may move before it is looked at again. A curved body
/// that rocks would gain energy from any lag.
inline constexpr float contact_slack = 0.25f, rocking_slack = 1.0f / 64;
/// m. A pair of moving bodies is looked at this often at least, so that it ends once they part.
inline constexpr float max_slack = 0.25f;
/// m a step. It makes even a still contact be worked out afresh now and then.
inline constexpr float ageing = 5e-6f;
/// The cosine between two normals, above which a new manifold inherits an old one's forces.
inline constexpr float same_normal = 0.7f;
/// Of a pair's margin: how far a loaded patch may shift before its arms follow. Soft contacts bend
/// where rigid ones would not, and the lever that this gives would buckle a tall wall.
inline constexpr float arm_hysteresis = 0.05f;
/// rad in half a step. The arms of bodies that turn faster follow at once.
inline constexpr float steady_turn = 5e-4f;
/// rad. An arm is turned by a short series, which holds this far.
inline constexpr float max_arm_turn = 0.2f;
/// A new box has room for this many steps of the body's present motion.
inline constexpr float steps_ahead = 4;

// Sub-steps

/// Hz, for any island with a constraint.
inline constexpr float base_substep_rate = 240;
/// Hz. On the longer sub-steps of a slow tier, a swinging chain would come apart.
inline constexpr float least_joint_rate = 121;
/// In a step: the most that an island takes by itself, and the most that it can be asked to.
inline constexpr unsigned max_chosen_substeps = 32, max_substeps = 64;
/// m that the most loaded contact of a small island may give.
inline constexpr float allowed_sag = 0.0025f;
/// Of its smallest body's radius, and in m: how far a small stack or chain may sag in all. It bobs
/// to twice that, which is then about a hundredth of a body, or a millimetre.
inline constexpr float total_sag_share = 0.005f, least_total_sag = 4e-4f;
/// Of that radius: how far any one of its constraints may give.
inline constexpr float single_sag_share = 0.02f;
/// s. It may also sag by as far as its fastest body goes in this time.
inline constexpr float hidden_time = 0.01f;
/// Constraints. Past this many the sag grows as their root, since the price of holding to it rises
/// while one deep contact shows less in a heap. It grows to `max_sag_growth` times at most.
inline constexpr float small_island = 64, max_sag_growth = 16;
/// m. In a heap, a smaller body may give less, in proportion.
inline constexpr float full_sag_radius = 0.5f;
/// In the time sqrt(radius / g), for a small island: one that lies, and one that hangs.
inline constexpr float substeps_per_fall = 25, substeps_per_swing = 80;
/// Of a load, what is left a step later; and the weight of a step in its running mean. Each change
/// of sub-steps makes a stack bob, so they must fall slowly.
inline constexpr float load_fade = 0.95f, load_averaging = 0.04f;
/// A peak of up to this many times the mean load is kept: the bob would only bring it back.
inline constexpr float kept_peak = 3;
/// m. A blow tears joints open by about as far as it travels in a sub-step.
inline constexpr float blow_travel = 0.04f;
/// m/s, for a body of full margin. Anything slower is no blow: softness hides it.
inline constexpr float least_blow = 0.5f;
/// Hz. A harder blow would only keep the most sub-steps for longer.
inline constexpr float fastest_blow_rate = 2400;
/// rad of its swing that a taut link may go through in a sub-step. It is unstable at 2.
inline constexpr float sway_per_substep = 0.7f;
/// rad that an assembly's link may swing in a sub-step. Its energy is wrong by a quarter of that.
inline constexpr float swing_per_substep = 0.06f;
/// Of the sub-steps that its size and the base rate call for: what a jointed assembly takes while
/// it has a contact and is not being struck.
inline constexpr float touching_assembly_share = 0.5f;
/// Of an assembly's sub-step rate, what is left a step later. It is rigid, so it does not bob.
inline constexpr float direct_rate_fade = 0.8f;

// Iterated constraints

/// A spring's frequency times the sub-step. Contacts any stiffer make large piles creep.
inline constexpr float contact_cycles = 0.125f, joint_cycles = 0.25f;
/// Under a heavy load, a lightly damped chain rings for ever.
inline constexpr float damping_ratio = 10;
/// Of its base rate: the slowest that a strained spring recovers, however short the sub-steps.
inline constexpr float slowest_recovery = 0.125f;
/// m/s. Bodies that are made inside each other part no faster.
inline constexpr float max_push_out_speed = 3;
/// m/s or rad/s. A joint that is made far from its rest pose closes without flinging its bodies.
inline constexpr float max_closing_speed = 20;
/// m/s. Slower contacts do not bounce, so that bouncing ends.
inline constexpr float min_bounce_speed = 1;
/// m/s by which a manifold's point may be on the wrong side of pushing; about rounding's reach.
inline constexpr float patch_tolerance = 1e-5f;
/// m/s. A round leaves a seventeenth of its change undone. The next pass finishes that, except in
/// a bounce, which has only one.
inline constexpr float patch_precision = 0.5f, bounce_precision = 1e-3f;
/// Of a body's least inverse moment: how far its inertia may turn before its contacts' masses
/// follow.
inline constexpr float stale_inertia = 0.05f;
/// Relax passes for a small island that is being struck. What one leaves unsolved is a rebound.
inline constexpr int thorough_passes = 3;
/// m/s. Where friction has changed a slip by more, as in an impact, the contact is solved again:
/// friction and pressure would each be left answering the other, which is a bounce.
inline constexpr float friction_precision = 0.2f;
inline constexpr int max_patch_friction_rounds = 8;
/// Of its limit: a change of rolling resistance after which friction is solved again.
inline constexpr float rolling_precision = 0.05f;
/// Three or four are seldom passed.
inline constexpr int max_patch_rounds = 16;
/// Of mu N: the most of a step's change in friction that is held back, as damping.
inline constexpr float damped_friction_share = 0.05f;
/// m. An angle that gives counts as the travel that it makes this far from the joint.
inline constexpr float angle_arm = 0.4f;
/// m and rad. A joint that is this far open has been torn, as by a teleport.
inline constexpr float torn_gap = 0.1f, torn_angle = 0.4f;
/// rad in a sub-step. After such a turn, what was worked out at its start is stale.
inline constexpr float whirl_turn = 0.1f;
/// Of the bodies' own motion. A joint's forecast of more than this would feed on itself.
inline constexpr float trusted_curvature = 0.25f;
/// Of a body's spin: the most of its cap's braking that is expected again in the next sub-step.
inline constexpr float repeated_brake_share = 0.25f;
/// Of a full response. It is that of a direction two degrees off a locked one.
inline constexpr float least_freedom = 1e-3f;
/// m^2. The shortest arm at which a body that can only turn is expected to answer a push.
inline constexpr float short_arm_squared = 1e-3f;

// Which islands are solved directly

/// The cost of a direct solve grows as its bodies, but steeply with its loops.
inline constexpr unsigned max_assembly_bodies = 512, max_assembly_loops = 40;
/// A heap of up to this many bodies and contacts is solved directly whatever its loops, while a
/// body of `heap_crush_ratio` times the mass of another crushes it.
inline constexpr unsigned max_crushed_heap = 48, max_crushed_contacts = 400;
inline constexpr float heap_crush_ratio = 32;
/// Of a heavy body's mass to that of a light one which must stop or hold it. Past this, iteration
/// lets it sink in and spring back. Loose jointed bodies spread a blow, and take more sub-steps.
inline constexpr float crush_ratio = 4, jointed_crush_ratio = 32;
/// Of their speed. Two blows that differ by less are those of a flat landing.
inline constexpr float like_blows = 0.02f;
/// Of the greatest moment of inertia to the least. Past this, a bar twists out of its hinges.
inline constexpr float stiff_inertia_ratio = 8;
/// Times the sub-steps of a direct solve. An island whose load calls for more is solved directly.
inline constexpr float most_overload = 8;
/// The same, where a heavy body lies on light ones, which give further than their load tells.
inline constexpr float most_laden_overload = 3;
/// Of that, what keeps it so. Each change of solver makes it bob.
inline constexpr float overload_to_stay = 0.4f;
/// m/s, for bodies of full margin. A heavy one that could move a light one at `crush_ratio` times
/// this speed needs no blow to sink into it.
inline constexpr float creeping_crush = 2;
/// The cosine between a push and a contact behind the pushed body, above which that is in its way.
inline constexpr float backing_cosine = 0.3f;
/// Of a heavy body's speed. A slower crush is lost in its motion, as when it ploughs over litter.
inline constexpr float least_crush_share = 0.25f;
/// Bodies, and m/s. More than this many that jostle this fast, with none `crush_ratio` times as
/// heavy as the rest, are a jam: too costly to solve directly, and too busy for softness to show.
inline constexpr unsigned largest_clear_heap = 12;
inline constexpr float jam_speed = 1;
/// Bodies that may be solved directly in a step when iteration would only be softer. Each costs as
/// much as forty that are iterated.
inline constexpr unsigned direct_budget = 64;
/// Bodies. A figure of up to this many, which is two ragdolls, is looked at closely.
inline constexpr unsigned largest_lone_figure = 32;
/// Times sqrt(g r) for its smallest limb: a blow that would bend an iterated figure's joints.
inline constexpr float figure_blow = 1.65f;
/// rad that an iterated figure's limb may turn in a sub-step. It passes a limit by a few times
/// that.
inline constexpr float limb_turn_per_substep = 0.02f;
/// rad. Iteration undoes a bend slowly, so past two thirds of a degree a direct solve does it.
inline constexpr float allowed_bend = 0.012f;
/// Steps, which leave a tenth of it.
inline constexpr unsigned steps_after_bend = 2;
/// Steps after a blow. The forces of an impact must be gone before they warm start an iteration.
inline constexpr unsigned steps_after_blow = 3;

// Direct solves

/// An assembly counts as this many of its heaviest body. Their sum would do, but a client that
/// predicts a part of it must find that part as stiff.
inline constexpr double borne_masses = 3;
/// A row's stiffness over its assembly's mass. It leaves that share of an impact to the relax pass.
inline constexpr double direct_hardness = 200;
/// Friction adds to its last impulse, so it holds without being as hard, and converges sooner.
inline constexpr double direct_friction_hardness = 50;
/// A bounce has no second pass, and loses four times this share of its energy.
inline constexpr double bounce_hardness = 1e6;
/// A row's stiffness over the mass of its own bodies. Doubles lose the solution past this.
inline constexpr double max_row_hardness = 1e10;
/// m/s: the most impulse, for each kilogram of an assembly, that goes into closing one error.
inline constexpr double max_closing_pull = 20;
/// Of a static body's stiffness, for a kinematic one that may be pressing others against it.
inline constexpr float kinematic_strength = 0.02f;
/// Of a joint's error, what closes in a sub-step.
inline constexpr float direct_closing_share = 0.25f;
/// 1/s, for an overlap. It matches the iterated contacts', so a change of solver does not show.
inline constexpr float direct_push_out_rate = 10;
/// Of an assembly's size, or in rad: an error that floats alone can account for.
inline constexpr float rounding_gap = 1e-6f;
/// m/s that may be left in the bodies from closing errors, to save the relax pass.
inline constexpr float harmless_bias = 5e-3f;
/// m. Points this near to touching share in a bounce, so a box that lands flat leaves flat.
inline constexpr float simultaneous_gap = 1e-3f;
/// m/s by which a solved row may be wrong.
inline constexpr double direct_tolerance = 1e-5;
/// Of mu N: how wrong friction's direction may be, and its size.
inline constexpr double slide_tolerance = 0.01, friction_tolerance = 0.03;
/// Of a body's `max_angular_speed`: what an assembly holds it to, so that the drift need not.
inline constexpr float held_spin_share = 0.998f;
/// Times the least in its step: the most pressure that an assembly hands on to the next.
inline constexpr float lasting_pressure = 1.5f;
/// Of its rating: the most that a joint bears, which is enough to be sure that it breaks.
inline constexpr float breaking_excess = 1.1f;
/// Bounds on the work of one pass. What is left over is taken up in the next sub-step.
inline constexpr int max_guesses = 14, max_newton_steps = 100, max_line_search_rounds = 30,
                     max_friction_rounds = 2, max_brake_rounds = 4, max_bounces = 256;

// Sweeps

/// As a share of a body's inner radius. Contacts undo a shallower overlap, so it is not swept back.
inline constexpr float tolerated_depth = 0.5f;
/// As a share of the margin: how deep a hit is taken. It is more than a resting body sinks, so that
/// the next tile of a floor is no hit.
inline constexpr float hit_depth = 0.25f;
/// Of a change of velocity: how far the end of a path may be from that of one bounce. It allows for
/// gravity, and for friction that follows the bounce.
inline constexpr float bend_fit = 0.05f;
/// For each body in a step. It bounds the work for a body that is wedged; at 60 Hz it lets one
/// cross a gap of 0.25 m at 1000 m/s.
inline constexpr unsigned max_sweep_hits = 64;
/// A hit counts once more for each this many pairs that the body has, since it searches them again.
inline constexpr unsigned pairs_per_hit = 32;
/// After this many, a body that chatters from corner to corner only slides for the rest of the
/// step.
inline constexpr unsigned max_turning_hits = 16;
/// Fewer for jointed bodies, since each hit sweeps the whole linkage again.
inline constexpr unsigned max_linkage_hits = 8;
/// A hit within this share of the step stalls a linkage, which keeps that share of its inner
/// motion.
inline constexpr float stalling_hit = 0.1f, stalled_motion_kept = 0.5f;
/// As a share of the step. It leaves some time for a new course to be spread over.
inline constexpr float latest_hit = 0.9999f;
/// Two pushes that are within 45 degrees of head-on can crush a body.
inline constexpr float opposed_cosine = 0.7f;
/// Gauss-Seidel passes over the points of one impact, and the relative change at which they end.
inline constexpr int max_impact_passes = 32;
inline constexpr double impact_precision = 1e-6;
/// As a share of the inverse mass: sin^2 of 2 degrees. Nearer to a locked axis, the lock wins.
inline constexpr double least_impact_response = 1.2e-3;

// Crushed and buried bodies

/// As a share of the margin: the overlap that a kinematic body keeps with what it crushes. It is
/// enough for a grip, and too little to show.
inline constexpr float crush_depth = 0.25f;
/// Of that overlap, in a step: a press that comes on less than this is at rest, but for rounding.
inline constexpr float resting_advance = 1e-3f;
/// A contact within 87 degrees of a push bears part of it.
inline constexpr float bearing_cosine = 0.05f;
/// The share of a push that must be left for a body to slip out: the sine of 15 degrees.
inline constexpr float least_escape = 0.25f;
/// How many bodies a push is followed through, which bounds the work for one contact.
inline constexpr int max_crushed_bodies = 32;
/// m that is searched for ground above a placed body, and for a floor beneath it.
inline constexpr float max_burial_depth = 1e4f;

// Fluids, wind and gravity zones

/// 1/s at which a fluid slows a body of its own density, however slowly that moves.
inline constexpr double fluid_drag_rate = 1;
/// A light body that bobs at the surface has about 0.7 times this as its damping ratio.
inline constexpr double wave_damping = 0.4;
/// How much of a body's speed through a fluid counts towards the drag on its spin.
inline constexpr double spin_drag_share = 0.25;
/// Of `unit_distance`. An inverse square grows no further within this, or it would fling bodies
/// out.
inline constexpr double least_gravity_distance = 0.1;
/// m/s and rad/s. A dynamic zone that is slower is only trembling, and lets what is in it sleep.
inline constexpr float still_field_speed = 0.02f;

// Sleep

/// s that all of an island must be still for.
inline constexpr float time_to_sleep = 0.5f;
/// 1/s, times its margin: the speed at which a body in free flight counts as still.
inline constexpr float free_sleep_rate = 0.02f;
/// m/s. A tiny round body may rock in place for ever, at a speed that is high only for its size,
/// and a ragdoll may tremble where it hangs.
/// Time at up to this speed counts for `rocking_rest` of time at rest.
inline constexpr float rocking_speed = 0.04f, rocking_rest = 0.125f;
/// m/s. So may a limb that rolls on the ground beside its still trunk, with no friction in its
/// joint.
inline constexpr float limb_rocking_speed = 0.2f;

}  // namespace fulcrum::physics::tuning
