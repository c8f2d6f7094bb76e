// Draws each predicted body again where the server last had it, and an arrow for each correction.
import type { Body, Client, Shape, Vec3 } from '@fulcrum/client';
import * as THREE from 'three';

import { geometryOf } from '../view/geometry.js';
import { Instances } from '../view/instances.js';
import { Pen } from '../view/pen.js';
import type { Stage } from '../view/stage.js';

export const predictionColours = { server: '#00e5c8', correction: '#ff3df0' };
const serverInk = new THREE.Color(predictionColours.server);
const correctionInk = new THREE.Color(predictionColours.correction);
const ghost = new THREE.MeshLambertMaterial({ transparent: true, opacity: 0.5, depthTest: false });
const unitScale = new THREE.Vector3(1, 1, 1);

const correctionLifeMs = 2000;
const mostCorrections = 512;
const mostShapesKept = 64;
/** Poses that differ by less, in metres and radians, are one. Snapshots are no finer. */
const [sameDistance, sameAngle] = [0.003, 0.02];

interface Mark {
  from: Vec3;
  to: Vec3;
  /** Set when it is first drawn, so that a slow frame does not miss it. */
  ends?: number;
}

export class PredictionOverlay {
  readonly #pen: Pen;
  readonly #ghosts = new Map<Shape, Instances>();
  #marks: Mark[] = [];
  #shown = false;

  constructor(
    private readonly stage: Stage,
    private readonly client: Client,
  ) {
    this.#pen = new Pen(stage);
    client.on('correction', ({ from, to }) => {
      if (!this.#shown) return;
      if (this.#marks.push({ from: [...from], to: [...to] }) > mostCorrections) this.#marks.shift();
    });
  }

  update(now: number, shown: boolean): void {
    this.#shown = shown;
    this.#marks = this.#marks.filter(
      (mark) => shown && (mark.ends ??= now + correctionLifeMs) > now,
    );
    for (const instances of this.#ghosts.values()) instances.begin();
    this.#pen.redraw(() => {
      if (!shown) return;
      for (const body of this.client.bodies.values()) if (body.predicted) this.#drawGhost(body);
      for (const { from, to } of this.#marks) {
        const start = this.#place(from);
        this.#pen.dot(start, correctionInk);
        this.#pen.arrow(start, this.#place(to).sub(start), correctionInk);
      }
    });
    for (const [shape, instances] of this.#ghosts) {
      instances.end();
      if (instances.mesh.count > 0 || (shown && this.#ghosts.size <= mostShapesKept)) continue;
      instances.dispose();
      this.#ghosts.delete(shape);
    }
  }

  #place(position: Vec3): THREE.Vector3 {
    return this.stage.place(position, new THREE.Vector3());
  }

  #drawGhost(body: Body): void {
    const position = this.#place(body.serverPosition);
    const rotation = new THREE.Quaternion(...body.serverRotation);
    const lead = this.#place(body.position).sub(position);
    const turn = rotation.angleTo(new THREE.Quaternion(...body.rotation));
    if (lead.length() < sameDistance && turn < sameAngle) return;
    const instances =
      this.#ghosts.get(body.shape) ??
      new Instances(this.stage.scene, geometryOf(body.shape), ghost, { renderOrder: 1 });
    this.#ghosts.set(body.shape, instances);
    instances.add(new THREE.Matrix4().compose(position, rotation, unitScale), serverInk);
    this.#pen.line(position, lead, serverInk);
  }
}
