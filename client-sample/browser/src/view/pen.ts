import * as THREE from 'three';

import { Instances } from './instances.js';
import type { Stage } from './stage.js';

const up = new THREE.Vector3(0, 1, 0);
/** A line's radius, over its distance from the camera. */
const apparentRadius = 0.0016;

/** Draws lines, arrows and dots on top of the scene, at the same width however far away. */
export class Pen {
  readonly #stage: Stage;
  readonly #shafts: Instances;
  readonly #heads: Instances;
  readonly #dots: Instances;
  readonly #matrix = new THREE.Matrix4();
  readonly #turn = new THREE.Quaternion();
  readonly #scale = new THREE.Vector3();

  constructor(stage: Stage, { hiddenByWalls = false } = {}) {
    const ink = new THREE.MeshBasicMaterial({
      depthTest: hiddenByWalls,
      transparent: true,
      fog: false,
    });
    const instances = (geometry: THREE.BufferGeometry): Instances =>
      new Instances(stage.scene, geometry, ink, { renderOrder: 1 });
    this.#stage = stage;
    this.#shafts = instances(new THREE.CylinderGeometry(1, 1, 1, 5, 1, true).translate(0, 0.5, 0));
    this.#heads = instances(new THREE.ConeGeometry(1, 1, 8).translate(0, 0.5, 0));
    this.#dots = instances(new THREE.IcosahedronGeometry(1, 1));
  }

  /** Replaces the last drawing with what `draw` draws. */
  redraw(draw: () => void): void {
    const all = [this.#shafts, this.#heads, this.#dots];
    for (const instances of all) instances.begin();
    draw();
    for (const instances of all) instances.end();
  }

  dot(at: THREE.Vector3, colour: THREE.Color, weight = 1): void {
    const radius = 2.6 * weight * this.#radius(at);
    this.#dots.add(this.#matrix.makeScale(radius, radius, radius).setPosition(at), colour);
  }

  line(from: THREE.Vector3, along: THREE.Vector3, colour: THREE.Color, weight = 1): void {
    this.#stroke(this.#shafts, from, along, weight * this.#radius(from), colour);
  }

  arrow(from: THREE.Vector3, along: THREE.Vector3, colour: THREE.Color, weight = 1): void {
    const radius = weight * this.#radius(from);
    const length = along.length();
    if (length < 4 * radius) return;
    const head = along.clone().setLength(Math.min(9 * radius, length));
    const shaft = along.clone().sub(head);
    this.#stroke(this.#shafts, from, shaft, radius, colour);
    this.#stroke(this.#heads, from.clone().add(shaft), head, 3.4 * radius, colour);
  }

  #radius(at: THREE.Vector3): number {
    return apparentRadius * at.distanceTo(this.#stage.camera.position);
  }

  #stroke(
    instances: Instances,
    from: THREE.Vector3,
    along: THREE.Vector3,
    radius: number,
    colour: THREE.Color,
  ): void {
    if (along.lengthSq() === 0) return;
    this.#turn.setFromUnitVectors(up, along.clone().normalize());
    this.#scale.set(radius, along.length(), radius);
    instances.add(this.#matrix.compose(from, this.#turn, this.#scale), colour);
  }
}
