import type { Client, Vec3 } from '@fulcrum/client';
import * as THREE from 'three';

import { asNumber, asObject, asPoint, onCue } from '../../settings.js';
import { ownerColour } from '../palette.js';
import { Pen } from '../pen.js';
import type { Stage } from '../stage.js';

const lifeMs = 120;
/** In the camera's frame: where the player's own beams start, in the first person. */
const muzzle = new THREE.Vector3(0.135, -0.115, -0.57);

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
    this.#pen = new Pen(stage, { hiddenByWalls: true });
    onCue(client, 'beam', (data) => {
      const [shooter, to] = [asNumber(asObject(data).from), asPoint(asObject(data).to)];
      if (shooter !== undefined && to && !document.hidden) this.#beams.push({ shooter, to });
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
        colour.addScalar(0.3);
        if (body === this.stage.inside) this.stage.camera.localToWorld(start.copy(muzzle));
        this.#pen.line(start, end.clone().sub(start), colour, body === this.stage.inside ? 8 : 1);
        this.#pen.dot(end, colour);
      }
    });
  }
}
