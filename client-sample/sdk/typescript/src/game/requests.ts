// The reliable messages that a client sends.
import * as fb from '../generated/fb.js';
import type { Watch } from '../types.js';
import { gameMessage, writeBodyRef } from '../wire.js';

export function watchMessage(watch: Watch): Uint8Array {
  return gameMessage(fb.Content.Watch, (builder) => {
    fb.Watch.startWatch(builder);
    if (watch.focus) fb.Watch.addFocus(builder, fb.DVec3.createDVec3(builder, ...watch.focus));
    fb.Watch.addDebugStats(builder, watch.stats ?? false);
    fb.Watch.addDebugBodies(builder, watch.bodies ?? false);
    fb.Watch.addDebugContacts(builder, watch.contacts ?? false);
    fb.Watch.addDebugJoints(builder, watch.joints ?? false);
    if (watch.inspect) fb.Watch.addInspect(builder, writeBodyRef(builder, watch.inspect));
    return fb.Watch.endWatch(builder);
  });
}

export function customMessage(name: string, data: string): Uint8Array {
  return gameMessage(fb.Content.Custom, (builder) =>
    fb.Custom.createCustom(builder, builder.createString(name), builder.createString(data)),
  );
}

export function leaveMessage(): Uint8Array {
  return gameMessage(fb.Content.Leave, (builder) => fb.Leave.createLeave(builder));
}
