import type { Body, Client, DebugBody, DebugData, Vec3 } from '@fulcrum/client';
import { Color, Quaternion, Vector3 } from 'three';

import { reachOf } from '../view/extent.js';
import { tierColours } from '../view/palette.js';
import { Pen } from '../view/pen.js';
import type { Stage } from '../view/stage.js';
import type { DebugFeed } from './feed.js';
import { PredictionOverlay, predictionColours } from './prediction.js';

/** Each toggle, with the data that it asks the server for. */
export const overlayKinds = {
  velocity: { label: 'Velocity', needs: 'bodies', colours: ['#00a84f'] },
  spin: { label: 'Angular velocity', needs: 'bodies', colours: ['#7a2df0'] },
  targetSpin: { label: 'Target spin', needs: 'bodies', colours: ['#ffd400'] },
  mass: { label: 'Centres and axes', needs: 'bodies', colours: ['#e5322d', '#17a34a', '#1f6bff'] },
  contacts: { label: 'Contacts', needs: 'contacts', colours: ['#f0134d'] },
  joints: { label: 'Joints', needs: 'joints', colours: ['#00b3c7', '#ff9f1a', '#8a5a2b'] },
  tiers: { label: 'Update tiers', needs: 'bodies', colours: Object.values(tierColours) },
  prediction: { label: 'Prediction', needs: undefined, colours: Object.values(predictionColours) },
} as const;

export type OverlayName = keyof typeof overlayKinds;

/** An arrow shows this many seconds' worth of its velocity. One for spin grows with the body. */
const arrowSeconds = 0.25;
const inks = Object.fromEntries(
  Object.entries(overlayKinds).map(([name, { colours }]) => [
    name,
    colours.map((style) => new Color(style)),
  ]),
) as Record<OverlayName, Color[]>;
const centreInk = new Color('#141b27');

export class Overlays {
  readonly shown = new Set<OverlayName>();

  readonly #stage: Stage;
  readonly #client: Client;
  readonly #pen: Pen;
  readonly #feed: DebugFeed;
  readonly #prediction: PredictionOverlay;

  constructor(stage: Stage, client: Client, feed: DebugFeed) {
    this.#stage = stage;
    this.#client = client;
    this.#pen = new Pen(stage);
    this.#feed = feed;
    this.#prediction = new PredictionOverlay(stage, client);
  }

  tierOf(body: Body): DebugBody['tier'] | undefined {
    if (!this.shown.has('tiers') || body.type === 'static') return undefined;
    return this.#feed.data?.bodies.get(body.id)?.tier;
  }

  update(now: number): void {
    this.#prediction.update(now, this.shown.has('prediction'));
    this.#pen.redraw(() => {
      const all = this.#feed.data;
      if (!all || this.shown.size === 0) return;
      for (const [id, data] of all.bodies) {
        const body = this.#client.bodies.get(id);
        if (body && body.type !== 'static') this.#drawBody(body, data);
      }
      if (this.shown.has('contacts')) this.#drawContacts(all);
      if (this.shown.has('joints')) this.#drawJoints(all);
    });
  }

  #place(position: Vec3): Vector3 {
    return this.#stage.place(position, new Vector3());
  }

  #drawBody(body: Body, data: DebugBody): void {
    const rotation = new Quaternion(...body.rotation);
    const centre = new Vector3(...data.centreOfMass).applyQuaternion(rotation);
    centre.add(this.#place(body.position));

    const arrow = (name: OverlayName, rate: Vec3, scale: number, weight = 1): void =>
      this.#pen.arrow(centre, new Vector3(...rate).multiplyScalar(scale), inks[name][0], weight);
    const { velocity, angularVelocity } = body.predicted ? body : data;
    if (this.shown.has('velocity')) arrow('velocity', velocity, arrowSeconds);
    // A target comes with the spin that chases it, and is wider so that both show when they agree.
    const target = this.shown.has('targetSpin') ? data.targetAngularVelocity : undefined;
    const spinScale = Math.max(arrowSeconds, 0.7 * reachOf(body.shape));
    if (target) arrow('targetSpin', target, spinScale, 2.2);
    if (target || this.shown.has('spin')) arrow('spin', angularVelocity, spinScale);

    if (!this.shown.has('mass')) return;
    rotation.multiply(new Quaternion(...data.principalAxes));
    inks.mass.forEach((ink, axis) => {
      const along = new Vector3().setComponent(axis, reachOf(body.shape));
      this.#pen.line(centre, along.applyQuaternion(rotation), ink);
    });
    this.#pen.dot(centre, centreInk);
  }

  #drawContacts({ contacts }: DebugData): void {
    for (const { point, normal, force } of contacts) {
      // The way that `a` is pushed. Forces span many powers of ten.
      const length = 0.1 + 0.15 * Math.log10(1 + Math.abs(force));
      const along = new Vector3(...normal).multiplyScalar(-length);
      this.#pen.dot(this.#place(point), inks.contacts[0]);
      this.#pen.line(this.#place(point), along, inks.contacts[0]);
    }
  }

  #drawJoints({ joints }: DebugData): void {
    const [plain, gear, rope] = inks.joints;
    for (const { type, anchorA, anchorB, axis } of joints) {
      const ink = type === 'gear' ? gear : type === 'pulley' ? rope : plain;
      const [a, b] = [this.#place(anchorA), this.#place(anchorB)];
      this.#pen.dot(a, ink);
      this.#pen.dot(b, ink);
      this.#pen.line(a, b.clone().sub(a), ink);
      if (ink === plain) this.#pen.arrow(a, new Vector3(...axis).multiplyScalar(0.5), ink);
    }
  }
}
