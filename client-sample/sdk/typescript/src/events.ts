import type { Disconnect } from './disconnect.js';
import type { Body, Correction, DebugData, GameEvent } from './types.js';

export type Status =
  { state: 'connecting' | 'playing' } | { state: 'reconnecting' | 'closed'; cause: Disconnect };

export interface ClientEvents {
  status: Status;
  /** A body has come into view, and its shape is known. */
  spawn: Body;
  /** The rules have changed a body, but neither its shape nor its extras. */
  changed: Body;
  /** A body was destroyed or left the client's interest. A reconnection removes all of them. */
  remove: Body;
  event: GameEvent;
  /** The server has disagreed with the prediction of a body. */
  correction: Correction;
  /** The seat has gone before the server confirmed a message, so the rules may not have had it. */
  unconfirmed: { name: string; data: string };
  debug: DebugData;
}
