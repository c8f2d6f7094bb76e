// What the module asks of its host; see sdk/wasm/host_primitives.cpp. The hash is not
// `crypto.subtle`'s, because pages served over plain HTTP do not have that.
import { hmac } from '@noble/hashes/hmac';
import { sha256 } from '@noble/hashes/sha2';

export function bytesOfBase64(text: string): Uint8Array<ArrayBuffer> {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return bytes;
}

/** The C library names a few of WASI's calls, for its last words. Each answers `ENOSYS`. */
const noSystem = new Proxy({}, { get: () => () => 52 });

export function importsFor(memory: () => ArrayBuffer): WebAssembly.Imports {
  return { host: primitives(memory), wasi_snapshot_preview1: noSystem };
}

function primitives(memory: () => ArrayBuffer): WebAssembly.ModuleImports {
  const bytes = (at: number, size: number): Uint8Array => new Uint8Array(memory(), at, size);
  const give = (out: number, result: Uint8Array): number => {
    bytes(out, result.length).set(result);
    return result.length;
  };
  return {
    now: () => performance.now(),
    hmacSha256: (out: number, key: number, keySize: number, message: number, size: number) =>
      give(out, hmac(sha256, bytes(key, keySize), bytes(message, size))),
    numberText: (out: number, value: number) =>
      give(out, new TextEncoder().encode(String(Number(value.toPrecision(7))))),
    toBase64url(out: number, at: number, size: number): number {
      const base64 = btoa(String.fromCharCode(...bytes(at, size)));
      const text = base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
      return give(out, new TextEncoder().encode(text));
    },
    fromBase64url(out: number, at: number, size: number): number {
      const text = new TextDecoder().decode(bytes(at, size));
      try {
        return give(out, bytesOfBase64(text.replaceAll('-', '+').replaceAll('_', '/')));
      } catch {
        return 0;
      }
    },
  };
}
