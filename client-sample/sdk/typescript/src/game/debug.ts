import type * as fb from '../generated/fb.js';
import type { DebugBody, DebugData } from '../types.js';
import { list, quat, vec3 } from '../wire.js';

const tiers = ['near', 'middle', 'far'] as const;
const theWorld = 0xffffffff;

export function readDebugData(data: fb.DebugData): DebugData {
  const bodies = new Map<number, DebugBody>();
  for (const body of list(data, data.bodiesLength(), (i) => data.bodies(i))) {
    bodies.set(body.id(), {
      mass: body.mass(),
      velocity: vec3(body.velocity()),
      angularVelocity: vec3(body.angularVelocity()),
      centreOfMass: vec3(body.centreOfMass()),
      moments: vec3(body.moments()),
      principalAxes: quat(body.principalAxes()),
      tier: tiers[Math.min(body.tier(), tiers.length - 1)],
    });
  }
  for (const spin of list(data, data.spinsLength(), (i) => data.spins(i))) {
    const body = bodies.get(spin.id());
    if (body) body.targetAngularVelocity = vec3(spin.target());
  }
  return {
    tick: data.tick(),
    stepMs: data.stepMs(),
    bodyCount: data.bodyCount(),
    awakeCount: data.awakeCount(),
    contactCount: data.contactCount(),
    bodies,
    contacts: list(data, data.contactsLength(), (i) => data.contacts(i)).map((contact) => ({
      point: vec3(contact.point()),
      normal: vec3(contact.normal()),
      force: contact.force(),
    })),
    joints: list(data, data.jointsLength(), (i) => data.joints(i)).map((joint) => ({
      anchorA: vec3(joint.anchorA()),
      anchorB: vec3(joint.anchorB()),
      axis: vec3(joint.axis()),
      a: joint.a() === theWorld ? undefined : joint.a(),
      b: joint.b(),
    })),
  };
}
