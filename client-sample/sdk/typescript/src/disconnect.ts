/** Why a connection was refused or ended. docs/transport.md explains each. */
export type CloseCode =
  | 'left'
  | 'timedOut'
  | 'connectionLost'
  | 'protocolError'
  | 'versionMismatch'
  | 'tokenRequired'
  | 'badToken'
  | 'tokenExpired'
  | 'wrongRoom'
  | 'wrongAudience'
  | 'revoked'
  | 'resumeExpired'
  | 'noSuchRoom'
  | 'roomFull'
  | 'serverFull'
  | 'rateLimited'
  | 'messageTooLarge'
  | 'tooSlow'
  | 'replaced'
  | 'kicked'
  | 'roomClosed'
  | 'shuttingDown'
  | 'internalError'
  | 'unknown';

export class Disconnect extends Error {
  override readonly name = 'Disconnect';

  constructor(
    readonly code: CloseCode,
    reason: string,
  ) {
    super(reason);
  }
}

/** The core's `no_such_room` is the SDK's `noSuchRoom`. */
export function closeCodeOf(name: string): CloseCode {
  return name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()) as CloseCode;
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
