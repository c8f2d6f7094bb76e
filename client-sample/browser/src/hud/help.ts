import type { Controls, Pilot } from '../input/pilot.js';
import type { CameraRig } from '../view/camera.js';
import { byId, definitions, element } from './dom.js';

const padNames = ['A', 'B', 'X', 'Y', 'LB', 'RB', 'LT', 'RT'];

export class Help {
  readonly #list = byId('help');
  #shown?: { controls?: Controls; gamepad: boolean; chasing: boolean };

  constructor(
    private readonly pilot: Pilot,
    private readonly rig: CameraRig,
  ) {}

  toggle(): void {
    this.#list.hidden = !this.#list.hidden;
  }

  update(): void {
    const [controls, gamepad] = [this.pilot.controls, this.pilot.devices.hasGamepad];
    const [shown, { chasing }] = [this.#shown, this.rig];
    if (
      shown &&
      shown.controls === controls &&
      shown.gamepad === gamepad &&
      shown.chasing === chasing
    )
      return;
    this.#shown = { controls, gamepad, chasing };

    const rows: [keys: string[], meaning: string][] = [];
    const row = (meaning: string, keys: string[], pad?: string): void =>
      void rows.push([gamepad && pad ? [...keys, `Pad ${pad}`] : keys, meaning]);
    if (controls) {
      const { move } = controls.scheme;
      if (typeof move === 'string') row(move, ['W', 'A', 'S', 'D'], 'left stick');
      else for (const { label, keys, pad } of move) row(label, keys, pad);
      for (const { label, key, pad = -1 } of [...controls.actions, ...controls.buttons]) {
        row(
          label,
          [key.replace(/^(Key|Digit)|(?<=Shift|Control)(Left|Right)$/, '')],
          padNames[pad],
        );
      }
    }
    if (controls && this.rig.landmark) row(`Face the ${this.rig.landmark}`, ['V'], 'Y');
    if (!chasing) row('Look and zoom', ['Drag', 'Wheel'], 'right stick');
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
