// Draws moving chevrons over each body whose surface slides, whatever else it is drawn with.
import type { Body, Client } from '@fulcrum/client';
import * as THREE from 'three';

import { trait } from '../../body-state.js';
import { withPattern } from '../finishes.js';
import { exactGeometry } from '../geometry.js';
import type { Stage } from '../stage.js';

/** m from one chevron to the next. */
const pitch = 1.2;

const chevrons = `
vec3 normal = normalize(bodyNormal), along = heading - normal * dot(heading, normal);
vec3 across = cross(normal, along);
float zigzag = abs(fract(0.4 * dot(bodyPoint, across) + 0.5) - 0.5);
float stripe = lines(dot(bodyPoint, heading) / ${pitch} + 1.2 * zigzag - phase, 0.3);
diffuseColor = mix(vec4(0.0, 0.0, 0.0, 0.35), vec4(1.0, 0.72, 0.1, 0.9), stripe);
diffuseColor.a *= smoothstep(0.3, 0.5, length(along));`;

interface Belt {
  mesh: THREE.Mesh<THREE.BufferGeometry, THREE.Material>;
  /** Which way it runs, in the body's frame; and by what share of `pitch` it has moved. */
  uniforms: { heading: { value: THREE.Vector3 }; phase: { value: number } };
}

export class Belts {
  readonly #belts = new Map<Body, Belt>();

  constructor(
    private readonly stage: Stage,
    client: Client,
  ) {
    for (const change of ['spawn', 'changed'] as const) {
      client.on(change, (body) => {
        if (body.surfaceVelocity && !this.#belts.has(body)) this.#add(body);
      });
    }
    client.on('remove', (body) => this.#remove(body));
  }

  /** One that has been stopped keeps its chevrons. */
  update(seconds: number): void {
    for (const [body, { mesh, uniforms }] of this.#belts) {
      mesh.visible = trait(body, 'visible') !== false;
      this.stage.frameOf(body, mesh.matrix);
      mesh.matrixWorldNeedsUpdate = true;
      if (!body.surfaceVelocity) continue;
      const velocity = uniforms.heading.value.fromArray(body.surfaceVelocity);
      uniforms.phase.value = (uniforms.phase.value + (velocity.length() * seconds) / pitch) % 1;
      velocity.normalize();
    }
  }

  #add(body: Body): void {
    const uniforms = { heading: { value: new THREE.Vector3() }, phase: { value: 0 } };
    const material = new THREE.MeshLambertMaterial({
      transparent: true,
      depthWrite: false,
      polygonOffset: true,
      polygonOffsetFactor: -1,
      polygonOffsetUnits: -4,
    });
    withPattern(material, chevrons, uniforms, 'uniform vec3 heading; uniform float phase;');
    const mesh = new THREE.Mesh(exactGeometry(body.shape), material);
    this.stage.scene.add(Object.assign(mesh, { matrixAutoUpdate: false, receiveShadow: true }));
    this.#belts.set(body, { mesh, uniforms });
  }

  #remove(body: Body): void {
    const { mesh } = this.#belts.get(body) ?? {};
    mesh?.removeFromParent().geometry.dispose();
    mesh?.material.dispose();
    this.#belts.delete(body);
  }
}
