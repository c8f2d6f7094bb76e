import type { Body, Client } from '@fulcrum/client';
import { Quaternion, Ray, Vector3 } from 'three';

import { reachOf } from '../view/extent.js';
import { castRay, mayReach, treeOf } from '../view/rays.js';

/** The gap that still counts as standing, over the body's reach. A rolling box skips a little. */
const slack = 0.12;
/** The underside is sampled on a grid of this many steps each way from the middle. */
const steps = 4;
const down = new Vector3(0, -1, 0);
const up = new Vector3(0, 1, 0);

/** Whether anything solid is just beneath the body. */
export function hasFooting(client: Client, body: Body): boolean {
  const reach = reachOf(body.shape);
  const gap = slack * reach;
  const centre = new Vector3(...body.position);
  const near = [...client.bodies.values()].filter(
    (other) => other !== body && !other.sensor && mayReach(other, centre, reach + gap),
  );
  if (near.length === 0) return false;
  return underside(body, centre, reach).some((point) => {
    const ray = new Ray(point.addScaledVector(up, gap), down);
    return near.some((other) => castRay(other, ray, 2 * gap) < Infinity);
  });
}

/** Its lowest corner, on which it may be balanced, and points all over its lower surface. */
function underside(body: Body, centre: Vector3, reach: number): Vector3[] {
  const rotation = new Quaternion(...body.rotation);
  const corners = treeOf(body.shape).geometry.getAttribute('position');
  const [corner, lowest] = [new Vector3(), new Vector3(0, Infinity, 0)];
  for (let i = 0; i < corners.count; i++) {
    corner.fromBufferAttribute(corners, i).applyQuaternion(rotation);
    if (corner.y < lowest.y) lowest.copy(corner);
  }
  const points = [lowest.add(centre)];
  for (let x = -steps; x <= steps; x++) {
    for (let z = -steps; z <= steps; z++) {
      const below = new Vector3(x / steps, -1.1, z / steps).multiplyScalar(reach).add(centre);
      const rise = castRay(body, new Ray(below, up), 3 * reach);
      if (rise < Infinity) points.push(below.addScaledVector(up, rise));
    }
  }
  return points;
}
