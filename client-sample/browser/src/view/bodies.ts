// Draws the bodies, with one instanced mesh for each shape.
import type { Body, Client, Shape } from '@fulcrum/client';
import * as THREE from 'three';

import { geometryOf } from './geometry.js';
import { Ground } from './ground.js';
import { Instances } from './instances.js';
import type { Stage } from './stage.js';

interface Batch {
  instances: Instances;
  bodies: Set<Body>;
}

const solid = new THREE.MeshPhongMaterial({
  vertexColors: true,
  shininess: 40,
  specular: 0x303030,
});
const ghost = new THREE.MeshLambertMaterial({
  transparent: true,
  opacity: 0.25,
  depthWrite: false,
});
const unitScale = new THREE.Vector3(1, 1, 1);

export class BodyMeshes {
  readonly #solids = new Map<Shape, Batch>();
  readonly #sensors = new Map<Shape, Batch>();
  readonly #grounds = new Map<Body, Ground>();

  constructor(
    readonly stage: Stage,
    client: Client,
  ) {
    client.on('spawn', (body) => this.#add(body));
    client.on('remove', (body) => this.#remove(body));
    client.on('changed', (body) => {
      // It keeps its shape, but may have become a sensor or ceased to be one.
      const batch = (body.sensor ? this.#sensors : this.#solids).get(body.shape);
      if (batch?.bodies.has(body)) return;
      this.#remove(body);
      this.#add(body);
    });
  }

  update(colourOf: (body: Body) => THREE.Color): void {
    const matrix = new THREE.Matrix4();
    const [position, rotation] = [new THREE.Vector3(), new THREE.Quaternion()];
    for (const { instances, bodies } of [...this.#solids.values(), ...this.#sensors.values()]) {
      instances.begin();
      for (const body of bodies) {
        this.stage.place(body.position, position);
        matrix.compose(position, rotation.fromArray(body.rotation), unitScale);
        instances.add(matrix, colourOf(body));
      }
      instances.end();
    }
    for (const ground of this.#grounds.values()) ground.update(this.stage);
  }

  /** The solid body under a point of the window, planes apart. */
  pick(x: number, y: number): Body | undefined {
    const ray = new THREE.Raycaster();
    const point = new THREE.Vector2((2 * x) / innerWidth - 1, 1 - (2 * y) / innerHeight);
    ray.setFromCamera(point, this.stage.camera);
    let picked: Body | undefined;
    for (const { instances, bodies } of this.#solids.values()) {
      instances.mesh.computeBoundingSphere();
      const hit = ray.intersectObject(instances.mesh).at(0);
      if (hit?.instanceId === undefined) continue;
      ray.far = hit.distance;
      picked = [...bodies][hit.instanceId];
    }
    return picked;
  }

  #add(body: Body): void {
    const { shape, sensor } = body;
    if (body.extras.visible === false) return;
    if (shape.type === 'plane') {
      if (sensor) return;
      const ground = new Ground(body, shape);
      this.#grounds.set(body, ground);
      this.stage.scene.add(ground.mesh);
      return;
    }
    const batches = sensor ? this.#sensors : this.#solids;
    const batch = batches.get(shape) ?? {
      instances: new Instances(this.stage.scene, geometryOf(shape), sensor ? ghost : solid, {
        castShadow: !sensor,
        receiveShadow: !sensor,
      }),
      bodies: new Set(),
    };
    batch.bodies.add(body);
    batches.set(shape, batch);
  }

  #remove(body: Body): void {
    this.#grounds.get(body)?.dispose();
    this.#grounds.delete(body);
    for (const batches of [this.#solids, this.#sensors]) {
      const batch = batches.get(body.shape);
      if (batch?.bodies.delete(body) && batch.bodies.size === 0) {
        batch.instances.dispose();
        batches.delete(body.shape);
      }
    }
  }
}
