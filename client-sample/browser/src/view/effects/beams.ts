import type { Body, Client, Vec3 } from '@fulcrum/client';
import * as THREE from 'three';

import { asNumber, asObject, asPoint, onCue } from '../../settings.js';
import { ownerColour } from '../palette.js';
import { Pen } from '../pen.js';
import type { Stage } from '../stage.js';

const lifeMs = 120;
/** In the camera's frame: where the player's own beams start, in the first person. */
const muzzle = new THREE.Vector3(0.135, -0.115, -0.57);
const flash = new THREE.Color('#fff2b0');
/** m from the camera, within which a beam gets no thinner. */
const closeRange = 5;

interface Beam {
  shooter?: Body;
  /** By default the shooter's position. */
  from?: Vec3;
  to: Vec3;
  /** Set when it is first drawn, so that a slow frame does not miss it. */
  ends?: number;
}

/** Draws the message or effect `beam` as a flash of light. */
export class Beams {
  readonly #pen: Pen;
  #beams: Beam[] = [];

  constructor(
    private readonly stage: Stage,
    client: Client,
  ) {
    this.#pen = new Pen(stage, { hiddenByWalls: true });
    onCue(client, 'beam', (data, source) => {
      const [{ from }, to] = [asObject(data), asPoint(asObject(data).to)];
      const shooter = client.bodies.get(asNumber(from) ?? -1) ?? source;
      if (to && !document.hidden) this.#beams.push({ shooter, from: asPoint(from), to });
    });
  }

  update(now: number): void {
    this.#beams = this.#beams.filter((beam) => (beam.ends ??= now + lifeMs) > now);
    this.#pen.redraw(() => {
      for (const { shooter, from = shooter?.position, to } of this.#beams) {
        if (!from) continue;
        const start = this.stage.place(from, new THREE.Vector3());
        const end = this.stage.place(to, new THREE.Vector3());
        const colour = new THREE.Color(shooter?.owner ? ownerColour(shooter) : 'white');
        colour.addScalar(0.3);
        const isOwn = shooter && shooter === this.stage.inside;
        const { camera } = this.stage;
        if (isOwn) this.#pen.dot(camera.localToWorld(start.copy(muzzle)), flash, 8);
        // The pen goes by the start, but a beam looks widest where it passes the camera.
        const eye = camera.position;
        const nearest = new THREE.Line3(start, end).closestPointToPoint(eye, true, eye.clone());
        const weight = Math.max(nearest.distanceTo(eye), closeRange) / start.distanceTo(eye);
        this.#pen.line(start, end.clone().sub(start), colour, weight);
        this.#pen.dot(end, colour);
      }
    });
  }
}
