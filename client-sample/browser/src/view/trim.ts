// What a controller implies but no shape holds: a car's wheels, a character's visor, a ship's sight.
import type { Body, CarController, Client } from '@fulcrum/client';
import * as THREE from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

import { Instances } from './instances.js';
import type { Stage } from './stage.js';

const [white, dark, sightInk] = ['#ffffff', '#1b2230', '#7dffb0'].map((c) => new THREE.Color(c));
/** m ahead of the player's ship. */
const sightDistance = 60;
const maxSteering = 0.6;

/** The server does not send the wheels' angles, so they follow from how the car is seen to move. */
interface Odometer {
  position: THREE.Vector3;
  rotation: THREE.Quaternion;
  /** m, forwards */
  travelled: number;
  /** 1/m, to the left */
  curvature: number;
}

export class Trim {
  readonly #wheels: Instances;
  readonly #visors: Instances;
  readonly #sight: Instances;
  readonly #odometers = new WeakMap<Body, Odometer>();
  readonly #controlled = new Set<Body>();

  constructor(
    private readonly stage: Stage,
    private readonly client: Client,
  ) {
    const rubber = new THREE.MeshLambertMaterial({ vertexColors: true });
    const glass = new THREE.MeshPhongMaterial({ shininess: 90 });
    const light = new THREE.MeshBasicMaterial({ depthTest: false, transparent: true, fog: false });
    const visor = new THREE.CapsuleGeometry(0.3, 0.7).rotateZ(Math.PI / 2).translate(0, 0, -0.75);
    this.#wheels = new Instances(stage.scene, wheelGeometry(), rubber, { castShadow: true });
    this.#visors = new Instances(stage.scene, visor, glass, {});
    this.#sight = new Instances(stage.scene, new THREE.RingGeometry(0.8, 1, 24), light, {});
    for (const change of ['spawn', 'changed'] as const) {
      client.on(change, (body) => void (body.controller && this.#controlled.add(body)));
    }
    client.on('remove', (body) => void this.#controlled.delete(body));
  }

  update(): void {
    const all = [this.#wheels, this.#visors, this.#sight];
    for (const instances of all) instances.begin();
    for (const body of this.#controlled) {
      const { controller, shape } = body;
      if (controller?.type === 'car') this.#drawWheels(body, controller);
      if (controller?.type === 'character' && shape.type === 'capsule') {
        this.#visors.add(this.#on(body, [0, shape.halfHeight * 0.9, 0], shape.radius), dark);
      }
      if (controller?.type === 'ship' && body === this.client.ownBody) {
        this.#sight.add(this.#on(body, [0, 0, -sightDistance], 0.9), sightInk);
      }
    }
    for (const instances of all) instances.end();
  }

  /** Places something of the given size at a point of a body. */
  #on(body: Body, point: number[], size: number): THREE.Matrix4 {
    const rotation = new THREE.Quaternion(...body.rotation);
    const position = new THREE.Vector3().fromArray(point).applyQuaternion(rotation);
    position.add(this.stage.place(body.position, new THREE.Vector3()));
    return new THREE.Matrix4().compose(position, rotation, new THREE.Vector3().setScalar(size));
  }

  #drawWheels(body: Body, car: CarController): void {
    const { travelled, curvature } = this.#measure(body);
    const gravity = Math.hypot(...(this.client.room?.gravity ?? [0]));
    const sag = gravity / (2 * Math.PI * car.suspensionFrequency) ** 2;
    const droop = Math.max(car.suspensionTravel - sag, 0);
    for (const { position, steers } of car.wheels) {
      const [x, y, z] = position;
      const lock = steers
        ? THREE.MathUtils.clamp(-2 * z * curvature, -maxSteering, maxSteering)
        : 0;
      const turn = new THREE.Euler(-travelled / car.wheelRadius, lock, 0, 'YXZ');
      const hub = this.#on(body, [x, y - droop, z], car.wheelRadius);
      this.#wheels.add(hub.multiply(new THREE.Matrix4().makeRotationFromEuler(turn)), white);
    }
  }

  #measure(body: Body): Odometer {
    const position = new THREE.Vector3(...body.position);
    const rotation = new THREE.Quaternion(...body.rotation);
    const last = this.#odometers.get(body) ?? { position, rotation, travelled: 0, curvature: 0 };
    const back = rotation.clone().invert();
    const advance = -position.clone().sub(last.position).applyQuaternion(back).z;
    const since = back.multiply(last.rotation);
    const turned = -2 * since.y * Math.sign(since.w);
    // An average over the last half metre or so, in which the rounding of poses is lost.
    const weight = 1 - Math.exp(-2 * Math.abs(advance));
    const next = {
      position,
      rotation,
      travelled: last.travelled + advance,
      curvature: last.curvature + (weight > 0 ? weight * (turned / advance - last.curvature) : 0),
    };
    this.#odometers.set(body, next);
    return next;
  }
}

/** Of radius 1, about the x axis. The spokes show it turning. */
function wheelGeometry(): THREE.BufferGeometry {
  const shaded = (part: THREE.BufferGeometry, shade: number): THREE.BufferGeometry => {
    const shades = new Float32Array(3 * part.getAttribute('position').count).fill(shade);
    return part.setAttribute('color', new THREE.BufferAttribute(shades, 3));
  };
  return mergeGeometries([
    shaded(new THREE.CylinderGeometry(1, 1, 0.8, 20).rotateZ(Math.PI / 2), 0.015),
    shaded(new THREE.BoxGeometry(0.86, 1.3, 0.25), 0.7),
    shaded(new THREE.BoxGeometry(0.86, 0.25, 1.3), 0.7),
  ]);
}
