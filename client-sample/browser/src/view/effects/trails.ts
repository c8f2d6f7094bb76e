import type { Body, Client, Vec3 } from '@fulcrum/client';
import * as THREE from 'three';

import { parseColour } from '../css-colour.js';
import { reachOf } from '../extent.js';
import { Instances } from '../instances.js';
import type { Stage } from '../stage.js';

const lifeMs = 700;
const mostPuffs = 600;
/** From one puff to the next, in the body's reach. */
const spacing = 3;

interface Puff {
  at: Vec3;
  radius: number;
  colour: THREE.Color;
  began: number;
}

/** Leaves smoke behind each body whose extras give a `trail`. */
export class Trails {
  readonly #pieces: Instances;
  /** With where each one's last puff was. */
  readonly #sources = new Map<Body, { colour: THREE.Color; last: THREE.Vector3 }>();
  #puffs: Puff[] = [];

  constructor(
    private readonly stage: Stage,
    client: Client,
  ) {
    const material = new THREE.MeshLambertMaterial();
    this.#pieces = new Instances(stage.scene, new THREE.IcosahedronGeometry(1, 0), material, {});
    client.on('spawn', (body) => {
      const colour = parseColour(body.extras.trail);
      if (colour) this.#sources.set(body, { colour, last: new THREE.Vector3(...body.position) });
    });
    client.on('remove', (body) => void this.#sources.delete(body));
  }

  update(now: number): void {
    this.#puffs = this.#puffs.filter(({ began }) => began + lifeMs > now);
    for (const [body, { colour, last }] of this.#sources) {
      const reach = Math.max(reachOf(body.shape), 0.05);
      const [gap, step] = [new THREE.Vector3(...body.position).sub(last), spacing * reach];
      const count = Math.floor(gap.length() / step);
      gap.setLength(step);
      // After a teleport, only the end of the way has smoke.
      for (let i = Math.max(count - 20, 0); i < count && this.#puffs.length < mostPuffs; i++) {
        const at = last.clone().addScaledVector(gap, i).toArray();
        this.#puffs.push({ at, radius: reach * (0.7 + 0.8 * Math.random()), colour, began: now });
      }
      last.addScaledVector(gap, count);
    }

    const [matrix, point] = [new THREE.Matrix4(), new THREE.Vector3()];
    this.#pieces.begin();
    for (const { at, radius, colour, began } of this.#puffs) {
      const age = (now - began) / lifeMs;
      // One that has just left the player's own launcher must not blind them.
      const distance = this.stage.place(at, point).distanceTo(this.stage.camera.position);
      const size = Math.min(radius * (0.6 + 3 * age) * (1 - age), 0.02 * distance);
      this.#pieces.add(matrix.makeScale(size, size, size).setPosition(point), colour);
    }
    this.#pieces.end();
  }
}
