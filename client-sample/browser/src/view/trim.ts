// What a controller implies but no shape holds: a car's wheels, a character's visor, a ship's sight.
import type { Body, CarController, Client } from '@fulcrum/client';
import * as THREE from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

import { controllerOf, crouchDrop, isShown } from '../body-state.js';
import { Instances } from './instances.js';
import type { Models } from './models/models.js';
import type { Stage } from './stage.js';
import { wheelPoses } from './wheels.js';

const [white, dark, sightInk] = ['#ffffff', '#1b2230', '#7dffb0'].map((c) => new THREE.Color(c));
/** m ahead of the player's ship. */
const sightDistance = 60;

export class Trim {
  readonly #wheels: Instances;
  readonly #visors: Instances;
  readonly #sight: Instances;
  readonly #controlled = new Set<Body>();

  constructor(
    private readonly stage: Stage,
    private readonly client: Client,
    private readonly models: Models,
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

  update(seconds: number): void {
    const all = [this.#wheels, this.#visors, this.#sight];
    for (const instances of all) instances.begin();
    for (const body of this.#controlled) {
      const [controller, { shape }] = [controllerOf(body), body];
      if (!isShown(body) || body === this.stage.inside) continue;
      if (controller?.type === 'car' && !this.models.drawsWheels(body))
        this.#drawWheels(body, controller, seconds);
      if (
        controller?.type === 'character' &&
        shape.type === 'capsule' &&
        !this.models.draws(body)
      ) {
        const height = shape.halfHeight * 0.9 - 0.8 * crouchDrop(body);
        this.#visors.add(this.#on(body, [0, height, 0], shape.radius), dark);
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

  #drawWheels(body: Body, car: CarController, seconds: number): void {
    for (const { hub, turn } of wheelPoses(body, car, seconds)) {
      const place = this.#on(body, hub.toArray(), car.wheelRadius);
      this.#wheels.add(place.multiply(new THREE.Matrix4().makeRotationFromEuler(turn)), white);
    }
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
