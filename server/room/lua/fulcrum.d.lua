---@meta fulcrum
-- The API of a Fulcrum room's rules, for the Lua language server. docs/rules.md is the manual.
-- Units are metres, kilograms, seconds and radians. +Y is up.

-- Vectors and rotations ---------------------------------------------------------------------------

---@class Vec
---@field x number
---@field y number
---@field z number
---@operator add(VecLike): Vec
---@operator sub(VecLike): Vec
---@operator mul(number): Vec
---@operator div(number): Vec
---@operator unm: Vec
local Vec = {}

---Wherever a vector is wanted, `{1, 2, 3}` will do.
---@alias VecLike Vec|number[]

---@param x? number|VecLike
---@param y? number
---@param z? number
---@return Vec
function vec(x, y, z) end

---@return number
function Vec:length() end

---Of length 1, or zero if this is zero.
---@return Vec
function Vec:unit() end

---@param other VecLike
---@return number
function Vec:dot(other) end

---@param other VecLike
---@return Vec
function Vec:cross(other) end

---`a * b` turns by `b` and then by `a`; `rotation * vector` turns the vector.
---@class Quat
---@field x number
---@field y number
---@field z number
---@field w number
---@operator mul(Quat): Quat
---@operator mul(Vec): Vec
local Quat = {}

---Wherever a rotation is wanted, `{x, y, z, w}` will do.
---@alias QuatLike Quat|number[]

---A right-handed turn about an axis. With no arguments, no turn; with one, that rotation.
---@param axis? VecLike|QuatLike
---@param angle? number
---@return Quat
function quat(axis, angle) end

---@return Quat
function Quat:inverse() end

-- Lasting data ------------------------------------------------------------------------------------

---Booleans, numbers, strings, vectors, rotations, bodies, joints, players, and tables of these.
---In JSON a vector is a list, and a body, joint or player is its `id`.
---@alias Data any

---Who is told a property: all, the owner alone, the owner and their team, or a team by its name.
---@alias PropertyAudience "all"|"owner"|"team"|{team: string}

---All that must outlive a reload or a checkpoint. It holds `Data` only, as keys too.
---@type table
state = {}

---Runs `bots.lua` of the game's folder for "bots", or `lib/maths.lua` for "lib.maths", once, and
---gives what it has returned. The first call must be made at the top level.
---@param name string
---@return unknown
function require(name) end

-- Bodies ------------------------------------------------------------------------------------------

---@class WheelState
---@field contact boolean Whether it is on the ground.
---@field spin number rad/s, positive when it rolls forward.
---@field steering number rad about the body's +Y, so to the left.
---@field travel number m by which the hub hangs below its `position`.

---A handle: it can be compared, used as a key and kept in `state`. Its fields are read-only. Once
---the body is gone, all but `exists` and `id` raise an error.
---@class Body
---@field exists boolean
---@field id integer As clients know it.
---@field name string?
---@field type "dynamic"|"kinematic"|"static" `dynamic` bodies obey forces, `kinematic` ones keep their velocity, `static` ones stay.
---@field position Vec
---@field rotation Quat
---@field velocity Vec
---@field angular_velocity Vec
---@field mass number kg; a dynamic body's cannot be 0.
---@field asleep boolean
---@field sensor boolean Reports what overlaps it, and collides with nothing.
---@field owner Player?
---@field controller string? The type of its controller.
---@field grounded boolean A character's feet, or any of a car's wheels, are on the ground.
---@field crouching boolean By choice, or for want of headroom.
---@field swimming boolean
---@field stunned boolean It tumbles, and takes no input.
---@field wheels WheelState[] In the order of a car's `wheels`; empty for any other body.
---@field state table? A copy of its script's `state`.
---@field params table? A copy of its script's `body.params`.
---@field spawned_by Body? The body whose script made this one.
---@field extras table Its `extras` in the scene or level, or empty. A write holds; clients do not see it.
---@field friction number Coulomb's coefficient; a pair takes the geometric mean.
---@field restitution number A pair takes the greater. Impacts under 1 m/s do not bounce.
---@field rolling_resistance number The most torque against rolling and spinning, over the normal force and the radius; a pair takes the greater.
---@field surface_velocity VecLike m/s, body frame, at which its surface slides along while the body stays, as a conveyor's does.
---@field vehicle Body? What it is in a seat of.
---@field seat integer? Which seat, from 1 for the driver's.
---@field seats integer How many it has.
---@field riders Body[] In the order of their seats.
---@field parts Body[] Those that are left of its prefab's bodies, in order; or else itself alone.
---@field part_name string? Its name in that prefab.
---@field ragdolled boolean It is between `ragdoll` and `get_up`.
---@field material string A name for what it is made of, which casts and contacts report.
---@field fluid? table Fills a sensor, so that bodies float or sink in it.
---@field gravity? table Gives a sensor its own gravity.
---@field wind? table Fills a sensor with air, which drags bodies along.
local Body = {}

---Replaces those keys of its script's `state`. With no table, the state starts afresh.
---@param changes? table
function Body:set_state(changes) end

---The same for its script's `body.params`, which start as the controller has them.
---@param changes? table
function Body:set_params(changes) end

---@class ForceOptions
---@field mode? "force"|"acceleration"|"impulse"|"velocity_change" What the vector is.
---@field frame? "world"|"body" Of the vector and the point.
---@field point? VecLike m: where a force acts. By default the centre of mass.

---Acts over the next step.
---@param force VecLike
---@param options? ForceOptions
function Body:add_force(force, options) end

---@param torque VecLike
---@param options? ForceOptions Without a `point`.
function Body:add_torque(torque, options) end

---`add_force` in the mode "impulse".
---@param impulse VecLike
---@param options? ForceOptions
function Body:add_impulse(impulse, options) end

---One of them may be nil, and stays as it is.
---@param velocity? VecLike
---@param angular_velocity? VecLike
function Body:set_velocity(velocity, angular_velocity) end

---Puts the body somewhere else, at rest.
---@param position VecLike
---@param rotation? QuatLike
function Body:teleport(position, rotation) end

---Carries a kinematic body there over the next step, with whatever rides on it.
---@param position VecLike
---@param rotation? QuatLike
function Body:move_to(position, rotation) end

---Changes any of a body's physical keys in the scene format, as in `{mass = 5, mask = {0}}`.
---One that is made static stops. To move a body, use `teleport`. Its `name`, `extras`, `model` and
---`seats` stay as it was made.
---@param changes table
function Body:change(changes) end

---The owner's input drives the first body that they own. Unless it was spawned for them, or in
---this same call, it is only lent: it stays when they leave, and `respawn` leaves it alone.
---@param player Player?
function Body:set_owner(player) end

---Sets a property for clients; nil removes it. The viewer draws `colour`.
---@param key string
---@param value Data
---@param audience? PropertyAudience By default the one that the key has, or all for a new key.
function Body:set(key, value, audience) end

---@param key string
---@param audience? PropertyAudience Needed only for a named team's value.
---@return Data
function Body:get(key, audience) end

---Takes the first seat. Its owner's input then goes to the vehicle, which is lent until `exit`.
---@param vehicle Body It must have a controller.
---@return boolean seated False if someone else has that seat, or owns the vehicle.
function Body:drive(vehicle) end

---@param vehicle Body
---@param seat? integer By default the first that is free, but for a driver's.
---@return boolean seated False if it is taken.
function Body:ride(vehicle, seat) end

---Leaves the seat for the nearest free ground, upright and at the vehicle's speed.
---@return boolean left False if no place is free.
function Body:exit() end

---Another body of the same copy of its prefab.
---@param name string As the prefab has it.
---@return Body?
function Body:part(name) end

---@param name string As the prefab has it.
---@return Joint?
function Body:part_joint(name) end

---As `teleport`, and all its `parts` and their joints to the world go along.
---@param position VecLike
---@param rotation? QuatLike
function Body:teleport_assembly(position, rotation) end

---Removes all its `parts`.
function Body:remove_assembly() end

---Drives its prefab's joints to these angles, and those that are not named to 0.
---@param pose? table<string, number|VecLike> rad, about each joint's x axis, or about all three.
---@param stiffness? number N m/rad. By default enough to stand.
function Body:hold_pose(pose, stiffness) end

---Undoes `hold_pose`.
function Body:relax() end

---Becomes the first body of a ragdoll, with the same handle, owner and properties.
---@param prefab? string By default a humanoid of its height and mass.
function Body:ragdoll(prefab) end

---Undoes `ragdoll`, upright, in the nearest free place.
---@return boolean stands False if there is none.
function Body:get_up() end

---@class Touch
---@field body Body The other body.
---@field point Vec
---@field normal Vec Towards the other body.
---@field force number
---@field child integer Which child of a compound, from 1.
---@field part string? That child's `name`.
---@field material string? The name of the material there.
---@field friction number
---@field restitution number

---The points at which it touches other bodies now. Each names the other's part and material.
---@return Touch[]
function Body:contacts() end

---@class FluidSample
---@field body Body The sensor that has the fluid.
---@field depth number Of the point, or of the centre of mass; negative above the surface.
---@field density number
---@field flow Vec
---@field submerged number The share of the body's volume; 1 for a point.
---@field buoyancy Vec The force on the body.

---The fluid that any part of it is in.
---@return FluidSample?
function Body:immersion() end

---@alias Visibility "nearby"|"always"|"hidden"

---Says who is told of the body. A player's rule goes before their team's, and that before everyone's.
---Its owner is always told.
---@param visibility? Visibility With none, the audience's rule is taken away.
---@param audience? Player|string A player, or a team's name. Everyone by default.
function Body:set_visibility(visibility, audience) end

---@param player Player
---@return Visibility
function Body:visibility_for(player) end

-- Joints ------------------------------------------------------------------------------------------

---A handle, like a body.
---@class Joint
---@field exists boolean
---@field id integer
---@field name string?
---@field a Body? Nil for the world.
---@field b Body
---@field position number A hinge's angle, a slider's travel, or the length of a distance joint or a pulley.
---@field force Vec On `b`, over the last step.
---@field torque Vec
local Joint = {}

---Of a hinge, slider, pulley or distance joint, as are the next two. A `max_force` of 0 turns it off.
---@param speed number
---@param max_force? number N or N m; by default as it was, unless the motor is off.
function Joint:set_motor(speed, max_force) end

---@param target number
---@param stiffness? number By default as it was, unless the spring is off.
---@param damping? number Likewise.
function Joint:set_spring(target, stiffness, damping) end

---@param min number? Nil leaves that end open.
---@param max number?
function Joint:set_limits(min, max) end

---Of a gear.
---@param ratio number
function Joint:set_ratio(ratio) end

-- Movement scripts: docs/movement.md ---------------------------------------------------------------

---The first argument of a movement script. It has a body's pose, motion and forces, and these.
---@class ScriptBody: Body
---@field params table Only the rules can change it.
local ScriptBody = {}

---Runs the controller's `base` for this tick.
---@param settings? table Any of the base's keys.
function ScriptBody:drive(settings) end

---@class ScriptSpawnOptions
---@field position VecLike
---@field rotation? QuatLike
---@field velocity? VecLike
---@field angular_velocity? VecLike
---@field lifetime? number s
---@field remove_on_contact? boolean

---@param prefab string
---@param options ScriptSpawnOptions
function ScriptBody:spawn(prefab, options) end

---Tells the rules and the clients, and the owner's at once.
---@param name string
---@param data? Data
function ScriptBody:effect(name, data) end

---The second argument of a movement script. What is assigned to it goes to the base.
---@class ScriptInput: Input
---@field held fun(self: ScriptInput, button: Button): boolean
---@field pressed fun(self: ScriptInput, button: Button): boolean
---@field released fun(self: ScriptInput, button: Button): boolean
---@field set fun(self: ScriptInput, button: Button, down: boolean)

---Write `---@type Movement` above a movement script's `return`.
---@alias Movement fun(body: ScriptBody, input: ScriptInput, state: table, dt: number)

-- Players -----------------------------------------------------------------------------------------

---@class Input
---@field x number Each axis runs from -1 to 1.
---@field y number
---@field z number
---@field pitch number
---@field yaw number
---@field roll number
---@field buttons integer
---@field force Vec
---@field torque Vec
---@field aim Vec Of length 1: the last aim that the player gave, at first along -z.
---@field aim_yaw number rad, to the left of -z
---@field aim_pitch number rad, upwards

---A handle, like a body.
---@class Player
---@field exists boolean
---@field id integer
---@field name string
---@field subject string Who their token says they are.
---@field claims table A copy of their token's own claims; empty if it has none.
---@field bot boolean
---@field spectator boolean
---@field spectating Body? As `spectate` gave it, while that body lasts.
---@field connected boolean False while their seat is kept for them to come back to.
---@field team string? As `set_team` gave it.
---@field body Body? The first that they own.
---@field bodies Body[]
---@field input Input What they hold in this tick.
---@field rewind number Seconds by which `saw` and `seen_by` look back for them.
---@field vehicle Body? What their own body is in a seat of.
---@field seat integer? Which seat, from 1 for the driver's.
local Player = {}

---Takes the first seat. Their input then goes to the vehicle, which is lent until `exit`.
---@param vehicle Body It must have a controller.
---@return boolean seated False if someone else has that seat, or owns the vehicle.
function Player:drive(vehicle) end

---@param vehicle Body
---@param seat? integer By default the first that is free, but for a driver's.
---@return boolean seated False if it is taken.
function Player:ride(vehicle, seat) end

---Leaves the seat for the nearest free ground, upright and at the vehicle's speed.
---@return boolean left False if no place is free.
function Player:exit() end

---Where the body was on their screen when they gave this tick's input, or the message in hand.
---@param body Body
---@return Vec position
---@return Quat rotation
function Player:saw(body) end

---A bit of `input.buttons`, from 0 to 31, or the name of one that controllers read.
---@alias Button integer|"jump"|"run"|"brake"|"boost"|"handbrake"|"crouch"

---@param button Button
---@return boolean
function Player:held(button) end

---Whether it went down in this tick.
---@param button Button
---@return boolean
function Player:pressed(button) end

---@param button Button
---@return boolean
function Player:released(button) end

---What is left out is let go, but for the aim, which stays.
---@class HeldInput
---@field x? number Each axis runs from -1 to 1.
---@field y? number
---@field z? number
---@field pitch? number
---@field yaw? number
---@field roll? number
---@field aim? VecLike A direction, of any length.
---@field aim_yaw? number rad. With `aim_pitch`, in place of `aim`.
---@field aim_pitch? number
---@field jump? boolean
---@field run? boolean
---@field brake? boolean
---@field boost? boolean
---@field handbrake? boolean
---@field crouch? boolean
---@field buttons? Button[]|integer A list, or all their bits.
---@field force? VecLike
---@field torque? VecLike

---Sets a bot's input, or in a test any player's, from the next tick until it is set again.
---@param input? HeldInput|Input
function Player:hold(input) end

---Has such a player hold a button for the next tick alone.
---@param button Button
function Player:press(button) end

---Moves their view and interest to a body, until `respawn`.
---@param body Body? With none, they go back to their own.
function Player:spectate(body) end

---Puts their own body back, or gives them the scene's `player.body` anew.
---@param position? VecLike By default their spawn point.
---@param rotation? QuatLike By default as the scene has it.
---@return Body
function Player:respawn(position, rotation) end

---@param name string
---@param data? Data
function Player:send(name, data) end

---Sets a property for clients, which lasts as long as their seat; nil removes it.
---@param key string
---@param value Data
---@param audience? PropertyAudience By default the one that the key has, or all for a new key.
function Player:set(key, value, audience) end

---@param key string
---@param audience? PropertyAudience Needed only for a named team's value.
---@return Data
function Player:get(key, audience) end

---Puts them in a team, for `Body:set_visibility` and for properties.
---@param team? string With none, they are in no team.
function Player:set_team(team) end

---@class Interest
---@field radius? number m, or `math.huge`. The scene's by default.
---@field focus? VecLike|Body Its centre: a point, or a body to follow. Their first body by default.

---Sets which part of the world they are told of. What is left out goes back to its default.
---@param interest? Interest
function Player:set_interest(interest) end

---@param reason? string
function Player:kick(reason) end

-- The room ----------------------------------------------------------------------------------------

---@class Room
---@field name string
---@field tick integer How many steps have been taken.
---@field time number The same, in seconds.
---@field dt number The length of a tick.
---@field gravity Vec
---@field extras table The scene's `extras`; empty if it has none.
---@field params table A copy of what the room was opened with; empty if that was nothing.
---@field max_players integer
---@field locked boolean
---@field level string? As `load_level` gave it.
room = {}

---Seats a player with no connection, and calls `on_join`. It is an error if the room is full.
---@param options? {name?: string}
---@return Player
function room.add_bot(options) end

---The corners of a way to walk over the static bodies, with both ends, all on the ground.
---@param from VecLike
---@param to VecLike
---@param options? {partial?: boolean} With `partial`, a way that ends as near as it can will do.
---@return Vec[]? corners Nil if there is no way.
---@return boolean arrives
function room.find_path(from, to, options) end

---Seats no new player from now on. Those who have a seat can reconnect, and spectators can come.
function room.lock() end

function room.unlock() end

---Ends the match after this tick.
---@param result? Data For the backend, in the event `room_closed`.
function room.close(result) end

---Puts a prefab in the place of the last level. If it has spawn points, the players who have a body
---are put on them.
---@param prefab string? With none, the last level is only removed.
---@return Body[] bodies
---@return Joint[] joints
function room.load_level(prefab) end

---@param name string
---@return Body?
function room.body(name) end

---Every body, or those whose names start with `prefix`, in the order of their ids.
---@param prefix? string
---@return Body[]
function room.bodies(prefix) end

---@param name string
---@return Joint?
function room.joint(name) end

---In the order that they joined, without the spectators.
---@return Player[]
function room.players() end

---@param id integer
---@return Player?
function room.player(id) end

---A node of a level that is not a body.
---@class Marker
---@field name string
---@field position Vec
---@field rotation Quat
---@field extras table

---Copies of the scene's, and then of those of each spawned prefab of which a body is left.
---@param prefix? string
---@return Marker[]
function room.markers(prefix) end

---The level's spawn points, or else the scene's `player.spawn_points`.
---@return Vec[]
function room.spawn_points() end

---`position`, `rotation`, `velocity` and `owner` hold for all of a prefab's bodies, and the rest
---for its first.
---@class SpawnOptions
---@field position? VecLike m, of the origin.
---@field rotation? QuatLike Scaled to length 1.
---@field velocity? VecLike m/s, added to each body's own.
---@field owner? Player The player who is given all its bodies.
---@field angular_velocity? VecLike rad/s, added to the first body's own.
---@field name? string Of the first body.
---@field controller? table Of the first body, as in the scene format.
---@field properties? table<string, Data>

---@param what string|table A prefab's name, or a body as in the scene format.
---@param options? SpawnOptions
---@return Body first
---@return Body[] bodies
---@return Joint[] joints
function room.spawn(what, options) end

---@param joint table As in the scene format, in the world frame, with bodies for `a` and `b`.
---@return Joint
function room.add_joint(joint) end

---@param gravity VecLike
function room.set_gravity(gravity) end

---@class QueryOptions
---@field ignore? Body|Body[]
---@field mask? integer[] The layers that can be found.
---@field sensors? boolean Whether sensors can be found.
---@field rotation? QuatLike Of the shape.
---@field seen_by? Player Finds each body where this player `saw` it.

---@class Hit
---@field body Body
---@field point Vec
---@field point_now Vec? With `seen_by`: where that spot of the body is now.
---@field normal Vec
---@field fraction number Of the translation.
---@field distance number
---@field child integer Which child of a compound, from 1.
---@field part string? That child's `name`.
---@field material string? The name of the material there.
---@field friction number
---@field restitution number

---@param origin VecLike
---@param translation VecLike
---@param options? QueryOptions
---@return Hit?
function room.cast_ray(origin, translation, options) end

---@param shape number|table A sphere's radius, or a convex shape as in the scene format.
---@param origin VecLike
---@param translation VecLike
---@param options? QueryOptions
---@return Hit?
function room.cast_shape(shape, origin, translation, options) end

---@param shape number|table
---@param position VecLike
---@param options? QueryOptions
---@return Body[]
function room.overlap(shape, position, options) end

---The gravity there, of the zones or of the world.
---@param point VecLike
---@return Vec
function room.gravity_at(point) end

---@param point VecLike
---@return FluidSample?
function room.fluid_at(point) end

---Calls the global function named `handler` with a copy of `data`, once.
---@param seconds number
---@param handler string
---@param data? Data
---@return integer timer
function room.after(seconds, handler, data) end

---The same, until it is cancelled.
---@param seconds number
---@param handler string
---@param data? Data
---@return integer timer
function room.every(seconds, handler, data) end

---@param timer integer?
function room.cancel(timer) end

---Sets a property for clients; nil removes it. The viewer shows `score` (a value, or a
---table of them by side), `status` (a small line under it) and `banner` (large text).
---@param key string
---@param value Data
---@param audience? PropertyAudience By default the one that the key has, or all for a new key.
function room.set(key, value, audience) end

---@param key string
---@param audience? PropertyAudience Needed only for a named team's value.
---@return Data
function room.get(key, audience) end

---Sends a message to every client, with `data` as JSON.
---@param name string
---@param data? Data
function room.send(name, data) end

---Adds an event to the room's stream, for the game's backend. Clients do not see it.
---@param name string
---@param data? Data
---@return boolean taken false while too many results wait for the backend
function room.emit(name, data) end

-- Commands that are given as their field tables have them -----------------------------------------

---Removes the body, and its joints.
function Body:remove() end

---Gives the body a controller.
---@param controller? table As in the scene format; with none, it is taken off.
function Body:set_controller(controller) end

---@class Blast
---@field centre VecLike m.
---@field radius number m.
---@field impulse number N s at the centre; negative pulls.
---@field falloff? boolean Fades linearly to nothing at `radius`.
---@field mode? "force"|"acceleration"|"impulse"|"velocity_change" What `impulse` is.
---@field mask? integer[] The layers that it reaches.

---Pushes each dynamic body away from a point.
---@param blast Blast
function room.blast(blast) end

---Removes the joint.
function Joint:remove() end

---Makes a character tumble and take no input, and then get up.
---@param seconds number From now, in place of what is left of an earlier stun; so 0 ends one.
function Body:stun(seconds) end

-- Hooks: define those that the game needs ---------------------------------------------------------

---Once, as the room opens. Not after a reload or a restart.
function on_start() end

---The player already has the scene's `player.body`. Spectators come here too.
---@param player Player
function on_join(player) end

---The player has a new connection, after a loss or a restart.
---@param player Player
---@param replaced boolean True if it has cut off one that was still up.
function on_reconnect(player, replaced) end

---The player still has their bodies.
---@param player Player
---@param closing boolean the room is closing, so they have not quit
function on_leave(player, closing) end

---Before each step, with the players' inputs for it in place.
---@param dt number
function on_tick(dt) end

---A body's script has called `body:effect`. It comes in the same tick, before the step.
---@param body Body
---@param name string
---@param data any
function on_effect(body, name, data) end

---Likewise for `body:spawn`.
---@param spawned Body
---@param by Body
function on_spawn(spawned, by) end

---@class Contact
---@field began boolean False when they part, at which time either may be gone.
---@field point Vec
---@field normal Vec From `a` to `b`.
---@field impulse number
---@field child_a integer Which child of `a` was touched, from 1.
---@field child_b integer
---@field part_a string? That child's `name`.
---@field part_b string?
---@field material_a string? The name of `a`'s material there.
---@field material_b string?

---For bodies with `contact_events`.
---@param a Body
---@param b Body
---@param contact Contact
function on_contact(a, b, contact) end

---@param sensor Body
---@param visitor Body
---@param entered boolean False when it leaves, at which time either may be gone.
function on_sensor(sensor, visitor, entered) end

---@param joint Joint It is gone.
---@param a Body?
---@param b Body
function on_joint_break(joint, a, b) end

---The body is below the scene's `kill_plane`. If it still is afterwards, it is removed, or
---respawned if it is the one that `respawn` moves.
---@param body Body
function on_fall(body) end

---@param player Player? Nil for the game's backend.
---@param name string
---@param data Data The message's JSON, or its text if that is not JSON.
function on_message(player, name, data) end

-- Tests: for the files of `tests/`, which also have all of the above but `state` and the hooks ----

---@class TestOptions
---@field params? table The room's.
---@field seed? integer

---Defines a test, which runs in a new room.
---@param name string
---@param options TestOptions
---@param run fun()
---@overload fun(name: string, run: fun())
function test(name, options, run) end

---@class Game
---@field state table A copy of the rules' `state`.
---@field closed boolean Whether the rules have called `room.close`.
---@field result Data What they gave it.
game = {}

---@class Joiner
---@field name? string
---@field subject? string By default the name.
---@field claims? table
---@field spectator? boolean

---@param who? string|Joiner
---@return Player player Nil if the room is full or locked.
---@return string? reason
function game.join(who) end

---@param player Player
function game.leave(player) end

---Their seat is kept for the scene's `reconnect_grace`.
---@param player Player
function game.disconnect(player) end

---@param player Player
function game.reconnect(player) end

---Sends the rules a message.
---@param from Player? Nil for the game's backend.
---@param name string
---@param data? Data
function game.send(from, name, data) end

---Calls a global function of the rules, as a timer would.
---@param name string
---@param data? Data
function game.call(name, data) end

---This and `run` stop early if the room closes.
---@param ticks? integer 1 by default.
function game.step(ticks) end

---@param seconds number
function game.run(seconds) end

---Steps until the condition holds, and fails if it does not in time.
---@param condition fun(): any
---@param seconds? number 60 by default.
---@return number seconds That it took.
function game.run_until(condition, seconds) end

---Saves the room and restores it, as a server's restart does. The players reconnect.
function game.restart() end

---Loads the script again, as `--watch` does.
function game.reload() end

---@class Message
---@field name string
---@field data Data

---All that the player has been sent, or those with a name.
---@param player Player
---@param name? string
---@return Message[]
function game.messages(player, name) end

---All that the rules have emitted, or those with a name.
---@param name? string
---@return Message[]
function game.events(name) end

expect = {}

---Tables are compared by their contents.
---@param actual any
---@param expected any
function expect.equal(actual, expected) end

---@param actual number|VecLike
---@param expected number|VecLike
---@param tolerance? number 0.01 by default.
function expect.near(actual, expected, tolerance) end

---@param run fun() It must fail.
---@param text? string What its error must hold.
function expect.error(run, text) end
