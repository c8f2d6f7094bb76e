import type { Shape } from '@fulcrum/client';
import { Box3, Sphere } from 'three';

import { exactGeometry } from './geometry.js';

const known = new WeakMap<Shape, { reach: number; bounds: Box3 }>();

function measure(shape: Shape): { reach: number; bounds: Box3 } {
  let extent = known.get(shape);
  if (!extent) {
    const geometry = exactGeometry(shape);
    geometry.computeBoundingSphere();
    geometry.computeBoundingBox();
    const { center, radius } = geometry.boundingSphere ?? new Sphere();
    extent = { reach: center.length() + radius, bounds: geometry.boundingBox ?? new Box3() };
    known.set(shape, extent);
  }
  return extent;
}

/** How far a shape reaches from its origin, in metres. A plane counts as nothing. */
export function reachOf(shape: Shape): number {
  return shape.type === 'plane' ? 0 : measure(shape).reach;
}

/** In the shape's frame. The result is shared. */
export function boundsOf(shape: Shape): Box3 {
  return measure(shape).bounds;
}
