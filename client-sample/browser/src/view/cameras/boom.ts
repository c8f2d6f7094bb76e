import type { Body, Client } from '@fulcrum/client';
import * as THREE from 'three';

import { trait } from '../../body-state.js';
import { reachOf } from '../extent.js';
import { castRay, mayReach } from '../rays.js';
import type { Stage } from '../stage.js';

/** The room that the camera keeps round itself, over its distance. It exceeds the near plane's. */
const clearance = 0.04;
/** The centre, and then the corners of that room, as right and up. */
const feelers = [
  [0, 0],
  [-1, -1],
  [-1, 1],
  [1, -1],
  [1, 1],
];
/** 1/s. The camera comes in at once, or a wall would show for a moment, but goes back gently. */
const returnRate = 4;

/** Brings the camera in towards the player, to the near side of whatever would hide them. */
export class Boom {
  /** The share of its full length that it has. */
  #length = 1;

  constructor(
    private readonly stage: Stage,
    private readonly client: Client,
  ) {}

  /** The stage's camera is where it would like to be. */
  shorten(player: Body, seconds: number): void {
    const { camera } = this.stage;
    const root = this.stage.place(player.position, new THREE.Vector3());
    const arm = camera.position.clone().sub(root);
    const relaxed = 1 - (1 - this.#length) * Math.exp(-returnRate * seconds);
    this.#length = Math.min(relaxed, this.#freeShare(player, arm));
    camera.position.copy(root).addScaledVector(arm, this.#length);
  }

  #freeShare(player: Body, arm: THREE.Vector3): number {
    const origin = new THREE.Vector3(...player.position);
    const far = arm.length() * (1 + clearance);
    const middle = origin.clone().addScaledVector(arm, 0.5);
    const rays = feelers.map(([right, up]) => {
      const aside = new THREE.Vector3(right, up, 0).multiplyScalar(clearance * far);
      return new THREE.Ray(
        origin,
        aside.applyQuaternion(this.stage.camera.quaternion).add(arm).normalize(),
      );
    });
    let free = far;
    for (const body of this.client.bodies.values()) {
      if (!mayHide(body, player) || !mayReach(body, middle, 0.6 * far)) continue;
      for (const ray of rays) free = Math.min(free, castRay(body, ray, free));
    }
    return Math.max(free / far, 0.01);
  }
}

/** Other players and loose things smaller than this one pass by, and would only jerk the camera. */
function mayHide(body: Body, player: Body): boolean {
  if (body.sensor || body.owner !== 0 || trait(body, 'visible') === false) return false;
  return body.type !== 'dynamic' || reachOf(body.shape) > reachOf(player.shape);
}
