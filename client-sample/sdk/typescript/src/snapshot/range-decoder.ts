const probabilityBits = 12;
const minRange = 1 << 24;
/** The zeros that the encoder leaves out. */
const padding = 3;

export function malformed(): Error {
  return new Error('a packed snapshot is malformed');
}

export class RangeDecoder {
  readonly #bytes: Uint8Array;
  #read = 0;
  #code = 0;
  #range = 0xffffffff;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
    for (let i = 0; i < 4; i++) this.#shift();
  }

  get atEnd(): boolean {
    return this.#read === this.#bytes.length + padding;
  }

  /** Always follow it with `bits`, if only with zero of them. */
  symbol(frequencies: number[]): number {
    const point = this.#locate(probabilityBits);
    let symbol = 0;
    let start = 0;
    while (start + frequencies[symbol] <= point) start += frequencies[symbol++];
    this.#narrow(start, frequencies[symbol]);
    return symbol;
  }

  /** At most 16. */
  bits(count: number): number {
    const value = this.#locate(count);
    this.#narrow(value, 1);
    for (; this.#range < minRange; this.#range *= 256) this.#shift();
    return value;
  }

  #locate(totalBits: number): number {
    this.#range >>>= totalBits;
    const point = Math.floor(this.#code / this.#range);
    if (point >= 1 << totalBits) throw malformed();
    return point;
  }

  #narrow(start: number, width: number): void {
    this.#code -= this.#range * start;
    this.#range *= width;
  }

  #shift(): void {
    if (this.atEnd) throw malformed();
    this.#code = this.#code * 256 + (this.#read < this.#bytes.length ? this.#bytes[this.#read] : 0);
    this.#read++;
  }
}
