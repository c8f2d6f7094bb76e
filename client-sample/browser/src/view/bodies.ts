// Draws the bodies: each as its model, or until that has come, with one instanced mesh for each shape.
import type { Body, Client, Shape } from '@fulcrum/client';
import * as THREE from 'three';

import { crouchDrop, isShown, trait } from '../body-state.js';
import { isDrawnAsZone } from './effects/zones.js';
import { boundsOf } from './extent.js';
import { type Finish, finishNamed, materialOf } from './finishes.js';
import { geometryOf } from './geometry.js';
import { Ground } from './ground.js';
import { Instances } from './instances.js';
import type { Models } from './models/models.js';
import { castRay } from './rays.js';
import type { Stage } from './stage.js';

interface Batch {
  instances: Instances;
  bodies: Set<Body>;
}

/** Squashes its shape towards its feet. */
function crouched(body: Body): THREE.Matrix4 {
  const { min, max } = boundsOf(body.shape);
  const share = 1 - crouchDrop(body) / (max.y - min.y);
  return new THREE.Matrix4().makeScale(1, share, 1).setPosition(0, min.y * (1 - share), 0);
}

export class BodyMeshes {
  readonly #batches = new Map<Shape, Map<Finish, Batch>>();
  readonly #grounds = new Map<Body, Ground>();

  constructor(
    readonly stage: Stage,
    private readonly client: Client,
    private readonly models: Models,
  ) {
    client.on('spawn', (body) => this.#refresh(body));
    client.on('changed', (body) => this.#refresh(body));
    client.on('remove', (body) => this.#remove(body));
    client.on('event', (event) => {
      if (event.type !== 'propertyChanged' || !/^(visible|pattern)$/.test(event.key)) return;
      const body = event.body && client.bodies.get(event.body.id);
      if (body) this.#refresh(body);
    });
    models.onDrawn = (body) => this.#remove(body);
  }

  update(colourOf: (body: Body) => THREE.Color): void {
    const matrix = new THREE.Matrix4();
    for (const finishes of this.#batches.values()) {
      for (const { instances, bodies } of finishes.values()) {
        instances.begin();
        for (const body of bodies) {
          if (body === this.stage.inside) continue;
          this.stage.frameOf(body, matrix);
          if (body.crouching) matrix.multiply(crouched(body));
          instances.add(matrix, colourOf(body));
        }
        instances.end();
      }
    }
    for (const ground of this.#grounds.values()) ground.update(this.stage);
  }

  /** The solid body under a point of the window, planes apart. */
  pick(x: number, y: number): Body | undefined {
    const caster = new THREE.Raycaster();
    const point = new THREE.Vector2((2 * x) / innerWidth - 1, 1 - (2 * y) / innerHeight);
    caster.setFromCamera(point, this.stage.camera);
    caster.ray.origin.add(this.stage.origin);
    let [picked, nearest]: [Body | undefined, number] = [undefined, Infinity];
    for (const body of this.client.bodies.values()) {
      if (body.sensor || body.shape.type === 'plane' || body === this.stage.inside) continue;
      const distance =
        trait(body, 'visible') === false ? Infinity : castRay(body, caster.ray, nearest);
      if (distance < nearest) [picked, nearest] = [body, distance];
    }
    return picked;
  }

  #refresh(body: Body): void {
    const finish = this.#finishOf(body);
    if (finish && this.#batches.get(body.shape)?.get(finish)?.bodies.has(body)) return;
    this.#remove(body);
    if (finish) this.#add(body, finish);
  }

  /** Undefined if its shape is not to be drawn. */
  #finishOf(body: Body): Finish | undefined {
    if (!isShown(body) || this.models.draws(body) || isDrawnAsZone(body)) return undefined;
    const finish = finishNamed(trait(body, 'pattern'));
    return body.sensor && finish === 'plain' ? 'ghost' : finish;
  }

  #add(body: Body, finish: Finish): void {
    const { shape, sensor } = body;
    if (shape.type === 'plane') {
      if (sensor) return;
      const ground = new Ground(body, shape, finish);
      this.#grounds.set(body, ground);
      this.stage.scene.add(ground.mesh);
      return;
    }
    const finishes = this.#batches.get(shape) ?? new Map<Finish, Batch>();
    const batch = finishes.get(finish) ?? {
      instances: new Instances(this.stage.scene, geometryOf(shape), materialOf(finish), {
        castShadow: finish !== 'ghost' && finish !== 'glow',
        receiveShadow: finish !== 'ghost',
      }),
      bodies: new Set(),
    };
    batch.bodies.add(body);
    this.#batches.set(shape, finishes.set(finish, batch));
  }

  #remove(body: Body): void {
    this.#grounds.get(body)?.dispose();
    this.#grounds.delete(body);
    const finishes = this.#batches.get(body.shape);
    for (const [finish, { instances, bodies }] of finishes ?? []) {
      if (!bodies.delete(body) || bodies.size > 0) continue;
      instances.dispose();
      finishes?.delete(finish);
    }
    if (finishes?.size === 0) this.#batches.delete(body.shape);
  }
}
