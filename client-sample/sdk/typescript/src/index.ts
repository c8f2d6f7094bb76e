export { Client, type ClientEvents, type ClientOptions, type Status } from './client.js';
export { buttons } from './buttons.js';
export { triangulate, type Triangles } from './triangulate.js';
export { Disconnect, type CloseCode } from './disconnect.js';
export type * from './types.js';
