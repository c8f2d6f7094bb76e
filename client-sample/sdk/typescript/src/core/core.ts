// The C++ client, in WebAssembly. sdk/wasm/interface.h describes its functions.
import { XzReadableStream } from 'xz-decompress';

import { binary } from './binary.js';
import { bytesOfBase64, importsFor } from './host.js';
import { readValue } from './value-reader.js';

type Command = 'open' | 'receive' | 'lose' | 'close' | 'hold' | 'push' | 'send' | 'watch';
type Question = 'transmit' | 'poll' | 'shape' | 'ropes' | 'stats';
type Clock = 'tick' | 'frame';
/** Text or an array stands for a pointer and a length. */
export type Argument = number | boolean | string | Uint8Array | Float64Array;

type Exports = Record<
  `web_${Command | Question | Clock | 'create'}` | 'malloc' | 'free' | '_initialize',
  (...numbers: number[]) => number
> & { memory: WebAssembly.Memory };

const encoder = new TextEncoder();
let compiled: Promise<WebAssembly.Module> | undefined;

/** The module is part of the script, so that no bundler or web server need know of it. */
async function compile(): Promise<WebAssembly.Module> {
  const bytes = new XzReadableStream(new Blob([bytesOfBase64(binary)]).stream());
  return WebAssembly.compile(await new Response(bytes).arrayBuffer());
}

/** Each has an instance of its own, so a failure spares the others, and no one need free it. */
export class Core {
  readonly #exports: Exports;
  readonly #client: number;
  #bytes: DataView<ArrayBuffer>;
  #numbers = new Float64Array();

  static async create(...options: Argument[]): Promise<Core> {
    const imports = importsFor(() => exports.memory.buffer);
    const instance = await WebAssembly.instantiate(await (compiled ??= compile()), imports);
    const exports: Exports = instance.exports as never;
    return new Core(exports, options);
  }

  private constructor(exports: Exports, options: Argument[]) {
    this.#exports = exports;
    this.#bytes = new DataView(exports.memory.buffer);
    exports._initialize();
    this.#client = this.#call(exports.web_create, options);
  }

  /** Gives whether it was taken, if it can be refused. */
  tell(name: Command, ...values: Argument[]): boolean {
    return this.#call(this.#exports[`web_${name}`], [this.#client, ...values]) !== 0;
  }

  ask<Answer>(name: Question, ...numbers: number[]): Answer | undefined {
    const at = this.#exports[`web_${name}`](this.#client, ...numbers);
    return at === 0 ? undefined : (readValue(this.#memory, at) as Answer);
  }

  /** Gives the index in `numbers` of a table of bodies, which lasts until the next advance. */
  advance(name: Clock, now: number): number {
    return this.#exports[`web_${name}`](this.#client, now) / Float64Array.BYTES_PER_ELEMENT;
  }

  /** All of the module's memory, until the next call. */
  get numbers(): Float64Array {
    if (this.#numbers.length === 0) this.#numbers = new Float64Array(this.#memory.buffer);
    return this.#numbers;
  }

  /** Memory that grows leaves its old buffer empty. */
  get #memory(): DataView<ArrayBuffer> {
    if (this.#bytes.buffer.byteLength === 0)
      this.#bytes = new DataView(this.#exports.memory.buffer);
    return this.#bytes;
  }

  #call(exported: (...numbers: number[]) => number, values: Argument[]): number {
    const [numbers, blocks]: number[][] = [[], []];
    for (const value of values) {
      if (typeof value === 'number' || typeof value === 'boolean') {
        numbers.push(Number(value));
        continue;
      }
      const array = typeof value === 'string' ? encoder.encode(value) : value;
      const at = this.#exports.malloc(array.byteLength + 1);
      if (at === 0) throw new WebAssembly.RuntimeError('out of memory');
      const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
      new Uint8Array(this.#memory.buffer).set(bytes, at);
      blocks.push(at);
      numbers.push(at, array.length);
    }
    const result = exported(...numbers);
    for (const at of blocks) this.#exports.free(at);
    return result;
  }
}
