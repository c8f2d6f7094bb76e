// A token's signature never travels: it keys an answer to the server's challenge. The hash is not
// `crypto.subtle`'s, because pages served over plain HTTP do not have that.
import { hmac } from '@noble/hashes/hmac';
import { sha256 } from '@noble/hashes/sha2';
import { concatBytes, utf8ToBytes } from '@noble/hashes/utils';

import { Disconnect } from '../disconnect.js';

export class Token {
  /** The header and the claims. */
  readonly claims: string;
  readonly #signature: Uint8Array;

  constructor(jwt: string) {
    const parts = /^([\w-]+\.[\w-]+)\.([\w-]{43})=?$/.exec(jwt.trim());
    if (!parts) throw new Disconnect('badToken', 'the token is not a JWT signed with HS256');
    this.claims = parts[1];
    const binary = atob(parts[2].replaceAll('-', '+').replaceAll('_', '/'));
    this.#signature = Uint8Array.from(binary, (character) => character.charCodeAt(0));
  }

  answer(purpose: 'proof' | 'resume', nonce: Uint8Array): Uint8Array {
    return hmac(sha256, this.#signature, concatBytes(utf8ToBytes(`fulcrum ${purpose}`), nonce));
  }
}

export function joinToken(claims: string, signature: Uint8Array): string {
  const base64 = btoa(String.fromCharCode(...signature));
  return `${claims}.${base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')}`;
}
