import type { Body, Client, DebugBody } from '@fulcrum/client';

import { byId, definitions, element } from '../hud/dom.js';
import { displayName } from '../hud/roster.js';
import type { BodyMeshes } from '../view/bodies.js';

const refreshMs = 100;
/** A pointer that moves further, in pixels, is turning the camera. */
const clickSlack = 4;

function figures(values: readonly number[], unit = ''): string {
  return `${values.map((value) => value.toFixed(2).replace(/^-(0\.00)$/, '$1')).join(', ')} ${unit}`;
}

/** Shows the body that was last clicked. */
export class Inspector {
  body?: Body;

  readonly #client: Client;
  readonly #card = byId('inspector');
  #data?: DebugBody;

  constructor(client: Client, meshes: BodyMeshes) {
    this.#client = client;
    let down = { x: 0, y: 0 };
    meshes.stage.canvas.addEventListener('pointerdown', ({ x, y }) => (down = { x, y }));
    meshes.stage.canvas.addEventListener('click', ({ x, y }) => {
      if (Math.hypot(x - down.x, y - down.y) <= clickSlack) this.select(meshes.pick(x, y));
    });
    client.on('remove', (body) => body === this.body && this.select(undefined));
    client.on('debug', ({ bodies }) => (this.#data = this.body && bodies.get(this.body.id)));
    setInterval(() => this.#refresh(), refreshMs);
  }

  select(body: Body | undefined): void {
    this.body = body;
    this.#data = undefined;
    this.#card.hidden = !body;
    this.#refresh();
  }

  #refresh(): void {
    const [body, data] = [this.body, this.#data];
    if (!body) return;
    const owner = this.#client.players.get(body.owner);
    const { velocity, angularVelocity } = data ?? body;
    const traits = [body.type, body.shape.type, body.sensor && 'sensor', body.asleep && 'asleep'];
    const dynamic = body.type === 'dynamic' ? data : undefined;
    const rows = {
      Kind: traits.filter(Boolean).join(', '),
      Owner: owner && displayName(owner),
      Position: figures(body.position, 'm'),
      Rotation: figures(body.rotation),
      Velocity: velocity && figures(velocity, 'm/s'),
      Spin: angularVelocity && figures(angularVelocity, 'rad/s'),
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
