// A glTF file, once it has been fetched.
import * as THREE from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { type GLTF, GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

import type { Stage } from '../stage.js';

export type Mesh = THREE.Mesh<THREE.BufferGeometry, THREE.MeshStandardMaterial>;

const loader = new GLTFLoader()
  .setMeshoptDecoder(MeshoptDecoder)
  .setDRACOLoader(new DRACOLoader().setDecoderPath('draco/').setWorkerLimit(1));

export function meshesIn(root: THREE.Object3D): Mesh[] {
  const meshes: Mesh[] = [];
  root.traverse((object) => object instanceof THREE.Mesh && meshes.push(object as Mesh));
  return meshes;
}

/** Whether the body's colour multiplies it. What has no material of its own is coloured too. */
export function takesColour(material: THREE.Material): boolean {
  return /^team/i.test(material.name);
}

export class ModelFile {
  readonly scene: THREE.Object3D;
  readonly clips: THREE.AnimationClip[];
  /** What the player who looks out of the body sees of it, in the camera's frame. */
  readonly firstPerson?: THREE.Object3D;
  /** Whether no part of it moves against another, so that copies can be instances. */
  readonly rigid: boolean;

  readonly #roots: THREE.Object3D[];
  readonly #isNode: Set<THREE.Object3D>;

  static async load(url: string, stage: Stage): Promise<ModelFile> {
    const gltf = await loader.loadAsync(url);
    const nodes = (await gltf.parser.getDependencies('node')) as THREE.Object3D[];
    return new ModelFile(gltf, nodes, stage);
  }

  private constructor(
    gltf: GLTF,
    private readonly nodes: THREE.Object3D[],
    stage: Stage,
  ) {
    // A file need not list a scene.
    const roots = (): THREE.Object3D[] => nodes.filter(({ parent }) => !parent);
    this.scene = gltf.scenes.length > 0 ? gltf.scene : group(roots());
    this.clips = gltf.animations;
    this.firstPerson = gltf.scenes.find(({ name }) => name === 'first_person');
    this.#roots = [this.scene, ...gltf.scenes];
    this.#isNode = new Set(nodes);
    for (const root of this.#roots) prepare(root, gltf, stage);
    this.rigid =
      this.clips.length === 0 &&
      !this.firstPerson &&
      wheelsIn(this.scene).length === 0 &&
      meshesIn(this.scene).every(
        (mesh) =>
          mesh.type === 'Mesh' &&
          !(mesh instanceof THREE.InstancedMesh) &&
          !mesh.morphTargetInfluences &&
          mesh.matrixWorld.determinant() > 0,
      );
  }

  /** Copies of a node's own meshes, or of one instance of them, in the file's frame. */
  copyPart(index: number, instance?: number): THREE.Object3D[] {
    const own: Mesh[] = [];
    const gather = (object: THREE.Object3D): void => {
      if (object instanceof THREE.Mesh) own.push(object as Mesh);
      for (const child of object.children) if (!this.#isNode.has(child)) gather(child);
    };
    const node = this.nodes.at(index);
    if (node) gather(node);
    return own.map((mesh) => {
      const many = mesh instanceof THREE.InstancedMesh ? mesh : undefined;
      const copy =
        many && instance === undefined
          ? many.clone(false)
          : new THREE.Mesh(mesh.geometry, mesh.material);
      copy.matrix.identity();
      if (many && instance !== undefined) many.getMatrixAt(instance, copy.matrix);
      copy.matrix.premultiply(mesh.matrixWorld);
      return Object.assign(copy, {
        matrixAutoUpdate: false,
        castShadow: true,
        receiveShadow: true,
      });
    });
  }

  dispose(): void {
    for (const { geometry, material } of this.#roots.flatMap(meshesIn)) {
      geometry.dispose();
      material.dispose();
      for (const value of Object.values(material)) {
        if (value instanceof THREE.Texture && value !== material.envMap) value.dispose();
      }
    }
  }
}

export function group(children: THREE.Object3D[]): THREE.Object3D {
  const made = new THREE.Group();
  for (const child of children) made.add(child);
  return made;
}

export function wheelsIn(root: THREE.Object3D): THREE.Object3D[] {
  return /^wheel/i.test(root.name) ? [root] : root.children.flatMap(wheelsIn);
}

function prepare(root: THREE.Object3D, { parser }: GLTF, stage: Stage): void {
  // The sky lights the world: each light of a model's would slow every other material.
  root.traverse((object) => object instanceof THREE.Light && (object.visible = false));
  root.updateMatrixWorld(true);
  for (const mesh of meshesIn(root)) {
    const { material } = mesh;
    mesh.castShadow = mesh.receiveShadow = true;
    if (parser.associations.get(material)?.materials === undefined) {
      Object.assign(material, { name: 'team', metalness: 0, roughness: 0.7 });
    }
    if (material.metalness > 0) material.envMap = stage.reflections;
  }
}
