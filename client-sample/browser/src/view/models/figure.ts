import type { Body, Client } from '@fulcrum/client';
import * as THREE from 'three';
import { clone } from 'three/addons/utils/SkeletonUtils.js';

import { controllerOf, isShown } from '../../body-state.js';
import { paintOf } from '../palette.js';
import type { Stage } from '../stage.js';
import { wheelPoses } from '../wheels.js';
import { Animator } from './animator.js';
import { group, meshesIn, type ModelFile, takesColour, wheelsIn } from './file.js';

interface Wheel {
  /** About its hub, of radius 1. */
  holder: THREE.Object3D;
  /** Where the file has it, in the body's frame. */
  hub: THREE.Vector3;
}

/** One body's own copy of a model: a part of a level, or one that has clips or wheels. */
export class Figure {
  readonly animator?: Animator;

  /** In the body's frame. */
  readonly #frame = new THREE.Group();
  readonly #placed = new THREE.Group();
  readonly #firstPerson?: THREE.Object3D;
  readonly #wheels: Wheel[];
  /** Its own copy of each material that takes the body's colour, by the file's. */
  readonly #paints = new Map<THREE.MeshStandardMaterial, THREE.MeshStandardMaterial>();
  /** rad, of the sway of what it holds. */
  #stride = 0;
  /** m by which that has been kicked back. */
  #recoil = 0;

  constructor(
    private readonly stage: Stage,
    private readonly client: Client,
    private readonly body: Body,
    file: ModelFile,
    placement: THREE.Matrix4,
  ) {
    const parts = body.model?.parts?.flatMap(({ node, instance }) => file.copyPart(node, instance));
    const copy = parts ? group(parts) : clone(file.scene);
    this.#placed.matrixAutoUpdate = this.#frame.matrixAutoUpdate = false;
    this.#placed.add(copy).matrix.copy(placement);
    this.#frame.add(this.#placed).updateMatrixWorld(true);

    this.#wheels = parts ? [] : wheelsIn(copy).map((node) => this.#mount(node));
    if (!parts && file.clips.length > 0) this.animator = new Animator(copy, file.clips);
    if (!parts && file.firstPerson) this.#firstPerson = clone(file.firstPerson);
    for (const mesh of meshesIn(this.#frame)) {
      mesh.material = this.#paint(mesh.material);
      // Its bounds are those of its pose at rest.
      if (mesh instanceof THREE.SkinnedMesh) mesh.frustumCulled = false;
    }
    for (const mesh of this.#firstPerson ? meshesIn(this.#firstPerson) : []) {
      Object.assign(mesh, { material: this.#paint(mesh.material), castShadow: false });
    }
    stage.scene.add(this.#frame);
  }

  get hasWheels(): boolean {
    return this.#wheels.length > 0;
  }

  kick(): void {
    this.#recoil = 0.03;
  }

  update(seconds: number): void {
    const { body, stage } = this;
    for (const [original, own] of this.#paints)
      own.color.copy(paintOf(body)).multiply(original.color);
    this.#showFirstPerson(seconds);
    this.animator?.update(this.client, body, seconds);
    this.#frame.visible = isShown(body) && body !== stage.inside;
    if (!this.#frame.visible) return;
    stage.frameOf(body, this.#frame.matrix);
    this.#frame.matrixWorldNeedsUpdate = true;
    this.#turnWheels(seconds);
  }

  dispose(): void {
    this.#frame.removeFromParent();
    this.#firstPerson?.removeFromParent();
    for (const own of this.#paints.values()) own.dispose();
    for (const mesh of meshesIn(this.#frame)) {
      if (mesh instanceof THREE.SkinnedMesh) mesh.skeleton.dispose();
      if (mesh instanceof THREE.InstancedMesh) mesh.dispose();
    }
  }

  #paint(material: THREE.MeshStandardMaterial): THREE.MeshStandardMaterial {
    if (!takesColour(material)) return material;
    const own = this.#paints.get(material) ?? material.clone();
    this.#paints.set(material, own);
    return own;
  }

  #mount(node: THREE.Object3D): Wheel {
    const bounds = new THREE.Box3().setFromObject(node);
    const holder = new THREE.Group();
    bounds.getCenter(holder.position);
    holder.scale.setScalar((bounds.max.y - bounds.min.y) / 2 || 1);
    this.#frame.add(holder.attach(node));
    return { holder, hub: holder.position.clone() };
  }

  /** Each of the model's wheels stands for the nearest of the controller's. */
  #turnWheels(seconds: number): void {
    const car = controllerOf(this.body);
    if (!this.hasWheels || car?.type !== 'car') return;
    const poses = wheelPoses(this.body, car, seconds);
    for (const { holder, hub } of this.#wheels) {
      const nearest = poses.reduce((a, b) =>
        a.hub.distanceToSquared(hub) <= b.hub.distanceToSquared(hub) ? a : b,
      );
      holder.position.copy(nearest.hub);
      holder.rotation.copy(nearest.turn);
      holder.scale.setScalar(car.wheelRadius);
    }
  }

  #showFirstPerson(seconds: number): void {
    const held = this.#firstPerson;
    if (!held) return;
    if (this.body !== this.stage.inside) return void held.removeFromParent();
    if (!held.parent) this.stage.camera.add(held);
    const [x, , z] = this.body.velocity;
    this.#stride += 1.8 * Math.hypot(x, z) * seconds;
    const sway = this.#stride;
    held.position.set(0.005 * Math.sin(sway), 0.003 * Math.sin(2 * sway), this.#recoil);
    const dip = this.animator?.isInterjecting ? -0.4 : 0;
    held.rotation.x = THREE.MathUtils.damp(held.rotation.x, dip, 12, seconds);
    this.#recoil *= Math.exp(-18 * seconds);
  }
}
