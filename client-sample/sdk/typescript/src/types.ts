// Units are metres, kilograms, seconds and radians. Axes are right-handed, with +Y up.

export type Vec3 = [x: number, y: number, z: number];
export type Quat = [x: number, y: number, z: number, w: number];
/** What a scene or a body carries for the game's own use. */
export type Extras = Readonly<Record<string, unknown>>;
/** What the game's rules publish. It changes in place, with a `propertyChanged` event. */
export type Properties = Readonly<Record<string, unknown>>;

/** Bodies of the same shape share one object, so it can key a cache of geometry. */
export type Shape =
  | { type: 'sphere'; radius: number }
  | { type: 'box'; halfExtents: Vec3 }
  | { type: 'capsule' | 'cylinder'; radius: number; halfHeight: number }
  | { type: 'plane'; normal: Vec3; distance: number }
  | { type: 'hull'; vertices: Float32Array; faces: Uint32Array[] }
  | { type: 'mesh'; vertices: Float32Array; corners: Uint32Array }
  | HeightField
  | { type: 'compound'; children: Collider[] };

export interface HeightField {
  type: 'heightField';
  columns: number;
  rows: number;
  spacingX: number;
  spacingZ: number;
  /** Row by row. */
  heights: Float32Array;
}

export interface Collider {
  shape: Shape;
  position: Vec3;
  rotation: Quat;
}

export interface DirectController {
  type: 'direct';
  maxForce: number;
  maxTorque: number;
  maxImpulse: number;
  maxAngularImpulse: number;
}

// These three have the settings that a client needs to draw a body and its instruments.

export interface ShipController {
  type: 'ship';
  maxSpin: Vec3;
  maxSpeed: number;
}

export interface CharacterController {
  type: 'character';
  speed: number;
  runSpeed: number;
  facing: 'movement' | 'aim';
  /** The share of its height that it keeps while it crouches. */
  crouchHeight: number;
  crouchSpeed: number;
  swimSpeed: number;
}

export interface CarController {
  type: 'car';
  wheels: { position: Vec3; steers: boolean }[];
  wheelRadius: number;
  suspensionTravel: number;
  suspensionFrequency: number;
  boost: number;
  maxSpeed: number;
}

export interface WheelState {
  readonly contact: boolean;
  /** In rad/s, positive when it rolls forward. */
  readonly spin: number;
  /** In rad about the body's +Y, so to the left. */
  readonly steering: number;
  /** How far the hub hangs below its `position`. */
  readonly travel: number;
}

export type BuiltInController =
  DirectController | ShipController | CharacterController | CarController;

/** A game's own Lua function. */
export interface ScriptController {
  type: 'script';
  file: string;
  /** The controller that it builds on, whose input it usually takes. */
  base?: BuiltInController;
  /** Those that it was given with. */
  params?: Readonly<Record<string, unknown>>;
}

export type Controller = BuiltInController | ScriptController;

/** What to draw in place of a shape: a file's scene, scaled, turned and moved into the body's frame. */
export interface Model {
  /** As the scene names it. */
  file: string;
  /** Of a GLB that needs no other file. It changes whenever the content does. */
  url: string;
  position: Vec3;
  rotation: Quat;
  scale: Vec3;
  /** For a level's body: the nodes whose own meshes are its share, if any. Otherwise draw all. */
  parts?: { node: number; instance?: number }[];
}

/** Ids are used again once a body is gone, with another generation. */
export interface BodyRef {
  readonly id: number;
  readonly generation: number;
}

/** Fills a sensor's shape. A zone's vectors are in the sensor's own frame. */
export interface Fluid {
  readonly density: number;
  readonly drag: number;
  readonly flow: Vec3;
}

/** It has either an `acceleration`, or a `centre` that it pulls towards. */
export interface GravityZone {
  readonly acceleration?: Vec3;
  readonly centre?: Vec3;
  readonly strength: number;
  readonly unitDistance: number;
  readonly priority: number;
  readonly additive: boolean;
  readonly replace: boolean;
}

export interface Wind {
  readonly velocity: Vec3;
  readonly density: number;
}

export interface Body extends BodyRef {
  readonly name: string;
  readonly type: 'dynamic' | 'kinematic' | 'static';
  readonly shape: Shape;
  readonly model?: Model;
  readonly sensor: boolean;
  /** Of a conveyor, in its own frame. Undefined while it is zero. */
  readonly surfaceVelocity?: Vec3;
  /** What a sensor does to the bodies in it, as are the next two. */
  readonly fluid?: Fluid;
  readonly gravity?: GravityZone;
  readonly wind?: Wind;
  readonly extras: Extras;
  readonly properties: Properties;
  /** A player's id, or 0. */
  readonly owner: number;
  readonly controller?: Controller;
  /** Its script's `state`, for the player's own bodies. A change makes a new object. */
  readonly state?: Readonly<Record<string, unknown>>;
  /** The player's script has spawned it, and the server has yet to. Its id is the client's own. */
  readonly provisional: boolean;
  /** The provisional body that it has taken the place of. */
  readonly replaces?: BodyRef;
  /** While it is in a seat: the id of its vehicle, and which seat, from 1 for the driver's. */
  readonly ride?: { readonly vehicle: number; readonly seat: number };
  /** As of the last `Client.update`, which changes these arrays in place. */
  readonly position: Vec3;
  readonly rotation: Quat;
  readonly asleep: boolean;
  /** A character's feet, or any of a car's wheels, are on the ground. */
  readonly grounded: boolean;
  /** Its `position` and its `shape` stay those of it standing. */
  readonly crouching: boolean;
  readonly swimming: boolean;
  readonly stunned: boolean;
  /** In the order of a car's `controller.wheels`. Empty until the first `Client.update`. */
  readonly wheels: readonly WheelState[];
  /** Of that pose, or the server's newest for an owned body that is not predicted. */
  readonly velocity: Vec3;
  readonly angularVelocity: Vec3;
  /** The client is simulating it, ahead of the server. Other bodies are drawn a little behind. */
  readonly predicted: boolean;
  /** The newest pose that the server has sent. */
  readonly serverPosition: Vec3;
  readonly serverRotation: Quat;
}

/** A snapshot has moved the present position of a predicted body. The view eases it over. */
export interface Correction {
  body: Body;
  from: Vec3;
  to: Vec3;
}

export type Role = 'player' | 'spectator' | 'debugger';

export interface Player {
  readonly id: number;
  readonly name: string;
  readonly role: Role;
  /** Those that this client may see. Each comes with a `playerPropertyChanged` event. */
  readonly properties: Properties;
}

export interface Room {
  readonly name: string;
  /** This client's id. */
  readonly player: number;
  readonly role: Role;
  readonly tickRate: number;
  readonly gravity: Vec3;
  /** Whether `Client.watch` may ask for debug data. */
  readonly mayDebug: boolean;
  readonly extras: Extras;
  readonly properties: Properties;
}

export interface ClientOptions {
  /** A JWT, or a function that fetches one for each fresh join. Guests need none. */
  token?: string | (() => string | Promise<string>);
  /** The token's room, or `default`, if left out. */
  room?: string;
  /** What other players are shown. */
  name?: string;
  spectate?: boolean;
  /** Whether to simulate the player's bodies, and those near them, ahead. True by default. */
  predict?: boolean | PredictionOptions;
  /** `packed` by default. */
  encoding?: 'packed' | 'plain';
  /** An earlier client's `resumeKey`, to take its seat back. */
  resumeKey?: string;
  /** Whether to come back after losing the server. True by default. */
  reconnect?: boolean;
}

export interface PredictionOptions {
  /** How many moving bodies to predict besides the player's own: 16 by default, and at most 64. */
  maxBodies?: number;
  /** The time in which a correction fades from view: 200 by default. */
  smoothingMs?: number;
}

export type Frame = 'world' | 'body';
export type ForceMode = 'force' | 'acceleration' | 'impulse' | 'velocityChange';

/** What a player holds. Whatever is left out is neutral. */
export interface Input {
  /** Each from -1 to 1. The body's controller gives them their meaning. */
  axes?: Partial<Record<'x' | 'y' | 'z' | 'pitch' | 'yaw' | 'roll', number>>;
  /** Where the player looks, in the world: radians to the left of -z, and upwards. */
  aim?: { yaw: number; pitch: number };
  /** A bit for each. */
  buttons?: number;
  force?: Vec3;
  torque?: Vec3;
  frame?: Frame;
  /** The player's first body, by default. */
  body?: BodyRef;
}

export interface PushOptions {
  /** `force` by default. */
  mode?: ForceMode;
  frame?: Frame;
  /** Repeats it on exactly this many ticks. */
  ticks?: number;
  body?: BodyRef;
}

export type GameEvent = { tick: number } & (
  | { type: 'playerJoined' | 'playerLeft'; player: Player }
  | { type: 'ownerChanged'; body: BodyRef; owner: number }
  | { type: 'teleported'; body: BodyRef }
  | PropertyEvent
  | PlayerPropertyEvent
  | ContactEvent
  | { type: 'sensorEntered' | 'sensorExited'; sensor: BodyRef; visitor: BodyRef }
  | { type: 'jointBroke'; a?: BodyRef; b: BodyRef; force: number; torque: number }
  | { type: 'message'; name: string; data: string }
  | DrainEvent
  | EffectEvent
);

/** A body's script has called `body:effect`. */
export interface EffectEvent {
  type: 'effect';
  body: BodyRef;
  name: string;
  data: unknown;
  /** It comes from this client's own run of the script, ahead of the server. */
  predicted: boolean;
}

/** The server is going to stop. */
export interface DrainEvent {
  type: 'draining';
  /** For which the match may go on, at most. */
  seconds: number;
}

export interface PropertyEvent {
  type: 'propertyChanged';
  /** Undefined for the room's own. */
  body?: BodyRef;
  key: string;
  /** Undefined if it was removed. */
  value: unknown;
}

export interface PlayerPropertyEvent {
  type: 'playerPropertyChanged';
  /** A key of `Client.players`. */
  player: number;
  key: string;
  /** Undefined if it was removed. */
  value: unknown;
}

export interface ContactEvent {
  type: 'contactBegan' | 'contactEnded';
  a: BodyRef;
  b: BodyRef;
  point: Vec3;
  /** From `a` to `b`. */
  normal: Vec3;
  impulse: number;
  /** Where each was touched: the child of a compound, its name, and the name of the material. */
  childA: number;
  childB: number;
  partA: string;
  partB: string;
  materialA: string;
  materialB: string;
}

export interface Watch {
  /** The centre of a spectator's interest. */
  focus?: Vec3;
  /** Each of the rest asks for `debug` events. */
  stats?: boolean;
  bodies?: boolean;
  contacts?: boolean;
  joints?: boolean;
  inspect?: BodyRef;
}

export interface DebugBody {
  mass: number;
  velocity: Vec3;
  angularVelocity: Vec3;
  /** What its controller is aiming for. */
  targetAngularVelocity?: Vec3;
  /** In the body frame. */
  centreOfMass: Vec3;
  moments: Vec3;
  /** Turns the principal frame into the body frame. */
  principalAxes: Quat;
  tier: 'near' | 'middle' | 'far';
}

export type JointType =
  'ball' | 'hinge' | 'slider' | 'fixed' | 'distance' | 'sixAxis' | 'gear' | 'pulley' | 'other';

export interface DebugData {
  tick: number;
  stepMs: number;
  bodyCount: number;
  awakeCount: number;
  contactCount: number;
  /** By id. */
  bodies: Map<number, DebugBody>;
  contacts: { point: Vec3; normal: Vec3; force: number }[];
  /** A pulley is three, which follow its rope. */
  joints: { type: JointType; anchorA: Vec3; anchorB: Vec3; axis: Vec3; a?: number; b: number }[];
}

export interface Stats {
  roundTripMs: number;
  /** How far the view is behind the newest snapshot. */
  delayMs: number;
  /** The share of the snapshots due that were skipped, or came too late to be shown. */
  loss: number;
  bytesInPerSecond: number;
  bytesOutPerSecond: number;
  prediction: PredictionStats;
}

/** docs/prediction.md explains these. Distances are in metres. */
export interface PredictionStats {
  active: boolean;
  bodies: number;
  corrections: number;
  lastCorrection: number;
  largestCorrection: number;
  totalCorrection: number;
  replayedTicks: number;
  /** Why the player's script is not being run here, or empty. */
  scriptError: string;
}
