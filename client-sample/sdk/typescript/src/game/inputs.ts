// Stamps inputs with the tick that they can still reach.
import type { Builder, Offset } from 'flatbuffers';

import * as fb from '../generated/fb.js';
import { clamp } from '../math.js';
import type { ForceMode, Frame, Input, PushOptions, Vec3 } from '../types.js';
import { gameMessage, writeBodyRef } from '../wire.js';
import { TickReadings } from './clock.js';

export const axisNames = ['x', 'y', 'z', 'pitch', 'yaw', 'roll'] as const;
export const frames: Record<Frame, fb.Frame> = { world: fb.Frame.World, body: fb.Frame.Body };
export const modes: Record<ForceMode, fb.ForceMode> = {
  force: fb.ForceMode.Force,
  acceleration: fb.ForceMode.Acceleration,
  impulse: fb.ForceMode.Impulse,
  velocityChange: fb.ForceMode.VelocityChange,
};
const noLeadYet = -32768;
/** Keeps a message well within what the server takes. */
const mostPerMessage = 32;

export interface Push extends PushOptions {
  vector: Vec3;
  torque: boolean;
  point?: Vec3;
}

/** Whether `a` is `b` or later, for 16-bit numbers that wrap. */
function reached(a: number, b: number): boolean {
  return ((a - b) & 0x8000) === 0;
}

export class InputSender {
  /** When each message would have been just in time. */
  readonly #deadlines: TickReadings;
  #sent: { number: number; tick: number; time: number }[] = [];
  #changes: { firstMessage: number; tick: number; viewTick: number; input: Input }[] = [];
  /** Not yet sent. The stream loses nothing, so each goes once. */
  readonly #pushes: { number: number; tick: number; push: Push }[] = [];
  /** Sent or not, until a receipt has covered them. */
  #unacknowledged: { number: number; push: Push }[] = [];
  #input: Input = {};
  /** Pressed since the last message, so that the briefest tap lasts a tick. */
  #tapped = 0;
  /** The tick that was on the screen when the first of those was pressed. */
  #tappedAt = 0;
  #number = 0;
  #paused = false;
  #lastPush: number;

  constructor(tickRate: number, tick: number, lastPush: number, now: number) {
    this.#deadlines = new TickReadings(tickRate, tick, now);
    this.#lastPush = lastPush;
  }

  hold(input: Input, viewTick: number): void {
    if (this.#tapped === 0) this.#tappedAt = viewTick;
    this.#tapped |= (input.buttons ?? 0) & ~(this.#input.buttons ?? 0);
    this.#input = input;
  }

  push(push: Push): void {
    this.#lastPush = (this.#lastPush + 1) & 0xffff;
    const queued: { number: number; tick: number; push: Push } = {
      number: this.#lastPush,
      tick: this.#tickAt(performance.now()),
      push: { ...push, vector: [...push.vector], point: push.point && [...push.point] },
    };
    this.#pushes.push(queued);
    this.#unacknowledged.push(queued);
  }

  /** Call it first, with the last session of the same seat. It sends what the server never had. */
  takeOver(earlier: InputSender): void {
    earlier.#acknowledge(this.#lastPush);
    for (const { push } of earlier.#unacknowledged) this.push(push);
  }

  receive(receipt: fb.Receipt, paused: boolean): void {
    this.#paused = paused;
    this.#acknowledge(receipt.lastPush());
    if (receipt.lead() === noLeadYet) return;

    const number = receipt.inputs();
    const message = this.#sent.find((sent) => sent.number === number);
    if (message && paused) this.#deadlines.restart(message.tick - receipt.lead(), message.time);
    else if (message) this.#deadlines.add(message.tick - receipt.lead(), message.time);
    this.#sent = this.#sent.filter((sent) => !reached(number, sent.number));
    while (this.#changes.length > 1 && reached(number, this.#changes[1].firstMessage)) {
      this.#changes.shift();
    }
  }

  message(now: number, viewTick: number): Uint8Array {
    const tick = this.#tickAt(now);
    this.#number = (this.#number + 1) & 0xffff;
    this.#sent.push({ number: this.#number, tick, time: now });
    this.#noteChange(tick, this.#tapped === 0 ? viewTick : this.#tappedAt);
    const newest = this.#changes.at(-1);
    const seen = newest?.tick === tick ? newest.viewTick : viewTick;

    return gameMessage(fb.Content.Inputs, (builder) => {
      const held = this.#changes.map((change) => writeHeld(builder, change.tick, change.input));
      const pushes = this.#pushes.splice(0, mostPerMessage).map((push) => writePush(builder, push));
      const heldAt = fb.Inputs.createHeldVector(builder, held);
      const pushesAt = pushes.length > 0 ? fb.Inputs.createPushesVector(builder, pushes) : 0;
      fb.Inputs.startInputs(builder);
      fb.Inputs.addNumber(builder, this.#number);
      fb.Inputs.addTick(builder, tick >>> 0);
      fb.Inputs.addHeld(builder, heldAt);
      fb.Inputs.addPushes(builder, pushesAt);
      fb.Inputs.addViewLag(builder, clamp(Math.round((tick - seen) * 16), 0, 0xffff));
      return fb.Inputs.endInputs(builder);
    });
  }

  #acknowledge(lastPush: number): void {
    this.#unacknowledged = this.#unacknowledged.filter(({ number }) => !reached(lastPush, number));
  }

  #tickAt(now: number): number {
    return Math.ceil(this.#deadlines.tickAt(now, 0.95)) + 1;
  }

  #noteChange(tick: number, viewTick: number): void {
    const input = { ...this.#input, buttons: ((this.#input.buttons ?? 0) | this.#tapped) >>> 0 };
    const last = this.#changes.at(-1);
    // A change of buttons waits for a tick of its own, or it could replace one not yet acted on.
    if (!this.#paused && last?.tick === tick && last.input.buttons !== input.buttons) return;
    this.#tapped = 0;
    if (last && last.tick <= tick && JSON.stringify(last.input) === JSON.stringify(input)) return;
    // The clock may have been set back, and changes must stay in order.
    this.#changes = this.#changes.filter((change) => change.tick < tick).slice(1 - mostPerMessage);
    this.#changes.push({ firstMessage: this.#number, tick, viewTick, input });
  }
}

function writeHeld(builder: Builder, tick: number, input: Input): Offset {
  const { axes, buttons = 0, force, torque, frame = 'world', body } = input;
  fb.Held.startHeld(builder);
  fb.Held.addTick(builder, tick >>> 0);
  if (axes) {
    const [x, y, z, pitch, yaw, roll] = axisNames.map((name) =>
      Math.round(clamp(axes[name] ?? 0, -1, 1) * 32767),
    );
    fb.Held.addAxes(builder, fb.Axes.createAxes(builder, x, y, z, pitch, yaw, roll));
  }
  fb.Held.addButtons(builder, buttons);
  if (force) fb.Held.addForce(builder, fb.Vec3.createVec3(builder, ...force));
  if (torque) fb.Held.addTorque(builder, fb.Vec3.createVec3(builder, ...torque));
  fb.Held.addFrame(builder, frames[frame]);
  if (body) fb.Held.addBody(builder, writeBodyRef(builder, body));
  return fb.Held.endHeld(builder);
}

function writePush(builder: Builder, queued: { number: number; tick: number; push: Push }): Offset {
  const { vector, torque, point, mode = 'force', frame = 'world', ticks = 1, body } = queued.push;
  fb.Push.startPush(builder);
  fb.Push.addNumber(builder, queued.number);
  fb.Push.addTick(builder, queued.tick >>> 0);
  fb.Push.addVector(builder, fb.Vec3.createVec3(builder, ...vector));
  fb.Push.addTorque(builder, torque);
  fb.Push.addMode(builder, modes[mode]);
  fb.Push.addFrame(builder, frames[frame]);
  if (point) fb.Push.addPoint(builder, fb.DVec3.createDVec3(builder, ...point));
  if (body) fb.Push.addBody(builder, writeBodyRef(builder, body));
  fb.Push.addTicks(builder, ticks);
  return fb.Push.endPush(builder);
}
