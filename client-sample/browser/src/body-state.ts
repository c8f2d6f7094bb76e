// What the viewer asks of a body in several places.
import type { Body, Client, Controller } from '@fulcrum/client';

import { boundsOf } from './view/extent.js';

/** Of a script that builds on a built-in controller, this gives the built-in one. */
export function controllerOf(body: Body | undefined): Controller | undefined {
  const controller = body?.controller;
  return controller?.type === 'script' ? (controller.base ?? controller) : controller;
}

/** A script with no base is taken to move a capsule as a character, and anything else as a vehicle. */
export function walks(body: Body): boolean {
  const type = controllerOf(body)?.type;
  return type === 'character' || (type === 'script' && body.shape.type === 'capsule');
}

/** m by which its top is lower than its shape's, while it crouches. */
export function crouchDrop(body: Body): number {
  const walker = controllerOf(body);
  if (!body.crouching || walker?.type !== 'character') return 0;
  const { min, max } = boundsOf(body.shape);
  return (max.y - min.y) * (1 - walker.crouchHeight);
}

/** For a limb of a ragdoll, the character that has become it. */
export function wholeOf(client: Client, body: Body): Body {
  const id = body.properties.limb_of;
  return (typeof id === 'number' && client.bodies.get(id)) || body;
}

/** A body's property of that name, or else its extra. */
export function trait({ properties, extras }: Body, key: string): unknown {
  return properties[key] ?? extras[key];
}

export function isShown(body: Body): boolean {
  return trait(body, 'visible') !== false && body.model?.parts?.length !== 0;
}
