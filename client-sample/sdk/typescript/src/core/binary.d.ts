/** The WebAssembly module, gzipped, in base64. `generate.js` writes it. */
export declare const binary: string;
