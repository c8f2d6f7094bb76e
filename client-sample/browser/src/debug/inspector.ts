import type { Body, Client } from '@fulcrum/client';

import { byId, definitions, element } from '../hud/dom.js';
import { displayName } from '../hud/roster.js';
import type { BodyMeshes } from '../view/bodies.js';
import type { CameraRig } from '../view/cameras/rig.js';
import type { DebugFeed } from './feed.js';

const refreshMs = 100;
/** A pointer that moves further, in pixels, is turning the camera. */
const clickSlack = { mouse: 4, finger: 12 };

function figures(values: readonly number[], unit = ''): string {
  return `${values.map((value) => value.toFixed(2).replace(/^-(0\.00)$/, '$1')).join(', ')} ${unit}`;
}

/** Shows the body that was last clicked. */
export class Inspector {
  body?: Body;

  readonly #client: Client;
  readonly #card = byId('inspector');
  readonly #feed: DebugFeed;

  constructor(client: Client, meshes: BodyMeshes, feed: DebugFeed, rig: CameraRig) {
    this.#client = client;
    this.#feed = feed;
    let down = { x: 0, y: 0, slack: 0 };
    meshes.stage.canvas.addEventListener('pointerdown', ({ x, y, pointerType }) => {
      // A thumb, or a mouse that aims, is busy with the game, unless the debug tools are open.
      const inPlay = pointerType === 'touch' || rig.looks || rig.look.captured;
      const slack = pointerType === 'touch' ? clickSlack.finger : clickSlack.mouse;
      down = { x, y, slack: inPlay && !byId('debug').hasAttribute('open') ? -1 : slack };
    });
    meshes.stage.canvas.addEventListener('click', ({ x, y }) => {
      if (Math.hypot(x - down.x, y - down.y) <= down.slack) this.select(meshes.pick(x, y));
    });
    this.#card.addEventListener('pointerup', ({ pointerType }) => {
      if (pointerType === 'touch') this.select(undefined);
    });
    client.on('remove', (body) => body === this.body && this.select(undefined));
    setInterval(() => this.#refresh(), refreshMs);
  }

  select(body: Body | undefined): void {
    this.body = body;
    this.#card.hidden = !body;
    this.#refresh();
  }

  #refresh(): void {
    const [body, { players }] = [this.body, this.#client];
    if (!body) return;
    const data = this.#feed.data?.bodies.get(body.id);
    const owner = players.get(body.owner);
    // The server's are exact, but a round trip behind a body that is predicted.
    const { velocity, angularVelocity } = body.predicted ? body : (data ?? body);
    const traits = [
      body.type,
      body.shape.type,
      body.sensor && 'sensor',
      body.asleep && 'asleep',
      body.predicted && 'predicted',
    ];
    const dynamic = body.type === 'dynamic' ? data : undefined;
    const rows = {
      Kind: traits.filter(Boolean).join(', '),
      Owner: owner && displayName(owner, players),
      Position: figures(body.position, 'm'),
      Rotation: figures(body.rotation),
      Velocity: figures(velocity, 'm/s'),
      Spin: figures(angularVelocity, 'rad/s'),
      Mass: dynamic && `${Number(dynamic.mass.toPrecision(4))} kg`,
      Inertia:
        dynamic && `${dynamic.moments.map((m) => Number(m.toPrecision(3))).join(', ')} kg m²`,
      Tier: dynamic?.tier,
    };
    const known = Object.entries(rows).filter((row): row is [string, string] => Boolean(row[1]));
    this.#card.replaceChildren(
      element('h2', {}, body.name || 'Body', element('span', { className: 'dim' }, ` #${body.id}`)),
      element('dl', {}, ...definitions(known.map(([term, meaning]) => [[term], meaning]))),
    );
  }
}
