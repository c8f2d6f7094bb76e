import type { Body, Client, Vec3 } from '@fulcrum/client';
import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';

import type { Devices } from '../input/devices.js';
import { Boom } from './boom.js';
import { Chase } from './chase.js';
import { reachOf } from './extent.js';
import type { Stage } from './stage.js';

/** From the focus to the camera, at first. */
const firstDirection = new THREE.Vector3(0, 0.44, 1).normalize();
/** 1/s */
const followRate = 9;
/** rad/s */
const stickTurnRate = 2.4;

/** Orbits a focus, which either follows the player's body or is panned freely. */
export class CameraRig {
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
  /** What the view was last fitted to. It is refitted as bodies come, until the user takes over. */
  #framed: 'nothing' | 'body' | 'user' | number = 'nothing';

  constructor(stage: Stage, client: Client, devices: Devices) {
    this.#stage = stage;
    this.#client = client;
    this.#devices = devices;
    this.#boom = new Boom(stage, client);
    this.#chase = new Chase(stage, this.#eye);
    this.#eye.position.copy(firstDirection).multiplyScalar(20);
    this.#orbit = new OrbitControls(this.#eye, stage.canvas);
    this.#orbit.target = stage.focus;
    this.#orbit.minDistance = 0.2;
    this.#orbit.maxDistance = 600;
    this.#orbit.screenSpacePanning = false;
    this.#orbit.addEventListener('start', () => (this.#framed = 'user'));
  }

  /** The camera's turn about the vertical, in radians. At 0 it looks along -Z. */
  get heading(): number {
    return this.#orbit.getAzimuthalAngle();
  }

  /** In the world. */
  get focus(): Vec3 {
    return this.#stage.focus.clone().add(this.#stage.origin).toArray();
  }

  /** Whether it trails the player's vehicle, and so comes back behind it after a drag. */
  get chasing(): boolean {
    return this.#following && Chase.suits(this.#client.ownBody);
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
    const [stage, eye, { ownBody }] = [this.#stage, this.#eye, this.#client];
    this.#orbit.enabled = !this.chasing;
    if (ownBody && this.chasing) this.#trail(ownBody, seconds);
    else this.#circle(seconds);
    stage.recentre(eye.position);
    // Panning goes by these.
    eye.fov = stage.camera.fov;
    eye.updateMatrix();

    stage.range = eye.position.distanceTo(stage.focus);
    stage.camera.position.copy(eye.position);
    stage.camera.quaternion.copy(eye.quaternion);
    if (ownBody && this.#following) this.#boom.shorten(ownBody, seconds);
  }

  #circle(seconds: number): void {
    const { ownBody, bodies, room } = this.#client;
    if (ownBody && this.#framed !== 'body' && this.#framed !== 'user') {
      this.#frame(this.#place(ownBody), Math.max(10 * reachOf(ownBody.shape), 1));
      this.#framed = 'body';
    } else if (typeof this.#framed !== 'string' || this.#framed === 'nothing') {
      if (bodies.size !== this.#framed) this.#frameAll([...bodies.values()]);
      this.#framed = bodies.size;
    }

    const followed = this.#following ? ownBody : undefined;
    if (followed) {
      const move = this.#place(followed).sub(this.#stage.focus);
      move.multiplyScalar(1 - Math.exp(-followRate * seconds));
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
    this.#framed = 'body';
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
