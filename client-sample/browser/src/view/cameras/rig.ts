import type { Body, Client, Vec3 } from '@fulcrum/client';
import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';

import { controllerOf } from '../../body-state.js';
import type { Devices } from '../../input/devices.js';
import { asPoint, onCue, setting } from '../../settings.js';
import { reachOf } from '../extent.js';
import { mayReach } from '../rays.js';
import type { Stage } from '../stage.js';
import { Boom } from './boom.js';
import { Chase } from './chase.js';
import { Look } from './look.js';

/** From the focus to the camera, at first. */
const firstDirection = new THREE.Vector3(0, 0.44, 1).normalize();
/** 1/s */
const followRate = 9;
/** rad/s */
const stickTurnRate = 2.4;
/** 1/s, at which the view follows a character's up. */
const leanRate = 8;

export type View = 'orbit' | 'chase' | 'first_person' | 'third_person';

/** Chooses among the views, and has the orbit, whose focus follows a body or is panned freely. */
export class CameraRig {
  readonly look: Look;

  readonly #stage: Stage;
  readonly #client: Client;
  readonly #devices: Devices;
  /** Where the camera would be with nothing in the way. */
  readonly #eye = new THREE.PerspectiveCamera();
  readonly #boom: Boom;
  readonly #orbit: OrbitControls;
  readonly #chase: Chase;
  #following = true;
  #facesLandmark = false;
  #landmarkButtonHeld = false;
  /** The first body sets the gaze. From then on it is the player's, and the rules'. */
  #hasGaze = false;
  #levelHasChanged = false;
  /** What the view was last fitted to. It is refitted as bodies come, until the user takes over. */
  #framed: 'nothing' | 'body' | 'user' | number = 'nothing';

  constructor(stage: Stage, client: Client, devices: Devices) {
    this.#stage = stage;
    this.#client = client;
    this.#devices = devices;
    this.look = new Look(stage);
    this.#boom = new Boom(stage, client);
    this.#chase = new Chase(stage, this.#eye);
    this.#eye.position.copy(firstDirection).multiplyScalar(20);
    this.#orbit = new OrbitControls(this.#eye, stage.canvas);
    this.#orbit.target = stage.focus;
    this.#orbit.minDistance = 0.2;
    this.#orbit.maxDistance = 600;
    this.#orbit.screenSpacePanning = false;
    this.#orbit.addEventListener('start', () => (this.#framed = 'user'));

    // Before the orbit or the gaze hears of a press, so that the right one takes it.
    addEventListener('pointerdown', () => this.#choose(), { capture: true });
    // The notice that follows has to be clicked.
    client.on('status', ({ state }) => {
      if (state === 'closed' && this.look.captured) document.exitPointerLock();
    });
    client.on('remove', ({ type }) => (this.#levelHasChanged ||= type === 'static'));
    onCue(client, 'look', (data) => {
      const direction = asPoint(data);
      if (direction) this.#face(new THREE.Vector3(...direction));
    });
    client.on('spawn', (body) => {
      if (body !== client.ownBody || this.#hasGaze || !this.looks) return;
      this.#face(
        new THREE.Vector3(0, 0, -1).applyQuaternion(new THREE.Quaternion(...body.rotation)),
      );
    });
  }

  /** The body that the camera is for. */
  get subject(): Body | undefined {
    return this.#client.spectatedBody ?? this.#client.ownBody;
  }

  get view(): View {
    const { subject } = this;
    if (!subject || !this.#following) return 'orbit';
    if (Chase.suits(subject)) return 'chase';
    const asked = setting(this.#client, 'view');
    const walker = controllerOf(subject);
    const aims = walker?.type === 'character' && walker.facing === 'aim';
    if (asked === 'third_person') return asked;
    // The orbit is always level, so it cannot follow one who walks up a wall or round a planet.
    if (asked === 'orbit' || (asked !== 'first_person' && !aims))
      return this.look.leans ? 'third_person' : 'orbit';
    return subject === this.#client.ownBody ? 'first_person' : 'third_person';
  }

  /** Whether the player turns their gaze directly. */
  get looks(): boolean {
    return this.view.endsWith('person');
  }

  /** Where the player is looking, in the world. */
  get gaze(): THREE.Quaternion {
    return this.looks ? this.look.rotation : this.#eye.quaternion.clone();
  }

  /** The camera's turn about the vertical, in radians. At 0 it looks along -Z. */
  get heading(): number {
    return this.looks ? this.look.yaw : this.#orbit.getAzimuthalAngle();
  }

  /** In the world. */
  get focus(): Vec3 {
    return this.#stage.focus.clone().add(this.#stage.origin).toArray();
  }

  /** The name of a body that a car's camera can keep in view, from the scene's extras. */
  get landmark(): string | undefined {
    const name = this.#client.room?.extras.landmark;
    return typeof name === 'string' ? name : undefined;
  }

  get facesLandmark(): boolean {
    return this.#facesLandmark;
  }

  toggleLandmark(): void {
    this.#facesLandmark = !this.#facesLandmark;
  }

  toggle(): void {
    this.#following = !this.#following;
  }

  update(seconds: number): void {
    const [stage, eye, { subject, view }] = [this.#stage, this.#eye, this];
    this.#choose();
    this.#lean(seconds);
    if (subject && view === 'orbit' && this.look.captured) document.exitPointerLock();
    if (!subject || view === 'orbit') this.#circle(seconds);
    else if (view === 'chase') this.#trail(subject, seconds);
    else this.#gazeFrom(subject, seconds);
    stage.inside = view === 'first_person' ? subject : undefined;
    stage.recentre(eye.position);
    // Panning goes by these.
    eye.fov = stage.camera.fov;
    eye.updateMatrix();

    stage.range = eye.position.distanceTo(stage.focus);
    stage.camera.position.copy(eye.position);
    stage.camera.quaternion.copy(eye.quaternion);
    if (subject && this.#following && !stage.inside) this.#boom.shorten(subject, seconds);
  }

  #choose(): void {
    this.#orbit.enabled = this.view === 'orbit' && !this.look.captured;
    this.look.enabled = this.looks;
  }

  #lean(seconds: number): void {
    const { subject } = this;
    if (subject?.stunned) return;
    const up = new THREE.Vector3(0, 1, 0);
    if (subject && controllerOf(subject)?.type === 'character' && !subject.ride)
      up.applyQuaternion(new THREE.Quaternion(...subject.rotation));
    this.look.lean(up, 1 - Math.exp(-leanRate * seconds));
  }

  #face(direction: THREE.Vector3): void {
    this.#hasGaze = true;
    this.look.face(direction);
    if (this.view !== 'orbit') return;
    this.#orbit.rotateLeft(this.#orbit.getAzimuthalAngle() - this.look.yaw);
  }

  #gazeFrom(body: Body, seconds: number): void {
    const [right, up] = this.#devices.look();
    this.look.turn(right * stickTurnRate * seconds, up * stickTurnRate * seconds);
    if (this.view === 'first_person') this.look.fromInside(body, this.#eye, seconds);
    else this.look.fromBehind(body, this.#eye);
    this.#framed = 'nothing';
  }

  #circle(seconds: number): void {
    const { bodies, room } = this.#client;
    const { subject } = this;
    if (this.#levelHasChanged && !subject && this.#seesNothing()) this.#framed = 'nothing';
    this.#levelHasChanged = false;
    if (subject && this.#framed !== 'body' && this.#framed !== 'user') {
      this.#frame(this.#place(subject), Math.max(10 * reachOf(subject.shape), 1));
      this.#framed = 'body';
    } else if (typeof this.#framed !== 'string' || this.#framed === 'nothing') {
      if (bodies.size !== this.#framed) this.#frameAll([...bodies.values()]);
      this.#framed = bodies.size;
    }

    const followed = this.#following ? subject : undefined;
    if (followed) {
      const move = this.#place(followed).sub(this.#stage.focus);
      // After a teleport or a change of level there is nothing on the way to see.
      const isFar = move.length() > 20 + 2 * this.#stage.range;
      if (!isFar) move.multiplyScalar(1 - Math.exp(-followRate * seconds));
      this.#stage.focus.add(move);
      this.#eye.position.add(move);
    }
    const [right, up] = this.#devices.look();
    this.#orbit.rotateLeft(right * stickTurnRate * seconds);
    this.#orbit.rotateUp(-up * stickTurnRate * seconds);
    this.#orbit.enablePan = !followed;
    // Where things fall there is usually a floor, which the camera should stay above.
    this.#orbit.maxPolarAngle = room && room.gravity[1] < 0 ? 0.49 * Math.PI : Math.PI;
    this.#orbit.update();
    if (subject) this.look.face(this.#eye.getWorldDirection(new THREE.Vector3()).setY(0));
  }

  #trail(vehicle: Body, seconds: number): void {
    const held = this.#devices.held({ key: '', pad: 3 });
    if (held && !this.#landmarkButtonHeld) this.toggleLandmark();
    this.#landmarkButtonHeld = held;
    const bodies = this.#facesLandmark ? [...this.#client.bodies.values()] : [];
    this.#chase.update(
      vehicle,
      seconds,
      bodies.find(({ name }) => name === this.landmark),
    );
    // A driver who gets out goes on looking the same way.
    this.look.face(this.#eye.getWorldDirection(new THREE.Vector3()).setY(0));
    this.#framed = 'body';
  }

  #seesNothing(): boolean {
    const focus = new THREE.Vector3(...this.focus);
    return ![...this.#client.bodies.values()].some((body) =>
      mayReach(body, focus, this.#stage.range),
    );
  }

  #place(body: Body): THREE.Vector3 {
    return this.#stage.place(body.position, new THREE.Vector3());
  }

  #frameAll(bodies: Body[]): void {
    const moving = bodies.filter((body) => body.type !== 'static');
    const bounds = new THREE.Box3();
    for (const body of moving.length > 0 ? moving : bodies) {
      const size = new THREE.Vector3().setScalar(2 * reachOf(body.shape));
      bounds.union(new THREE.Box3().setFromCenterAndSize(this.#place(body), size));
    }
    const { center, radius } = bounds.getBoundingSphere(new THREE.Sphere());
    if (radius > 0) this.#frame(center, 3 + 1.7 * radius);
  }

  #frame(focus: THREE.Vector3, distance: number): void {
    this.#stage.focus.copy(focus);
    this.#eye.position.copy(focus).addScaledVector(firstDirection, distance);
  }
}
