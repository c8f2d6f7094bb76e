import type { Quat, Vec3 } from './types.js';

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

/** a + b * scale */
export function add(a: Vec3, b: Vec3, scale = 1): Vec3 {
  return [a[0] + b[0] * scale, a[1] + b[1] * scale, a[2] + b[2] * scale];
}

export function cross(a: Vec3, b: Vec3): Vec3 {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export function normalize(v: Vec3): Vec3 {
  return add([0, 0, 0], v, 1 / (Math.hypot(...v) || 1));
}

export function rotate([x, y, z, w]: Quat, v: Vec3): Vec3 {
  const half = cross([x, y, z], v);
  return add(add(v, half, 2 * w), cross([x, y, z], half), 2);
}

export function lerp(out: Vec3, a: Vec3, b: Vec3, t: number): void {
  for (let i = 0; i < 3; i++) out[i] = a[i] + (b[i] - a[i]) * t;
}

/** The shorter way round. `t` may be beyond 1. */
export function slerp(out: Quat, a: Quat, b: Quat, t: number): void {
  const dot = a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
  const angle = Math.acos(Math.min(Math.abs(dot), 1));
  const sine = Math.sin(angle);
  const fromA = sine < 1e-4 ? 1 - t : Math.sin((1 - t) * angle) / sine;
  const fromB = (sine < 1e-4 ? t : Math.sin(t * angle) / sine) * (dot < 0 ? -1 : 1);
  for (let i = 0; i < 4; i++) out[i] = a[i] * fromA + b[i] * fromB;
}
