export { Client } from './client.js';
export type { ClientEvents, Status } from './events.js';
export { buttons } from './buttons.js';
export { triangulate, type Triangles } from './triangulate.js';
export { Disconnect, type CloseCode } from './disconnect.js';
export type * from './types.js';
