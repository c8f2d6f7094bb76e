// Runs a scene on Rapier's WebAssembly build with SIMD, on its default settings. It takes the flags
// of runner.hpp, and prints the step times alone:
//
//   node rapier.js FOLDER SCENE --ticks N
//
// FOLDER is where `npm install @dimforge/rapier3d-simd-compat` was run.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';

import { Quaternion, Vector3 } from 'three';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { ticks: { type: 'string' }, threads: { type: 'string' }, json: { type: 'boolean' } },
});
const [folder, file] = positionals;
const RAPIER = createRequire(resolve(folder, 'index.js'))('@dimforge/rapier3d-simd-compat');
const { ColliderDesc, JointData, RigidBodyDesc } = RAPIER;
await RAPIER.init();

const vector = (list = [0, 0, 0]) => new Vector3(...list);
const rotation = (list = [0, 0, 0, 1]) => new Quaternion(...list).normalize();

function collidersOf(shape) {
  switch (shape.type) {
    case 'sphere':
      return [ColliderDesc.ball(shape.radius)];
    case 'box':
      return [ColliderDesc.cuboid(...shape.half_extents)];
    case 'capsule':
      return [ColliderDesc.capsule(shape.half_height, shape.radius)];
    case 'hull':
      return [ColliderDesc.convexHull(new Float32Array(shape.points.flat()))];
    case 'mesh':
      return [
        ColliderDesc.trimesh(
          new Float32Array(shape.vertices.flat()),
          new Uint32Array(shape.triangles.flat()),
        ),
      ];
    case 'compound':
      return shape.children.map((child) =>
        collidersOf(child.shape)[0]
          .setTranslation(...vector(child.position))
          .setRotation(rotation(child.rotation)),
      );
    default:
      throw new Error(`the shape "${shape.type}" is not supported`);
  }
}

function addBody(world, def) {
  const kind = { dynamic: 'dynamic', kinematic: 'kinematicVelocityBased', static: 'fixed' };
  const body = world.createRigidBody(
    RigidBodyDesc[kind[def.type ?? 'dynamic']]()
      .setTranslation(...vector(def.position))
      .setRotation(rotation(def.rotation))
      .setLinvel(...vector(def.velocity))
      .setAngvel(vector(def.angular_velocity))
      .setLinearDamping(def.linear_damping ?? 0)
      .setAngularDamping(def.angular_damping ?? 0)
      .setCanSleep(def.can_sleep ?? true)
      .setCcdEnabled(def.ccd ?? false),
  );
  const colliders = collidersOf(def.shape).map((part) =>
    world.createCollider(
      part.setFriction(def.friction ?? 0.5).setRestitution(def.restitution ?? 0),
      body,
    ),
  );
  if (body.isDynamic()) {
    const volume = colliders.reduce((sum, collider) => sum + collider.volume(), 0);
    for (const collider of colliders) collider.setDensity((def.mass ?? 1) / volume);
    if (def.force) body.addForce(vector(def.force), true);
    if (def.torque) body.addTorque(vector(def.torque), true);
  }
  return body;
}

function addJoint(world, def, a, b) {
  const [inA, inB] = [a, b].map((body) => {
    const { x, y, z, w } = body.rotation();
    const back = new Quaternion(x, y, z, w).invert();
    const axis = vector(def.axis ?? [1, 0, 0]).normalize();
    return {
      anchor: vector(def.anchor).sub(body.translation()).applyQuaternion(back),
      frame: back.clone().multiply(new Quaternion().setFromUnitVectors(vector([1, 0, 0]), axis)),
    };
  });
  const make = {
    ball: JointData.spherical,
    hinge: JointData.revolute,
    slider: JointData.prismatic,
  };
  if (!make[def.type]) throw new Error(`the joint "${def.type}" is not supported`);
  const data = make[def.type](inA.anchor, inB.anchor, vector([1, 0, 0]));
  const joint = world.createImpulseJoint(data, a, b, true);
  joint.setLocalFrame1(inA.anchor, inA.frame);
  joint.setLocalFrame2(inB.anchor, inB.frame);
  joint.setContactsEnabled(def.collide ?? false);
  if (def.limits) joint.setLimits(...def.limits);
}

const scene = JSON.parse(readFileSync(file, 'utf8'));
const world = new RAPIER.World(vector(scene.gravity ?? [0, -9.81, 0]));
world.timestep = 1 / (scene.tick_rate ?? 60);
const named = new Map(scene.bodies.map((def) => [def.name, addBody(world, def)]));
for (const def of scene.joints ?? []) addJoint(world, def, named.get(def.a), named.get(def.b));

const times = Array.from({ length: Number(values.ticks) }, () => {
  const start = performance.now();
  world.step();
  return performance.now() - start;
}).sort((a, b) => a - b);
const rank = (share) => times[Math.ceil(share * times.length) - 1];
const mean = times.reduce((sum, ms) => sum + ms) / times.length;
console.log(JSON.stringify({ step_ms: { mean, p50: rank(0.5), p99: rank(0.99), max: rank(1) } }));
