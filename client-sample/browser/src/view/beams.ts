import type { Client, Vec3 } from '@fulcrum/client';
import * as THREE from 'three';

import { ownerColour } from './palette.js';
import { Pen } from './pen.js';
import type { Stage } from './stage.js';

const lifeMs = 120;

interface Beam {
  shooter: number;
  to: Vec3;
  /** Set when it is first drawn, so that a slow frame does not miss it. */
  ends?: number;
}

/** Draws the message `beam`, with a body's id as `from` and a point as `to`, as a flash of light. */
export class Beams {
  readonly #pen: Pen;
  #beams: Beam[] = [];

  constructor(
    private readonly stage: Stage,
    private readonly client: Client,
  ) {
    this.#pen = new Pen(stage);
    client.on('event', (event) => {
      if (event.type !== 'message' || event.name !== 'beam' || document.hidden) return;
      const beam = parseBeam(event.data);
      if (beam) this.#beams.push(beam);
    });
  }

  update(now: number): void {
    this.#beams = this.#beams.filter((beam) => (beam.ends ??= now + lifeMs) > now);
    this.#pen.redraw(() => {
      for (const { shooter, to } of this.#beams) {
        const body = this.client.bodies.get(shooter);
        if (!body) continue;
        const start = this.stage.place(body.position, new THREE.Vector3());
        const end = this.stage.place(to, new THREE.Vector3());
        const colour = new THREE.Color(body.owner === 0 ? 'white' : ownerColour(body));
        this.#pen.line(start, end.clone().sub(start), colour.addScalar(0.3));
        this.#pen.dot(end, colour);
      }
    });
  }
}

function parseBeam(json: string): Beam | undefined {
  try {
    const { from, to } = JSON.parse(json) as { from: number; to: Vec3 };
    return { shooter: from, to: [to[0], to[1], to[2]] };
  } catch {
    // Another game may mean something else by the name.
    return undefined;
  }
}
