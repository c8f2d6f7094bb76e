import type { Body, Shape } from '@fulcrum/client';
import * as THREE from 'three';

import { type Finish, createMaterial } from './finishes.js';
import { colours, ownColour } from './palette.js';
import type { Stage } from './stage.js';

/** The pattern repeats after this many metres. */
const period = 8;
const tiles = 512;
const facing = new THREE.Vector3(0, 0, 1);
const plain = new THREE.Color(colours.ground);
let pattern: THREE.Texture | undefined;

/** An endless plane: a large tiled one that keeps up with the camera in whole tiles. */
export class Ground {
  readonly mesh: THREE.Mesh<
    THREE.PlaneGeometry,
    THREE.MeshLambertMaterial | THREE.MeshPhongMaterial
  >;

  constructor(
    readonly body: Body,
    private readonly plane: Shape & { type: 'plane' },
    finish: Finish,
  ) {
    this.mesh = new THREE.Mesh(
      new THREE.PlaneGeometry(period * tiles, period * tiles, 32, 32),
      finish === 'plain'
        ? new THREE.MeshLambertMaterial({ map: (pattern ??= drawPattern()) })
        : Object.assign(createMaterial(finish), { vertexColors: false }),
    );
    this.mesh.receiveShadow = true;
  }

  update(stage: Stage): void {
    const { position, quaternion, material } = this.mesh;
    material.color.copy(ownColour(this.body) ?? plain);
    const normal = new THREE.Vector3(...this.plane.normal);
    quaternion
      .setFromUnitVectors(facing, normal)
      .premultiply(new THREE.Quaternion(...this.body.rotation));
    stage.place(this.body.position, position);
    const offset = stage.focus.clone().sub(position).applyQuaternion(quaternion.clone().invert());
    // A finish does not repeat, so it would be seen to jump if the ground kept up closely.
    const step = material.map ? period : (period * tiles) / 4;
    offset.divideScalar(step).round().multiplyScalar(step).setZ(this.plane.distance);
    position.add(offset.applyQuaternion(quaternion));
  }

  dispose(): void {
    this.mesh.removeFromParent();
    this.mesh.geometry.dispose();
    this.mesh.material.dispose();
  }
}

/** A faint chequer with a line every metre, by which the eye judges speed and distance. */
function drawPattern(): THREE.Texture {
  const metre = 128;
  const size = period * metre;
  const canvas = Object.assign(document.createElement('canvas'), { width: size, height: size });
  const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
  pen.fillStyle = '#e6e6e6';
  pen.fillRect(0, 0, size, size);
  pen.fillStyle = '#dedede';
  pen.fillRect(0, 0, size / 2, size / 2);
  pen.fillRect(size / 2, size / 2, size / 2, size / 2);
  pen.fillStyle = '#f8f8f8';
  for (let at = 0; at <= size; at += metre) {
    pen.fillRect(at - 1, 0, 2, size);
    pen.fillRect(0, at - 1, size, 2);
  }
  const texture = new THREE.CanvasTexture(canvas);
  texture.wrapS = texture.wrapT = THREE.RepeatWrapping;
  texture.repeat.setScalar(tiles);
  texture.colorSpace = THREE.SRGBColorSpace;
  texture.anisotropy = 8;
  return texture;
}
