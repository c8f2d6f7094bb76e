// Decodes what sdk/wasm/value_writer.hpp encodes.

/** In the order of `ValueWriter::Tag`. */
const tags = [
  'undefined',
  'boolean',
  'number',
  'bigInteger',
  'text',
  'json',
  'bytes',
  'floats',
  'indices',
  'list',
  'object',
  'dictionary',
  'map',
] as const;
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
/** Up to this length, a loop is faster than a call to the decoder. */
const shortText = 24;

/** Nothing in the result refers to `memory`. */
export function readValue(memory: DataView, start: number): unknown {
  let at = start;
  const skip = (size: number): number => (at += size) - size;
  const count = (): number => memory.getUint32(skip(4), true);
  const copy = (size: number): ArrayBuffer => memory.buffer.slice(skip(size), at) as ArrayBuffer;

  function text(): string {
    const size = count();
    const first = skip(size);
    let ascii = '';
    for (let i = first; size <= shortText && i < at && memory.getUint8(i) < 128; i++) {
      ascii += String.fromCharCode(memory.getUint8(i));
    }
    return ascii.length === size
      ? ascii
      : decoder.decode(new Uint8Array(memory.buffer, first, size));
  }

  function fill(object: Record<string, unknown>): unknown {
    for (let left = count(); left > 0; left--) object[value() as string] = value();
    return object;
  }

  function value(): unknown {
    switch (tags[memory.getUint8(skip(1))]) {
      case 'undefined':
        return undefined;
      case 'boolean':
        return memory.getUint8(skip(1)) !== 0;
      case 'number':
        return memory.getFloat64(skip(8), true);
      case 'bigInteger':
        return memory.getBigUint64(skip(8), true);
      case 'text':
        return text();
      case 'json': {
        const json = text();
        return json ? JSON.parse(json) : undefined;
      }
      case 'bytes':
        return new Uint8Array(copy(count()));
      case 'floats':
        return new Float32Array(copy(4 * count()));
      case 'indices':
        return new Uint32Array(copy(4 * count()));
      case 'list':
        return Array.from({ length: count() }, value);
      case 'object':
        return fill({});
      case 'dictionary':
        return fill(Object.create(null) as Record<string, unknown>);
      case 'map':
        return new Map(Array.from({ length: count() }, () => [value(), value()]));
    }
  }
  return value();
}
