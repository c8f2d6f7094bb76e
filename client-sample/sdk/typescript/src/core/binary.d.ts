/** The WebAssembly module, compressed by xz, in base64. `generate.js` writes it. */
export declare const binary: string;
