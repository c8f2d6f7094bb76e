import type { Client } from '@fulcrum/client';
import * as THREE from 'three';

import { Instances } from '../instances.js';
import type { Stage } from '../stage.js';

const hemp = new THREE.Color('#8a5a2b');
const up = new THREE.Vector3(0, 1, 0);
/** m */
const [ropeRadius, wheelRadius] = [0.03, 0.14];

/** Draws each distance joint and each pulley as a rope, with a ball where it runs over a wheel. */
export class Ropes {
  readonly #spans: Instances;
  readonly #wheels: Instances;

  constructor(
    private readonly stage: Stage,
    private readonly client: Client,
  ) {
    const material = new THREE.MeshLambertMaterial();
    const span = new THREE.CylinderGeometry(ropeRadius, ropeRadius, 1, 5).translate(0, 0.5, 0);
    this.#spans = new Instances(stage.scene, span, material, { castShadow: true });
    this.#wheels = new Instances(
      stage.scene,
      new THREE.IcosahedronGeometry(wheelRadius, 1),
      material,
      {},
    );
  }

  update(): void {
    const [matrix, turn, size] = [new THREE.Matrix4(), new THREE.Quaternion(), new THREE.Vector3()];
    this.#spans.begin();
    this.#wheels.begin();
    for (const rope of this.client.ropes()) {
      const points = rope.map((point) => this.stage.place(point, new THREE.Vector3()));
      for (let i = 1; i < points.length; i++) {
        const [start, along] = [points[i - 1], points[i].clone().sub(points[i - 1])];
        size.set(1, along.length(), 1);
        turn.setFromUnitVectors(up, along.normalize());
        this.#spans.add(matrix.compose(start, turn, size), hemp);
        if (i > 1) this.#wheels.add(matrix.makeTranslation(start), hemp);
      }
    }
    this.#spans.end();
    this.#wheels.end();
  }
}
