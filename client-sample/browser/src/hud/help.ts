import type { Controls, Pilot } from '../input/pilot.js';
import type { TouchControls } from '../input/touch.js';
import type { CameraRig } from '../view/cameras/rig.js';
import { byId, definitions, element } from './dom.js';

type Row = [keys: string[], meaning: string];

const padNames = ['A', 'B', 'X', 'Y', 'LB', 'RB', 'LT', 'RT', 'Back', 'Start', 'LS', 'RS'];
const mouseNames = new Map([
  ['Mouse0', 'Click'],
  ['Mouse1', 'Middle click'],
  ['Mouse2', 'Right click'],
]);

export class Help {
  readonly #card = byId('help') as HTMLDetailsElement;
  /** All that the rows depend on, as last shown. */
  #shown: unknown[] = [];

  constructor(
    private readonly pilot: Pilot,
    private readonly rig: CameraRig,
    private readonly touch: TouchControls,
  ) {
    // The touch controls carry their own labels.
    this.#card.open = !touch.inUse;
    document.addEventListener('pointerlockchange', () => (this.#card.open = false), { once: true });
  }

  update(): void {
    const { controls, devices } = this.pilot;
    const state = [controls, devices.hasGamepad, this.rig.view, this.touch.inUse];
    if (state.every((value, i) => value === this.#shown[i])) return;
    this.#shown = state;
    const rows = this.touch.inUse ? this.#touchRows(controls) : this.#keyRows(controls);
    byId('controls').replaceChildren(
      ...definitions(
        rows.map(([keys, meaning]) => [keys.map((key) => element('kbd', {}, key)), meaning]),
      ),
    );
  }

  #touchRows(controls?: Controls): Row[] {
    const rows: Row[] = controls?.scheme.stick ? [[['Stick'], controls.scheme.stick]] : [];
    rows.push([['Drag'], 'Look']);
    if (this.rig.view === 'orbit') rows.push([['Pinch'], 'Zoom']);
    return [...rows, [['Tap'], 'Inspect, with Debug open']];
  }

  #keyRows(controls?: Controls): Row[] {
    const rows: Row[] = [];
    const { hasGamepad } = this.pilot.devices;
    const row = (meaning: string, keys: string[], pad?: string): void =>
      void rows.push([hasGamepad && pad ? [...keys, `Pad ${pad}`] : keys, meaning]);
    if (controls) {
      const { move } = controls.scheme;
      if (typeof move === 'string') row(move, ['W', 'A', 'S', 'D'], 'left stick');
      else for (const { label, keys, pad } of move) row(label, keys, pad);
      for (const { label, key, twin, pad = -1 } of [...controls.actions, ...controls.buttons]) {
        const name =
          mouseNames.get(key) ?? key.replace(twin ? /(Left|Right)$/ : /^(Key|Digit)/, '');
        row(label, [name], padNames[pad]);
      }
    }
    if (controls && this.rig.landmark) row(`Face the ${this.rig.landmark}`, ['V'], 'Y');
    if (this.rig.view === 'chase') row('Look round', ['Drag']);
    else if (this.rig.looks) row('Look', ['Mouse'], 'right stick');
    else row('Look and zoom', ['Drag', 'Wheel'], 'right stick');
    if (this.rig.looks) row('Free the mouse', ['Esc']);
    else row('Inspect a body', ['Click']);
    if (controls) row('Follow or orbit', ['C']);
    row('Debug tools', ['G']);
    row('Hide this help', ['H']);
    return rows;
  }
}
