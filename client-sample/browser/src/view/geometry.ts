import { type Shape, triangulate, type Vec3 } from '@fulcrum/client';
import * as THREE from 'three';
import { RoundedBoxGeometry } from 'three/addons/geometries/RoundedBoxGeometry.js';

/** Its vertex colours are shades of grey, which the body's colour multiplies. */
export function geometryOf(shape: Shape): THREE.BufferGeometry {
  if (shape.type === 'sphere') return quartered(exactGeometry(shape).toNonIndexed());
  const geometry = shape.type === 'box' ? bevelled(shape.halfExtents) : exactGeometry(shape);
  const white = new Float32Array(3 * geometry.getAttribute('position').count).fill(1);
  return geometry.setAttribute('color', new THREE.BufferAttribute(white, 3));
}

export function exactGeometry(shape: Shape): THREE.BufferGeometry {
  const { positions, normals, indices } = triangulate(shape);
  return new THREE.BufferGeometry()
    .setAttribute('position', new THREE.BufferAttribute(positions, 3))
    .setAttribute('normal', new THREE.BufferAttribute(normals, 3))
    .setIndex(new THREE.BufferAttribute(indices, 1));
}

/** Edges that catch the light tell the boxes of a stack apart. */
function bevelled([x, y, z]: Vec3): THREE.BufferGeometry {
  return new RoundedBoxGeometry(2 * x, 2 * y, 2 * z, 1, Math.min(0.12 * Math.min(x, y, z), 0.06));
}

/** A plain ball would show no spin, so it is chequered. */
function quartered(ball: THREE.BufferGeometry): THREE.BufferGeometry {
  const corners = ball.getAttribute('position');
  const shades = new Float32Array(3 * corners.count);
  const [triangle, middle] = [new THREE.Triangle(), new THREE.Vector3()];
  for (let i = 0; i < corners.count; i += 3) {
    triangle.setFromAttributeAndIndices(corners, i, i + 1, i + 2).getMidpoint(middle);
    shades.fill(middle.x * middle.y * middle.z > 0 ? 1 : 0.68, 3 * i, 3 * i + 9);
  }
  return ball.setAttribute('color', new THREE.BufferAttribute(shades, 3));
}
