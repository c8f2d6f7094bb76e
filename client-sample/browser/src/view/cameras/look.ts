import type { Body } from '@fulcrum/client';
import * as THREE from 'three';

import { crouchDrop } from '../../body-state.js';
import { byId } from '../../hud/dom.js';
import { boundsOf, reachOf } from '../extent.js';
import type { Stage } from '../stage.js';

/** rad for each pixel */
const turnRates = { mouse: 0.0025, finger: 0.006 };
const steepest = 0.49 * Math.PI;
/** m from the top of a body's shape down to its eyes, if it is large enough. */
const foreheadHeight = 0.2;
/** 1/s, at which the eyes follow a crouch. */
const crouchRate = 14;
/** From behind, in the body's reach. */
const [trailDistance, trailHeight] = [9, 0.9];
/** rad by which the camera looks down on the body that it trails, when the player looks level. */
const trailTilt = 0.33;

/** The player's own gaze, which the mouse, a finger or a stick turns directly. */
export class Look {
  /** rad, in `frame`. At 0 it looks along -Z, and positive is left and up. */
  yaw = 0;
  pitch = 0;
  /** Turns +Y to the body's up. It follows by the least turn, so a planet has no poles. */
  readonly frame = new THREE.Quaternion();

  #enabled = false;
  #drag?: PointerEvent;
  /** m above the bottom of the body's shape. */
  #eyeHeight?: number;

  constructor(private readonly stage: Stage) {
    const { canvas } = stage;
    canvas.addEventListener('pointerdown', (event) => {
      if (!this.#enabled) return;
      this.#drag ??= event;
      // With the debug tools open the pointer stays free, and a drag turns the view.
      if (event.pointerType !== 'mouse' || this.captured || byId('debug').hasAttribute('open'))
        return;
      // A browser may refuse, as it does just after Esc. Old ones give no promise.
      Promise.resolve(canvas.requestPointerLock()).catch(() => {});
    });
    canvas.addEventListener('pointermove', (event) => {
      if (!this.#enabled || this.captured || event.pointerId !== this.#drag?.pointerId) return;
      this.drag(this.#drag, event);
      this.#drag = event;
    });
    addEventListener('mousemove', ({ movementX, movementY }) => {
      if (this.captured) this.turn(turnRates.mouse * movementX, -turnRates.mouse * movementY);
    });
    for (const end of ['pointerup', 'pointercancel'] as const) {
      addEventListener(end, ({ pointerId }) => {
        if (pointerId === this.#drag?.pointerId) this.#drag = undefined;
      });
    }
  }

  get captured(): boolean {
    return document.pointerLockElement === this.stage.canvas;
  }

  /** Whether its up is well away from the world's. */
  get leans(): boolean {
    return new THREE.Vector3(0, 1, 0).applyQuaternion(this.frame).y < 0.95;
  }

  set enabled(enabled: boolean) {
    this.#enabled = enabled;
  }

  /** In the world. */
  get rotation(): THREE.Quaternion {
    return this.#tilted(0);
  }

  turn(right: number, up: number): void {
    this.yaw = (this.yaw - right) % (2 * Math.PI);
    this.pitch = THREE.MathUtils.clamp(this.pitch + up, -steepest, steepest);
  }

  drag(from: PointerEvent, to: PointerEvent): void {
    const rate = to.pointerType === 'touch' ? turnRates.finger : turnRates.mouse;
    this.turn(rate * (to.x - from.x), rate * (from.y - to.y));
  }

  /** `direction` is in the world. */
  face(direction: THREE.Vector3): void {
    const { x, y, z } = direction.clone().applyQuaternion(this.frame.clone().conjugate());
    [this.yaw, this.pitch] = [Math.atan2(-x, -z), 0];
    this.turn(0, Math.atan2(y, Math.hypot(x, z)));
  }

  /** Turns the frame some of the way towards an up. */
  lean(up: THREE.Vector3, share: number): void {
    const now = new THREE.Vector3(0, 1, 0).applyQuaternion(this.frame);
    const turn = new THREE.Quaternion().setFromUnitVectors(now, up);
    this.frame.premultiply(new THREE.Quaternion().slerp(turn, share)).normalize();
  }

  /** Puts `eye` in the body's head, and the stage's focus ahead of it. */
  fromInside(body: Body, eye: THREE.Object3D, seconds: number): void {
    const { min, max } = boundsOf(body.shape);
    const height = max.y - min.y - crouchDrop(body);
    const wanted = Math.max(height - foreheadHeight, 0.7 * height);
    const kept = Math.exp(-crouchRate * seconds);
    this.#eyeHeight = wanted + kept * ((this.#eyeHeight ?? wanted) - wanted);
    eye.position.copy(this.#above(body, min.y + this.#eyeHeight));
    eye.quaternion.copy(this.rotation);
    this.stage.focus.set(0, 0, -10).applyQuaternion(eye.quaternion).add(eye.position);
  }

  /** Puts `eye` behind the body, and the stage's focus just above it. */
  fromBehind(body: Body, eye: THREE.Object3D): void {
    const reach = Math.max(reachOf(body.shape), 0.9);
    this.stage.focus.copy(this.#above(body, trailHeight * reach));
    eye.quaternion.copy(this.#tilted(-trailTilt));
    eye.position
      .set(0, 0, trailDistance * reach)
      .applyQuaternion(eye.quaternion)
      .add(this.stage.focus);
  }

  #above(body: Body, height: number): THREE.Vector3 {
    const place = this.stage.place(body.position, new THREE.Vector3());
    return place.add(new THREE.Vector3(0, height, 0).applyQuaternion(this.frame));
  }

  #tilted(tilt: number): THREE.Quaternion {
    const angles = new THREE.Euler(Math.max(this.pitch + tilt, -steepest), this.yaw, 0, 'YXZ');
    return new THREE.Quaternion().setFromEuler(angles).premultiply(this.frame);
  }
}
