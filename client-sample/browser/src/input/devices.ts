// The keyboard, the gamepad and the touch controls, read alike.

/** A key's `KeyboardEvent.code` or `Mouse0` to `Mouse2`, and the button that does the same on a standard gamepad. */
export interface Button {
  key: string;
  /** The like key on the other side of the keyboard, if that works too. */
  twin?: string;
  pad?: number;
}

const deadZone = 0.15;
/** These work a checkbox, a slider or a button that has the focus, and otherwise scroll. */
const widgetKeys = /^(Arrow|Space$|Enter$|Home$|End$|Page)/;
const modifierKeys = /^(Control|Alt|Meta)/;

export class Devices {
  readonly #down = new Set<string>();
  readonly #touched = new Set<Button>();
  readonly #shortcuts = new Map<string, () => void>();
  #touchStick: [number, number] = [0, 0];
  #reserved: Button[] = [];
  #changed = (): void => {};

  constructor(canvas: HTMLElement) {
    // Not pointer events, which tell only of the first button to go down and the last to come up.
    canvas.addEventListener('mousedown', ({ button }) => this.#click(button, true));
    addEventListener('mouseup', ({ button }) => this.#click(button, false));
    canvas.addEventListener('contextmenu', (event) => event.preventDefault());
    // Or a tap would be followed by a mouse's events.
    canvas.addEventListener(
      'pointerdown',
      (event) => event.pointerType === 'touch' && event.preventDefault(),
    );
    addEventListener('keydown', (event) => this.#keyDown(event));
    addEventListener('keyup', (event) => {
      this.#down.delete(event.code);
      this.#changed();
    });
    // A widget that was clicked gives the focus up, or the next jump would work it again.
    const giveUpFocus = (): void => {
      const focused = document.activeElement;
      if (focused instanceof HTMLElement && !focused.closest('form')) focused.blur();
    };
    addEventListener('pointerup', () => setTimeout(giveUpFocus));
    addEventListener('click', ({ detail }) => detail > 0 && setTimeout(giveUpFocus));
    addEventListener('keydown', ({ code }) => code === 'Escape' && giveUpFocus());
    // A page that loses the focus never hears of the keys that come up.
    const releaseAll = (): void => {
      this.#down.clear();
      this.#touched.clear();
      this.#touchStick = [0, 0];
      this.#changed();
    };
    addEventListener('blur', releaseAll);
    document.addEventListener('visibilitychange', releaseAll);
  }

  #click(button: number, down: boolean): void {
    if (down) this.#down.add(`Mouse${button}`);
    else this.#down.delete(`Mouse${button}`);
    this.#changed();
  }

  #keyDown(event: KeyboardEvent): void {
    const { code, target } = event;
    const widget = target instanceof HTMLElement && target !== document.body ? target : undefined;
    if (widget && (widget.closest('form') || widgetKeys.test(code))) return;
    const reserved = this.#reserved.some(({ key, twin }) => code === key || code === twin);
    // With a modifier a key is the browser's, unless the game has a use for that modifier.
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    const playsModifier = [...this.#down].some((key) => modifierKeys.test(key));
    if (modified && !playsModifier && !(reserved && modifierKeys.test(code))) return;
    if (reserved || widgetKeys.test(code)) event.preventDefault();
    if (!event.repeat && !reserved) this.#shortcuts.get(code)?.();
    this.#down.add(code);
    this.#changed();
  }

  /** Is told of keys and touches at once. Gamepads raise no events, and have to be polled. */
  onChange(listener: () => void): void {
    this.#changed = listener;
  }

  onPress(key: string, action: () => void): void {
    this.#shortcuts.set(key, action);
  }

  /** These keys are the game's, and no shortcut of the viewer's or the browser's. */
  reserve(buttons: Button[]): void {
    this.#reserved = buttons;
  }

  touch(button: Button, down: boolean): void {
    if (down) this.#touched.add(button);
    else this.#touched.delete(button);
    this.#changed();
  }

  /** Right and down, with 1 at the rim. */
  tiltTouchStick(x: number, y: number): void {
    this.#touchStick = pastDeadZone(x, y);
    this.#changed();
  }

  get hasGamepad(): boolean {
    return gamepad() !== undefined;
  }

  held(button: Button): boolean {
    const { key, twin = key, pad } = button;
    if (this.#down.has(key) || this.#down.has(twin) || this.#touched.has(button)) return true;
    return pad !== undefined && gamepad()?.buttons[pad]?.pressed === true;
  }

  /** Right and forward, of length at most 1. */
  move(): [number, number] {
    const any = (...keys: string[]): number => Number(keys.some((key) => this.#down.has(key)));
    const [padRight, padForward] = this.leftStick();
    const right = padRight + any('KeyD', 'ArrowRight') - any('KeyA', 'ArrowLeft');
    const forward = padForward + any('KeyW', 'ArrowUp') - any('KeyS', 'ArrowDown');
    const length = Math.max(Math.hypot(right, forward), 1);
    return [right / length, forward / length];
  }

  /** `move` as the world's x and z, for a camera that has turned by `heading` about the vertical. */
  moveOnGround(heading: number): [number, number] {
    const [right, forward] = this.move();
    const [cos, sin] = [Math.cos(heading), Math.sin(heading)];
    return [right * cos - forward * sin, -right * sin - forward * cos];
  }

  /** -1, 0 or 1. */
  keys(negative: string, positive: string): number {
    return Number(this.#down.has(positive)) - Number(this.#down.has(negative));
  }

  /** The right trigger less the left. */
  triggers(): number {
    const [left, right] = [6, 7].map((index) => gamepad()?.buttons.at(index)?.value ?? 0);
    return right - left;
  }

  /** The gamepad's and the screen's together, right and up. */
  leftStick(): [number, number] {
    const [[padRight, padUp], [right, up]] = [stick(0), this.#touchStick];
    return [padRight + right, padUp + up];
  }

  /** The screen's alone. */
  touchStick(): [number, number] {
    return this.#touchStick;
  }

  /** Right and up. */
  look(): [number, number] {
    return stick(2);
  }
}

function gamepad(): Gamepad | undefined {
  // Some browsers leave `getGamepads` out on plain HTTP.
  if (document.hidden || !('getGamepads' in navigator)) return undefined;
  return navigator.getGamepads().find((pad) => pad?.connected) ?? undefined;
}

function stick(firstAxis: number): [number, number] {
  const [x = 0, y = 0] = gamepad()?.axes.slice(firstAxis) ?? [];
  return pastDeadZone(x, y);
}

/** From right and down, to right and up. */
function pastDeadZone(x: number, y: number): [number, number] {
  const length = Math.hypot(x, y);
  if (length <= deadZone) return [0, 0];
  const scale = (Math.min(length, 1) - deadZone) / (1 - deadZone) / length;
  return [x * scale, -y * scale];
}
