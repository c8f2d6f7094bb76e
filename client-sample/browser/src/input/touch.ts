// The stick and the buttons of a touch screen. A drag anywhere else turns the camera.
import { byId, element } from '../hud/dom.js';
import type { CameraRig } from '../view/cameras/rig.js';
import type { Controls, Pilot } from './pilot.js';
import type { Action } from './scheme.js';

/** A shorter touch is a tap, which leaves a button that latches down. */
const tapMs = 250;

export class TouchControls {
  /** Whether the player last used the screen, and not a keyboard. */
  inUse = matchMedia('(pointer: coarse)').matches;

  readonly #panel = byId('touch');
  #controls?: Controls;
  /** Each button on the screen, and whether it should look pressed. */
  #buttons = new Map<HTMLElement, () => boolean>();

  constructor(
    private readonly pilot: Pilot,
    private readonly rig: CameraRig,
  ) {
    addEventListener('pointerdown', ({ pointerType }) => (this.inUse ||= pointerType === 'touch'));
    addEventListener('keydown', ({ target }) => (this.inUse &&= target !== document.body));
    this.#panel.addEventListener('contextmenu', (event) => event.preventDefault());
    this.#driveStick(byId('stick'), byId('knob'));
  }

  update(): void {
    const { controls } = this.pilot;
    this.#panel.hidden = !this.inUse || !controls;
    if (controls && controls !== this.#controls) this.#layOut(controls);
    for (const [button, isDown] of this.#buttons) {
      const pressed = String(isDown());
      if (button.ariaPressed !== pressed) button.ariaPressed = pressed;
    }
  }

  #driveStick(stick: HTMLElement, knob: HTMLElement): void {
    const tilt = (x: number, y: number): void => {
      const length = Math.max(Math.hypot(x, y), 1);
      knob.style.translate = `${(85 * x) / length}% ${(85 * y) / length}%`;
      this.pilot.devices.tiltTouchStick(x, y);
    };
    const follow = ({ x, y }: PointerEvent): void => {
      const { left, top, width } = stick.getBoundingClientRect();
      const travel = 0.36 * width;
      if (width > 0) tilt((x - left - width / 2) / travel, (y - top - width / 2) / travel);
    };
    trackFinger(stick, { down: follow, move: follow, up: () => tilt(0, 0) });
  }

  #layOut(controls: Controls): void {
    for (const action of this.#controls ? actionsOf(this.#controls) : []) {
      this.pilot.devices.touch(action, false);
    }
    this.#controls = controls;
    byId('stick').style.visibility = controls.scheme.stick ? '' : 'hidden';
    this.#buttons = new Map(
      actionsOf(controls).map((action) => [
        this.#buttonFor(action),
        () => this.pilot.devices.held(action),
      ]),
    );
    if (this.rig.landmark) {
      const button = element('button', { tabIndex: -1 }, `Face the ${this.rig.landmark}`);
      trackFinger(button, { down: () => this.rig.toggleLandmark() });
      this.#buttons.set(button, () => this.rig.facesLandmark);
    }
    byId('buttons').replaceChildren(...this.#buttons.keys());
  }

  #buttonFor(action: Action): HTMLElement {
    const { devices } = this.pilot;
    const button = element('button', { tabIndex: -1 }, action.label);
    let latchesUntil = 0;
    let last: PointerEvent;
    trackFinger(button, {
      // A thumb that holds the trigger can go on aiming.
      move: (event) => {
        if (this.rig.looks) this.rig.look.drag(last, event);
        last = event;
      },
      down: (event) => {
        const { timeStamp } = (last = event);
        latchesUntil = action.latches && !devices.held(action) ? timeStamp + tapMs : 0;
        devices.touch(action, true);
      },
      up: ({ timeStamp, type }) =>
        devices.touch(action, type === 'pointerup' && timeStamp < latchesUntil),
    });
    return button;
  }
}

/** The most used first. */
function actionsOf({ scheme, actions, buttons }: Controls): Action[] {
  const { touchButtons } = scheme;
  if (touchButtons) return [...buttons, ...touchButtons, ...actions];
  const [latching, held] = [true, false].map((kind) => actions.filter((a) => !!a.latches === kind));
  return [...held, ...buttons, ...latching];
}

/** Follows the first finger that lands on `target` until it lifts, wherever it goes. */
function trackFinger(
  target: HTMLElement,
  on: Partial<Record<'down' | 'move' | 'up', (event: PointerEvent) => void>>,
): void {
  let finger: number | undefined;
  target.addEventListener('pointerdown', (event) => {
    if (finger !== undefined) return;
    target.setPointerCapture((finger = event.pointerId));
    on.down?.(event);
  });
  target.addEventListener('pointermove', (event) => event.pointerId === finger && on.move?.(event));
  for (const end of ['pointerup', 'pointercancel', 'lostpointercapture'] as const) {
    target.addEventListener(end, (event) => {
      if (event.pointerId !== finger) return;
      finger = undefined;
      on.up?.(event);
    });
  }
}
