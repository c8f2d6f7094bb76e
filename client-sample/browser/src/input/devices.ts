// The keyboard and the gamepad, read alike.

/** A key's `KeyboardEvent.code`, and its twin on a standard gamepad. */
export interface Button {
  key: string;
  pad?: number;
}

const deadZone = 0.15;
const movingKeys = /^(Arrow|Space)/;

export class Devices {
  readonly #down = new Set<string>();
  readonly #shortcuts = new Map<string, () => void>();
  #changed = (): void => {};

  constructor() {
    addEventListener('keydown', (event) => {
      const typing = event.target instanceof HTMLElement && event.target.closest('form');
      if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
      // These would otherwise also work whichever checkbox or slider was clicked last.
      if (movingKeys.test(event.code)) {
        event.preventDefault();
      }
      if (!event.repeat) this.#shortcuts.get(event.code)?.();
      this.#down.add(event.code);
      this.#changed();
    });
    addEventListener('keyup', (event) => {
      this.#down.delete(event.code);
      this.#changed();
    });
    // A page that loses the focus never hears of the keys that come up.
    const releaseAll = (): void => {
      this.#down.clear();
      this.#changed();
    };
    addEventListener('blur', releaseAll);
    document.addEventListener('visibilitychange', releaseAll);
  }

  /** Is told of keys at once. Gamepads raise no events, and have to be polled. */
  onChange(listener: () => void): void {
    this.#changed = listener;
  }

  onPress(key: string, action: () => void): void {
    this.#shortcuts.set(key, action);
  }

  get hasGamepad(): boolean {
    return gamepad() !== undefined;
  }

  held({ key, pad }: Button): boolean {
    return this.#down.has(key) || (pad !== undefined && gamepad()?.buttons[pad]?.pressed === true);
  }

  /** Right and forward, of length at most 1. */
  move(): [number, number] {
    const any = (...keys: string[]): number => Number(keys.some((key) => this.#down.has(key)));
    const [padRight, padForward] = stick(0);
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

  /** Right and up. */
  leftStick(): [number, number] {
    return stick(0);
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
  const length = Math.hypot(x, y);
  if (length <= deadZone) return [0, 0];
  const scale = (Math.min(length, 1) - deadZone) / (1 - deadZone) / length;
  return [x * scale, -y * scale];
}
