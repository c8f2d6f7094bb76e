// What a game tells the viewer; docs/viewer.md lists it. Any of it may be missing or of a wrong type.
import type { Client, Properties, Vec3 } from '@fulcrum/client';

function ownProperties({ room, players }: Client): Properties {
  return (players.get(room?.player ?? 0) as { properties?: Properties })?.properties ?? {};
}

/** The player's own property of that name, or else the room's. */
export function property(client: Client, key: string): unknown {
  return ownProperties(client)[key] ?? client.room?.properties[key];
}

/** A property, or else the scene's extra. */
export function setting(client: Client, key: string): unknown {
  return property(client, key) ?? client.room?.extras[key];
}

export function asObject(value: unknown): Record<string, unknown> {
  return typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {};
}

export function asNumber(value: unknown): number | undefined {
  return typeof value === 'number' && Number.isFinite(value) ? value : undefined;
}

export function asPoint(value: unknown): Vec3 | undefined {
  const isPoint = Array.isArray(value) && value.length === 3 && value.every(Number.isFinite);
  return isPoint ? (value as Vec3) : undefined;
}

export function asText(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
}

/** Hears of each message of that name, with its data parsed. */
export function onCue(client: Client, name: string, listener: (data: unknown) => void): void {
  client.on('event', (event) => {
    if (event.type === 'message' && event.name === name) listener(parsed(event.data));
  });
}

function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
