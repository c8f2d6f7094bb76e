import type { Body, Client } from '@fulcrum/client';
import { Quaternion, Ray, Vector3 } from 'three';

import { boundsOf } from '../extent.js';
import { castRay, mayReach } from '../rays.js';

/** m below its shape within which a walker's ground is looked for. */
const groundGap = 0.3;

/** In its own frame, and against what it stands on: one who rides a lift or a belt is still. */
export function walkingVelocity(client: Client, body: Body): Vector3 {
  const rotation = new Quaternion(...body.rotation);
  const velocity = new Vector3(...body.velocity);
  const ray = new Ray(
    new Vector3(...body.position),
    new Vector3(0, -1, 0).applyQuaternion(rotation),
  );
  const depth = groundGap - boundsOf(body.shape).min.y;
  for (const other of client.bodies.values()) {
    const belt = other.surfaceVelocity;
    if (other === body || other.sensor || (!belt && (other.type === 'static' || other.asleep)))
      continue;
    if (!mayReach(other, ray.origin, depth) || castRay(other, ray, depth) === Infinity) continue;
    const arm = ray.origin.clone().sub(new Vector3(...other.position));
    velocity
      .sub(new Vector3(...other.velocity))
      .sub(new Vector3(...other.angularVelocity).cross(arm));
    if (belt) velocity.sub(new Vector3(...belt).applyQuaternion(new Quaternion(...other.rotation)));
    break;
  }
  return velocity.applyQuaternion(rotation.conjugate());
}
