// What a game tells the viewer; docs/viewer.md lists it. Any of it may be missing or of a wrong type.
import type { Body, Client, Vec3 } from '@fulcrum/client';

/** The player's own property of that name, or else the room's. */
export function property({ room, players }: Client, key: string): unknown {
  return players.get(room?.player ?? 0)?.properties[key] ?? room?.properties[key];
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
export function onMessage(client: Client, name: string, listener: (data: unknown) => void): void {
  client.on('event', (event) => {
    if (event.type === 'message' && event.name === name) listener(parsed(event.data));
  });
}

/** Likewise, and of each such effect of a movement script, with the body that has raised it. */
export function onCue(
  client: Client,
  name: string,
  listener: (data: unknown, source?: Body) => void,
): void {
  onMessage(client, name, listener);
  client.on('event', (event) => {
    if (event.type === 'effect' && event.name === name)
      listener(event.data, client.bodies.get(event.body.id));
  });
}

function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
