// The toggles, the plots and the lag slider. It asks the server only for what is being shown.
import type { Client, Vec3, Watch } from '@fulcrum/client';

import { byId, element, swatch } from '../hud/dom.js';
import type { CameraRig } from '../view/cameras/rig.js';
import type { DebugFeed } from './feed.js';
import type { Inspector } from './inspector.js';
import { overlayKinds, type OverlayName, type Overlays } from './overlays.js';
import { Plot } from './plot.js';

const refreshMs = 100;

export class DebugPanel {
  readonly #card = byId('debug') as HTMLDetailsElement;
  readonly #toggles: HTMLInputElement[] = [];
  readonly #counts = element('p', { className: 'dim reading' });
  readonly #plots = {
    step: new Plot('Step time', { unit: 'ms', digits: 2, leastTop: 1, colour: '#ff8a45' }),
    bandwidth: new Plot('Bandwidth', {
      unit: 'kbit/s',
      digits: 0,
      leastTop: 100,
      colour: '#5b9dff',
    }),
    roundTrip: new Plot('Round trip', { unit: 'ms', digits: 0, leastTop: 50, colour: '#3ddc84' }),
    loss: new Plot('Lost or late', { unit: '%', digits: 0, leastTop: 10, colour: '#ff5c7a' }),
    correction: new Plot('Corrections', { unit: 'mm', digits: 1, leastTop: 20, colour: '#ff3df0' }),
  };
  /** The overlays that a scene has asked for, which are the player's to turn off from then on. */
  readonly #offered = new Set<string>();
  /** m, the largest since the last refresh */
  #correction = 0;
  #requested = '';

  constructor(
    private readonly client: Client,
    private readonly feed: DebugFeed,
    private readonly overlays: Overlays,
    private readonly inspector: Inspector,
    private readonly rig: CameraRig,
  ) {
    this.#card.append(
      ...(Object.keys(overlayKinds) as OverlayName[]).map((name) => this.#overlayToggle(name)),
      ...Object.values(this.#plots).map((plot) => plot.node),
      this.#lagSlider(),
      this.#counts,
    );
    client.on('correction', ({ from, to }) => {
      const size = Math.hypot(to[0] - from[0], to[1] - from[1], to[2] - from[2]);
      this.#correction = Math.max(this.#correction, size);
    });
    setInterval(() => this.#refresh(), refreshMs);
  }

  toggle(): void {
    this.#card.open = !this.#card.open;
    if (this.rig.look.captured) document.exitPointerLock();
  }

  /** Turns on those of the named overlays that exist, each only the first time that it is named. */
  offer(names: unknown[]): void {
    for (const box of this.#toggles) {
      if (!names.includes(box.name) || this.#offered.has(box.name)) continue;
      this.#offered.add(box.name);
      box.checked = true;
      this.overlays.shown.add(box.name as OverlayName);
    }
  }

  #overlayToggle(name: OverlayName): HTMLElement {
    const { shown } = this.overlays;
    const { label, colours } = overlayKinds[name];
    const box = element('input', { type: 'checkbox', name });
    box.onchange = () => void (box.checked ? shown.add(name) : shown.delete(name));
    this.#toggles.push(box);
    return element('label', {}, box, element('span', {}, label), ...colours.map(swatch));
  }

  #lagSlider(): HTMLElement {
    const output = element('output', { value: '0 ms' });
    const slider = element('input', {
      type: 'range',
      min: '0',
      max: '500',
      step: '10',
      value: '0',
    });
    slider.ariaLabel = 'Added lag';
    slider.oninput = () => {
      this.client.addedLagMs = slider.valueAsNumber;
      output.value = `${slider.value} ms`;
    };
    const title = element('span', { className: 'dim' }, 'Added lag');
    return element('div', {}, element('p', { className: 'reading' }, title, output), slider);
  }

  #refresh(): void {
    const { room, stats } = this.client;
    const watch = this.#wanted();
    if (JSON.stringify(watch) !== this.#requested) this.client.watch(watch);
    this.#requested = JSON.stringify(watch);
    const correction = this.#correction;
    this.#correction = 0;
    if (!this.#card.open) return;

    for (const box of this.#toggles) {
      box.disabled = room?.mayDebug === false && !!overlayKinds[box.name as OverlayName].needs;
    }
    const { data } = this.feed;
    this.#plots.step.add(data?.stepMs);
    this.#plots.correction.add(this.client.ownBody?.predicted ? 1000 * correction : undefined);
    this.#plots.bandwidth.add(stats && (stats.bytesInPerSecond * 8) / 1000);
    this.#plots.roundTrip.add(stats?.roundTripMs);
    this.#plots.loss.add(stats && 100 * stats.loss);
    if (room?.mayDebug === false) {
      this.#counts.textContent = 'The other overlays need the debugger role.';
    } else {
      this.#counts.textContent = data ? `${data.bodyCount} bodies, ${data.awakeCount} awake` : '';
    }
  }

  #wanted(): Watch {
    const { room, ownBody } = this.client;
    const watch: Watch = ownBody ? {} : { focus: this.rig.focus.map(Math.round) as Vec3 };
    if (!room?.mayDebug || document.hidden) return watch;
    for (const name of this.overlays.shown) {
      const { needs } = overlayKinds[name];
      if (needs) watch[needs] = true;
    }
    const { body } = this.inspector;
    return {
      ...watch,
      stats: this.#card.open,
      inspect: body && { id: body.id, generation: body.generation },
    };
  }
}
