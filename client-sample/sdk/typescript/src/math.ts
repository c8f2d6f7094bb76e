import type { Quat, Vec3 } from './types.js';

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
