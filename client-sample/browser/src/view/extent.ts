import type { Shape } from '@fulcrum/client';

import { geometryOf } from './geometry.js';

const known = new WeakMap<Shape, number>();

/** How far a shape reaches from its origin, in metres. A plane counts as nothing. */
export function reachOf(shape: Shape): number {
  let reach = shape.type === 'plane' ? 0 : known.get(shape);
  if (reach === undefined) {
    const geometry = geometryOf(shape);
    geometry.computeBoundingSphere();
    const bounds = geometry.boundingSphere;
    reach = bounds ? bounds.center.length() + bounds.radius : 0;
    known.set(shape, reach);
  }
  return reach;
}
