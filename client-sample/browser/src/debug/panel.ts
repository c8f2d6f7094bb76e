// The toggles, the plots and the lag slider. It asks the server only for what is being shown.
import type { Client, DebugData, Vec3, Watch } from '@fulcrum/client';

import { byId, element, swatch } from '../hud/dom.js';
import type { CameraRig } from '../view/camera.js';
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
  };
  #data?: DebugData;
  #requested = '';

  constructor(
    private readonly client: Client,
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
    client.on('debug', (data) => (this.#data = data));
    client.on('status', () => (this.#data = undefined));
    setInterval(() => this.#refresh(), refreshMs);
  }

  toggle(): void {
    this.#card.open = !this.#card.open;
  }

  /** Turns on those of the named overlays that exist. */
  show(names: unknown[]): void {
    for (const box of this.#toggles) if (names.includes(box.name) && !box.checked) box.click();
  }

  #overlayToggle(name: OverlayName): HTMLElement {
    const { shown } = this.overlays;
    const { label, colours } = overlayKinds[name];
    const box = element('input', { type: 'checkbox', name });
    box.onchange = () => void (box.checked ? shown.add(name) : shown.delete(name));
    this.#toggles.push(box);
    return element('label', {}, box, label, ...colours.map(swatch).reverse());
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
    if (!this.#card.open) return;

    for (const box of this.#toggles) box.disabled = room?.mayDebug === false;
    this.#plots.step.add(this.#data?.stepMs);
    this.#plots.bandwidth.add(stats && (stats.bytesInPerSecond * 8) / 1000);
    this.#plots.roundTrip.add(stats?.roundTripMs);
    this.#plots.loss.add(stats && 100 * stats.loss);
    if (room?.mayDebug === false) {
      this.#counts.textContent = 'Overlays need the debugger role.';
    } else if (this.#data) {
      this.#counts.textContent = `${this.#data.bodyCount} bodies, ${this.#data.awakeCount} awake`;
    }
  }

  #wanted(): Watch {
    const { room, ownBody } = this.client;
    const watch: Watch = ownBody ? {} : { focus: this.rig.focus.map(Math.round) as Vec3 };
    if (!room?.mayDebug || document.hidden) return watch;
    for (const name of this.overlays.shown) watch[overlayKinds[name].needs] = true;
    const { body } = this.inspector;
    return {
      ...watch,
      stats: this.#card.open,
      inspect: body && { id: body.id, generation: body.generation },
    };
  }
}
