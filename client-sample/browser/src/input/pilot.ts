// Turns the devices into the player's input, by the scheme that suits their body's controller.
import type { Body, Client, Controller, Input } from '@fulcrum/client';
import { Vector3 } from 'three';

import { controllerOf, walks } from '../body-state.js';
import { property, setting } from '../settings.js';
import type { CameraRig } from '../view/cameras/rig.js';
import { carScheme } from './car.js';
import { characterScheme } from './character.js';
import type { Devices } from './devices.js';
import { directScheme } from './direct.js';
import type { Action, Scheme } from './scheme.js';
import { shipScheme } from './ship.js';

const pollMs = 8;

/** For a player who has nothing to drive, but whom the rules have given buttons. */
const watching: Scheme = { move: [], stick: '', actions: [], read: () => ({}) };

function schemeFor(body?: Body): Scheme {
  const controller = controllerOf(body);
  if (!body || !controller) return watching;
  switch (controller.type) {
    case 'direct':
      return directScheme(controller);
    case 'ship':
      return shipScheme;
    case 'character':
      return characterScheme(controller);
    case 'car':
      return carScheme(controller);
    case 'script':
      return walks(body) ? characterScheme() : carScheme();
  }
}

/** A game may list `buttons`, each a label, a key and a gamepad button. The nth is bit n. */
function gameButtons(buttons: unknown): Action[] {
  if (!Array.isArray(buttons)) return [];
  return buttons.slice(0, 16).flatMap((button: Partial<Action> | false | null, n) => {
    if (!button) return [];
    const pad = typeof button.pad === 'number' ? button.pad : undefined;
    return { label: String(button.label ?? ''), key: String(button.key ?? ''), pad, bit: 1 << n };
  });
}

/** Lets the right Shift, Control or Alt work as the left does, unless each has its own use. */
function pairUpKeys(buttons: Action[]): void {
  for (const button of buttons) {
    const [, name, side] = /^(Shift|Control|Alt)(Left|Right)$/.exec(button.key) ?? [];
    const twin = name && name + (side === 'Left' ? 'Right' : 'Left');
    button.twin = twin && !buttons.some(({ key }) => key === twin) ? twin : undefined;
  }
}

export interface Controls {
  scheme: Scheme;
  /** The scheme's actions whose keys the game has not taken. */
  actions: Action[];
  buttons: Action[];
}

export class Pilot {
  /** Undefined for a player with nothing to drive or press. */
  controls?: Controls;

  readonly #client: Client;
  readonly #rig: CameraRig;
  #controller?: Controller;
  #listedButtons?: unknown;
  #lastControls?: Controls;
  /** What those were made from. */
  #recipe = '';
  #held: Action[] = [];

  constructor(
    client: Client,
    readonly devices: Devices,
    rig: CameraRig,
  ) {
    this.#client = client;
    this.#rig = rig;
    // Not once a frame: input should not wait for a slow GPU, and a hidden tab has no frames.
    devices.onChange(() => this.#read());
    setInterval(() => this.#read(), pollMs);
  }

  #read(): void {
    const [client, devices] = [this.#client, this.devices];
    const body = client.ownBody;
    if (
      controllerOf(body) !== this.#controller ||
      setting(client, 'buttons') !== this.#listedButtons
    )
      this.#adopt(body);
    // A reconnection takes the body away for a moment, which must not release a button.
    if (!body || !this.controls) return client.hold({ buttons: this.#buttons() });

    const { scheme, actions } = this.controls;
    const before = this.#held;
    this.#held = actions.filter((action) => devices.held(action));
    const pressed = (action: Action): boolean =>
      this.#held.includes(action) && !before.includes(action);
    const { heading, looks, look } = this.#rig;
    const input = scheme.read({
      client,
      body,
      devices,
      heading,
      look: looks ? look : undefined,
      pressed,
    });
    client.hold({ ...input, ...this.#aim(), buttons: (input.buttons ?? 0) | this.#buttons() });
  }

  /** A camera that only drifts after the body would change the input on every tick, for nothing. */
  #aim(): Pick<Input, 'aim'> {
    const type = this.#client.ownBody?.controller?.type;
    if (!this.#rig.looks && type !== 'character' && type !== 'script') return {};
    const { x, y, z } = new Vector3(0, 0, -1).applyQuaternion(this.#rig.gaze);
    return { aim: { yaw: Math.atan2(-x, -z), pitch: Math.atan2(y, Math.hypot(x, z)) } };
  }

  #buttons(): number {
    const { actions = [], buttons = [] } = this.#lastControls ?? {};
    const held = [...actions, ...buttons].filter((action) => this.devices.held(action));
    return held.reduce((all, { bit = 0 }) => all | bit, 0);
  }

  #adopt(body: Body | undefined): void {
    const controller = (this.#controller = controllerOf(body));
    this.#listedButtons = setting(this.#client, 'buttons');
    this.controls = undefined;
    // One whose body has only lost its controller, as a ragdoll has, keeps the game's buttons.
    if (!body && property(this.#client, 'buttons') === undefined) return;
    const buttons = gameButtons(this.#listedButtons);
    if (!controller && buttons.length === 0) return;
    // A body that is changed, or comes back after a reconnection, keeps what is being held.
    const recipe = JSON.stringify([controller, buttons]);
    if (recipe !== this.#recipe) {
      const scheme = schemeFor(body);
      const actions = scheme.actions.filter(
        ({ key }) => !buttons.some((button) => button.key === key),
      );
      pairUpKeys([...actions, ...buttons]);
      this.devices.reserve([...actions, ...buttons]);
      this.#lastControls = { scheme, actions, buttons };
      this.#recipe = recipe;
    }
    this.controls = this.#lastControls;
  }
}
