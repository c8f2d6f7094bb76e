// What a game asks for, as the core's arguments. It is checked at the call, since the server would
// refuse it without a word.
import type { Argument } from './core/core.js';
import type {
  BodyRef,
  ClientOptions,
  ForceMode,
  Frame,
  Input,
  PushOptions,
  Vec3,
  Watch,
} from './types.js';

// Each is in the order of the core's enum.
const axisNames = ['x', 'y', 'z', 'pitch', 'yaw', 'roll'] as const;
const frames: Frame[] = ['world', 'body'];
const modes: ForceMode[] = ['force', 'acceleration', 'impulse', 'velocityChange'];

const largestMessageBytes = 15_000;
const mostTicks = 2 ** 32 - 1;

function choice(name: string, value: string | undefined, choices: string[]): number {
  const index = choices.indexOf(value ?? choices[0]);
  if (index >= 0) return index;
  throw new RangeError(`${name} must be one of ${choices.join(', ')}, not ${value}`);
}

function vector(name: string, value: Vec3 | undefined): number[] {
  const fits = (number: number): boolean =>
    Number.isFinite(number) && Number.isFinite(Math.fround(number));
  if (value && !(value.length === 3 && value.every(fits))) {
    throw new RangeError(`${name} must be three finite numbers, not [${String(value)}]`);
  }
  return value ?? [];
}

function reference(body: BodyRef | undefined): number[] {
  return [body?.id ?? 0, body?.generation ?? 0];
}

export function checkRange(name: string, value: number, most: number): void {
  if (!(value >= 0 && value <= most)) {
    throw new RangeError(`${name} must be from 0 to ${most}, not ${value}`);
  }
}

export function joinRequest(options: ClientOptions): Argument[] {
  const { room, name, resumeKey, spectate, encoding, reconnect, predict } = options;
  const { maxBodies = 16, smoothingMs = 200 } = (typeof predict === 'object' && predict) || {};
  checkRange('predict.maxBodies', maxBodies, 64);
  checkRange('predict.smoothingMs', smoothingMs, 60_000);
  const texts = [room, name, resumeKey].map((text) => String(text ?? ''));
  const isPacked = choice('encoding', encoding, ['packed', 'plain']) === 0;
  const choices = [!!spectate, isPacked, reconnect !== false, predict !== false];
  return [...texts, ...choices, maxBodies, smoothingMs];
}

export function holdRequest(input: Input): Argument[] {
  const { axes, aim, buttons, force, torque, frame, body } = input;
  const stick = axisNames.map((name) => {
    if (!Number.isFinite(axes?.[name] ?? 0)) throw new RangeError(`axes.${name} must be finite`);
    return Math.min(Math.max(axes?.[name] ?? 0, -1), 1);
  });
  if (!Number.isFinite(Number(buttons ?? 0))) throw new RangeError('buttons must be finite');
  const angles = aim ? [aim.yaw, aim.pitch] : [];
  if (!angles.every(Number.isFinite)) throw new RangeError('aim.yaw and aim.pitch must be finite');
  const numbers = new Float64Array(12 + angles.length);
  numbers.set(stick);
  numbers.set(vector('force', force), 6);
  numbers.set(vector('torque', torque), 9);
  numbers.set(angles, 12);
  return [...reference(body), numbers, (buttons ?? 0) | 0, choice('frame', frame, frames)];
}

export function pushRequest(
  kind: 'force' | 'torque',
  value: Vec3,
  { mode, frame, ticks = 1, body, point }: PushOptions & { point?: Vec3 },
): Argument[] {
  const numbers = Float64Array.of(...vector(kind, value), ...vector('point', point));
  const choices = [choice('mode', mode, modes), choice('frame', frame, frames)];
  if (!Number.isInteger(ticks) || ticks < 0 || ticks > mostTicks) {
    throw new RangeError(`ticks must be a whole number from 0 to ${mostTicks}, not ${ticks}`);
  }
  return [...reference(body), numbers, kind === 'torque', ...choices, ticks];
}

export function messageRequest(name: string, data: string): Argument[] {
  if (typeof data !== 'string') throw new TypeError('data must be a string, such as JSON');
  const texts = [name, data].map((text) => new TextEncoder().encode(text));
  if (texts[0].length + texts[1].length > largestMessageBytes) {
    throw new RangeError(`a message must hold at most ${largestMessageBytes} bytes`);
  }
  return texts;
}

export function watchRequest({
  focus,
  stats,
  bodies,
  contacts,
  joints,
  inspect,
}: Watch): Argument[] {
  const wishes = [stats, bodies, contacts, joints].map(Boolean);
  return [...reference(inspect), Float64Array.from(vector('focus', focus)), ...wishes];
}
