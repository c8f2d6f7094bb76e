import type { Controls, Pilot } from '../input/pilot.js';
import { byId, definitions, element } from './dom.js';

const padNames = ['A', 'B', 'X', 'Y', 'LB', 'RB', 'LT', 'RT'];

export class Help {
  readonly #list = byId('help');
  #shown?: { controls?: Controls; gamepad: boolean };

  constructor(private readonly pilot: Pilot) {}

  toggle(): void {
    this.#list.hidden = !this.#list.hidden;
  }

  update(): void {
    const [controls, gamepad] = [this.pilot.controls, this.pilot.devices.hasGamepad];
    if (this.#shown && this.#shown.controls === controls && this.#shown.gamepad === gamepad) return;
    this.#shown = { controls, gamepad };

    const rows: [keys: string[], meaning: string][] = [];
    const row = (meaning: string, keys: string[], pad?: string): void =>
      void rows.push([gamepad && pad ? [...keys, `Pad ${pad}`] : keys, meaning]);
    if (controls) {
      row(controls.scheme.move, ['W', 'A', 'S', 'D'], 'left stick');
      for (const { label, key, pad = -1 } of [...controls.actions, ...controls.buttons]) {
        row(
          label,
          [key.replace(/^(Key|Digit)|(?<=Shift|Control)(Left|Right)$/, '')],
          padNames[pad],
        );
      }
    }
    row('Look and zoom', ['Drag', 'Wheel'], 'right stick');
    row('Inspect a body', ['Click']);
    if (controls) row('Follow or orbit', ['C']);
    row('Debug tools', ['G']);
    row('Hide this help', ['H']);
    this.#list.replaceChildren(
      ...definitions(
        rows.map(([keys, meaning]) => [keys.map((key) => element('kbd', {}, key)), meaning]),
      ),
    );
  }
}
