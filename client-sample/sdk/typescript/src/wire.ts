// Small bridges between generated FlatBuffers code and plain values.
import { Builder, type ByteBuffer, type Offset } from 'flatbuffers';

import * as fb from './generated/fb.js';
import type { BodyRef, Extras, Quat, Vec3 } from './types.js';

export function required<T>(value: T | null | undefined): T {
  if (value === null || value === undefined) throw new Error('a required field is missing');
  return value;
}

/** JavaScript has no FlatBuffers verifier, so a length is at least held to its buffer's size. */
export function list<T>(
  table: { bb: ByteBuffer | null },
  length: number,
  item: (index: number) => T | null,
): T[] {
  if (length < 0 || length > required(table.bb).capacity()) throw new Error('a list is too long');
  return Array.from({ length }, (_, index) => required(item(index)));
}

export function vec3(value: fb.Vec3 | fb.DVec3 | fb.IVec3 | null): Vec3 {
  return value ? [value.x(), value.y(), value.z()] : [0, 0, 0];
}

export function quat(value: fb.Quat | null): Quat {
  return value ? [value.x(), value.y(), value.z(), value.w()] : [0, 0, 0, 1];
}

/** A pose that is not finite would spread through every blend, and into the game's camera. */
export function pose(table: fb.Spawn | fb.OwnBody): { position: Vec3; rotation: Quat } {
  const [position, rotation] = [vec3(table.position()), quat(table.rotation())];
  const valid = Math.hypot(...position) < 1e30 && Math.abs(Math.hypot(...rotation) - 1) < 0.01;
  if (!valid) throw new Error('a pose is not valid');
  return { position, rotation };
}

export function bodyRef(value: fb.BodyRef | null): BodyRef {
  return { id: required(value).id(), generation: required(value).generation() };
}

export function extras(json: string | null): Extras {
  const value: unknown = json ? JSON.parse(json) : {};
  return typeof value === 'object' && value !== null ? (value as Extras) : {};
}

/** It has no prototype, so any key is safe. */
export function properties(table: fb.Welcome | fb.Spawn): Record<string, unknown> {
  const values = Object.create(null) as Record<string, unknown>;
  for (const property of list(table, table.propertiesLength(), (i) => table.properties(i))) {
    values[required(property.key())] = JSON.parse(required(property.value()));
  }
  return values;
}

/** The schema's `NoSuchRoom` is the SDK's `noSuchRoom`. */
export function nameOf<Names extends Record<number, string>>(
  names: Names,
  value: number,
): Uncapitalize<keyof Names & string> | undefined {
  const name = names[value] as string | undefined;
  return name?.replace(/^./, (first) => first.toLowerCase()) as Uncapitalize<keyof Names & string>;
}

export function writeBodyRef(builder: Builder, body: BodyRef): Offset {
  return fb.BodyRef.createBodyRef(builder, body.id, body.generation);
}

export function gameMessage(type: fb.Content, write: (builder: Builder) => Offset): Uint8Array {
  const builder = new Builder(256);
  fb.Message.finishMessageBuffer(builder, fb.Message.createMessage(builder, type, write(builder)));
  return builder.asUint8Array();
}
