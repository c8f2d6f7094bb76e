import * as THREE from 'three';

/** Copies of one geometry in one draw call. Fill it afresh each frame, between `begin` and `end`. */
export class Instances {
  mesh: THREE.InstancedMesh;

  constructor(
    private readonly parent: THREE.Object3D,
    geometry: THREE.BufferGeometry,
    material: THREE.Material,
    private readonly traits: Partial<
      Pick<THREE.Mesh, 'castShadow' | 'receiveShadow' | 'renderOrder'>
    >,
  ) {
    this.mesh = this.#create(geometry, material, 1);
  }

  begin(): void {
    this.mesh.count = 0;
  }

  add(matrix: THREE.Matrix4, colour: THREE.Color): void {
    if (this.mesh.count === this.mesh.instanceMatrix.count) this.#grow();
    this.mesh.setMatrixAt(this.mesh.count, matrix);
    this.mesh.setColorAt(this.mesh.count++, colour);
  }

  end(): void {
    this.mesh.visible = this.mesh.count > 0;
    this.mesh.instanceMatrix.needsUpdate = true;
    if (this.mesh.instanceColor) this.mesh.instanceColor.needsUpdate = true;
  }

  dispose(): void {
    this.mesh.removeFromParent().dispose();
    this.mesh.geometry.dispose();
  }

  #create(
    geometry: THREE.BufferGeometry,
    material: THREE.Material | THREE.Material[],
    capacity: number,
  ): THREE.InstancedMesh {
    const mesh = Object.assign(new THREE.InstancedMesh(geometry, material, capacity), this.traits);
    mesh.instanceMatrix.setUsage(THREE.DynamicDrawUsage);
    mesh.instanceColor = new THREE.InstancedBufferAttribute(new Float32Array(3 * capacity), 3);
    mesh.frustumCulled = false;
    mesh.count = 0;
    this.parent.add(mesh);
    return mesh;
  }

  #grow(): void {
    const old = this.mesh;
    this.mesh = this.#create(old.geometry, old.material, 4 * old.count);
    this.mesh.instanceMatrix.array.set(old.instanceMatrix.array);
    this.mesh.instanceColor?.array.set(old.instanceColor?.array ?? []);
    this.mesh.count = old.count;
    old.removeFromParent().dispose();
  }
}
