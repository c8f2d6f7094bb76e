// A name above each other player's body.
import type { Body, Client } from '@fulcrum/client';
import { Ray, Vector3 } from 'three';

import { crouchDrop, isShown } from '../body-state.js';
import { reachOf } from '../view/extent.js';
import { castRay, mayReach } from '../view/rays.js';
import type { Stage } from '../view/stage.js';
import { byId } from './dom.js';

/** px: about the room that a name takes. */
const [labelWidth, labelHeight] = [76, 20];

export class Labels {
  #labels = new Map<Body, HTMLElement>();

  constructor(
    private readonly stage: Stage,
    private readonly client: Client,
  ) {}

  replace(labels: Map<Body, HTMLElement>): void {
    this.#labels = labels;
    byId('labels').replaceChildren(...labels.values());
  }

  /** In a crowd, a name is left out where it would cover that of someone nearer. */
  update(): void {
    const { stage } = this;
    stage.camera.updateMatrixWorld();
    const places = [...this.#labels].map(([body, label]) => {
      const point = stage.place(body.position, new Vector3());
      point.y += reachOf(body.shape) - crouchDrop(body);
      const { x, y, z } = point.project(stage.camera);
      return { body, label, x: ((1 + x) * innerWidth) / 2, y: ((1 - y) * innerHeight) / 2, z };
    });
    const shown: typeof places = [];
    for (const place of places.sort((a, b) => a.z - b.z)) {
      const { body, label, x, y, z } = place;
      label.hidden =
        Math.abs(z) > 1 ||
        !isShown(body) ||
        shown.some(
          (near) => Math.abs(near.x - x) < labelWidth && Math.abs(near.y - y) < labelHeight,
        ) ||
        this.#isOutOfSight(body);
      if (label.hidden) continue;
      shown.push(place);
      label.style.translate = `calc(${x}px - 50%) calc(${y}px - 120%)`;
    }
  }

  /** In a game of the first person, a name must not give away one who is behind a wall. */
  #isOutOfSight(body: Body): boolean {
    const { inside, camera, origin } = this.stage;
    if (!inside && this.client.room?.extras.view !== 'first_person') return false;
    const eye = camera.position.clone().add(origin);
    const sight = new Vector3(...body.position).sub(eye);
    const [far, middle] = [sight.length(), eye.clone().addScaledVector(sight, 0.5)];
    const ray = new Ray(eye, sight.normalize());
    for (const other of this.client.bodies.values()) {
      if (other.sensor || other.owner !== 0 || !mayReach(other, middle, far / 2)) continue;
      if (castRay(other, ray, far) < Infinity) return true;
    }
    return false;
  }
}
