import type { Body } from '@fulcrum/client';
import * as THREE from 'three';

import { reachOf } from './extent.js';
import type { Stage } from './stage.js';

/** Lengths are in the vehicle's reach, and `turnRate` in 1/s. */
const mounts = {
  car: { behind: 4.4, above: 1.9, lookAbove: 0.9, turnRate: 6 },
  ship: { behind: 4.2, above: 1.6, lookAbove: 0.85, turnRate: 7 },
};
const vertical = new THREE.Vector3(0, 1, 0);

/** A camera that trails a vehicle. It stays level behind a car, and rolls with a ship. */
export class Chase {
  readonly #attitude = new THREE.Quaternion();
  #vehicle?: Body;

  constructor(private readonly stage: Stage) {}

  static suits(body: Body | undefined): body is Body {
    return body?.controller?.type === 'car' || body?.controller?.type === 'ship';
  }

  /** Behind a car, it keeps any `landmark` ahead. */
  update(vehicle: Body, seconds: number, landmark?: Body): void {
    const { camera, focus } = this.stage;
    const flies = vehicle.controller?.type === 'ship';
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

    const reach = reachOf(vehicle.shape);
    const mounted = (y: number, z: number): THREE.Vector3 =>
      new THREE.Vector3(0, y * reach, z * reach).applyQuaternion(this.#attitude).add(place);
    focus.copy(mounted(lookAbove, 0));
    camera.position.copy(mounted(above, behind));
    const up = vertical.clone().applyQuaternion(this.#attitude);
    camera.quaternion.setFromRotationMatrix(new THREE.Matrix4().lookAt(camera.position, focus, up));
  }
}
