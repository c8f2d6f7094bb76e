import type { Client, Vec3 } from '@fulcrum/client';
import * as THREE from 'three';

import { asNumber, asObject, asPoint, onCue } from '../../settings.js';
import { parseColour } from '../css-colour.js';
import { Instances } from '../instances.js';
import type { Stage } from '../stage.js';

const lifeMs = 650;
const mostAtOnce = 64;
const [fire, white] = [new THREE.Color('#ff8a26'), new THREE.Color('#fff6d0')];
const sparks = Array.from({ length: 26 }, () =>
  new THREE.Vector3().randomDirection().multiplyScalar(0.45 + 0.55 * Math.random()),
);

interface Burst {
  at: Vec3;
  radius: number;
  colour: THREE.Color;
  /** Set when it is first drawn, so that a slow frame does not miss it. */
  began?: number;
}

/** Draws the message or effect `burst` as a puff of flying pieces. */
export class Bursts {
  readonly #pieces: Instances;
  #bursts: Burst[] = [];

  constructor(
    private readonly stage: Stage,
    client: Client,
  ) {
    const material = new THREE.MeshBasicMaterial();
    this.#pieces = new Instances(stage.scene, new THREE.IcosahedronGeometry(1, 0), material, {});
    onCue(client, 'burst', (data) => {
      const { at, radius, colour, color } = asObject(data);
      const point = asPoint(at);
      if (!point || document.hidden || this.#bursts.length === mostAtOnce) return;
      this.#bursts.push({
        at: point,
        radius: asNumber(radius) ?? 1,
        colour: parseColour(colour ?? color) ?? fire,
      });
    });
  }

  update(now: number): void {
    this.#bursts = this.#bursts.filter((burst) => (burst.began ??= now) + lifeMs > now);
    const [matrix, point, shade] = [new THREE.Matrix4(), new THREE.Vector3(), new THREE.Color()];
    this.#pieces.begin();
    for (const { at, radius, colour, began = now } of this.#bursts) {
      const age = (now - began) / lifeMs;
      const spread = radius * (1 - 0.65 * (1 - age) ** 4);
      for (const spark of sparks) {
        // The slow pieces are the large, hot ones.
        const core = 1 - spark.length();
        const size = radius * (0.07 + 0.5 * core) * (1 - age * age);
        this.stage.place(at, point).addScaledVector(spark, spread);
        const heat = colour === fire ? 1.5 : 0.3;
        shade.copy(colour).lerp(white, heat * core * (1 - age) ** 2);
        this.#pieces.add(matrix.makeScale(size, size, size).setPosition(point), shade);
      }
    }
    this.#pieces.end();
  }
}
