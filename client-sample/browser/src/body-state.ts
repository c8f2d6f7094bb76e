// What the viewer asks of a body in several places.
import type { Body, Controller } from '@fulcrum/client';

export function controllerOf(body: Body | undefined): Controller | undefined {
  return body?.controller;
}

/** A body's property of that name, or else its extra. */
export function trait({ properties, extras }: Body, key: string): unknown {
  return properties[key] ?? extras[key];
}

export function isShown(body: Body): boolean {
  return trait(body, 'visible') !== false && body.model?.parts?.length !== 0;
}
