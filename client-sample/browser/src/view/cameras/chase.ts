import type { Body } from '@fulcrum/client';
import * as THREE from 'three';

import { controllerOf, walks } from '../../body-state.js';
import { reachOf } from '../extent.js';
import type { Stage } from '../stage.js';

/** Lengths are in the vehicle's reach, and `turnRate` in 1/s. */
const mounts = {
  car: { behind: 4.4, above: 1.9, lookAbove: 0.9, turnRate: 6 },
  ship: { behind: 4.2, above: 1.6, lookAbove: 0.85, turnRate: 7 },
};
const vertical = new THREE.Vector3(0, 1, 0);

/** A camera that trails a vehicle. It stays level behind a car, and rolls with a ship. */
export class Chase {
  readonly #attitude = new THREE.Quaternion();
  /** How far a drag has swung the camera round the vehicle. It swings back once let go. */
  readonly #glance = new THREE.Euler(0, 0, 0, 'YXZ');
  #drag?: PointerEvent;
  #vehicle?: Body;

  /** It moves `eye`, and the stage's focus. */
  constructor(
    private readonly stage: Stage,
    private readonly eye: THREE.Object3D,
  ) {
    stage.canvas.addEventListener('pointerdown', (event) => (this.#drag ??= event));
    stage.canvas.addEventListener('pointermove', (event) => {
      if (event.pointerId !== this.#drag?.pointerId) return;
      const perPixel = (2 * Math.PI) / innerHeight;
      const { x: pitch, y: yaw } = this.#glance;
      this.#glance.y = THREE.MathUtils.clamp(yaw - (event.x - this.#drag.x) * perPixel, -3.2, 3.2);
      this.#glance.x = THREE.MathUtils.clamp(pitch - (event.y - this.#drag.y) * perPixel, -1, 0.3);
      this.#drag = event;
    });
    for (const end of ['pointerup', 'pointercancel'] as const) {
      addEventListener(end, ({ pointerId }) => {
        if (pointerId === this.#drag?.pointerId) this.#drag = undefined;
      });
    }
  }

  static suits(body: Body): boolean {
    const type = controllerOf(body)?.type;
    return type === 'car' || type === 'ship' || (type === 'script' && !walks(body));
  }

  /** Behind a car, it keeps any `landmark` ahead. */
  update(vehicle: Body, seconds: number, landmark?: Body): void {
    const [{ focus }, eye] = [this.stage, this.eye];
    const flies = controllerOf(vehicle)?.type === 'ship';
    const { behind, above, lookAbove, turnRate } = flies ? mounts.ship : mounts.car;
    const place = this.stage.place(vehicle.position, new THREE.Vector3());

    const wanted = new THREE.Quaternion(...vehicle.rotation);
    if (!flies) {
      const ahead = landmark
        ? this.stage.place(landmark.position, new THREE.Vector3()).sub(place)
        : new THREE.Vector3(0, 0, -1).applyQuaternion(wanted);
      // A car on its nose has no heading.
      if (Math.hypot(ahead.x, ahead.z) < 0.3) wanted.copy(this.#attitude);
      else wanted.setFromAxisAngle(vertical, Math.atan2(-ahead.x, -ahead.z));
    }
    this.#attitude.slerp(wanted, vehicle === this.#vehicle ? 1 - Math.exp(-turnRate * seconds) : 1);
    this.#vehicle = vehicle;

    const kept = this.#drag ? 1 : Math.exp(-turnRate * seconds);
    this.#glance.set(kept * this.#glance.x, kept * this.#glance.y, 0);
    const view = new THREE.Quaternion().setFromEuler(this.#glance).premultiply(this.#attitude);

    const reach = reachOf(vehicle.shape);
    const mounted = (y: number, z: number): THREE.Vector3 =>
      new THREE.Vector3(0, y * reach, z * reach).applyQuaternion(view).add(place);
    focus.copy(mounted(lookAbove, 0));
    eye.position.copy(mounted(above, behind));
    const up = vertical.clone().applyQuaternion(this.#attitude);
    eye.quaternion.setFromRotationMatrix(new THREE.Matrix4().lookAt(eye.position, focus, up));
  }
}
