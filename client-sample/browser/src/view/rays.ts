// Rays against bodies as they are drawn. Points are in the world, not in the scene.
import type { Body, Shape } from '@fulcrum/client';
import * as THREE from 'three';
import { MeshBVH } from 'three-mesh-bvh';

import { reachOf } from './extent.js';
import { exactGeometry } from './geometry.js';

const trees = new WeakMap<Shape, MeshBVH>();
const local = new THREE.Ray();
const inverse = new THREE.Quaternion();
const offset = new THREE.Vector3();

export function treeOf(shape: Shape): MeshBVH {
  const tree = trees.get(shape) ?? new MeshBVH(exactGeometry(shape));
  trees.set(shape, tree);
  return tree;
}

/** Whether any of the body can be within `distance` of a point. */
export function mayReach(body: Body, point: THREE.Vector3, distance: number): boolean {
  if (body.shape.type === 'plane') return true;
  return offset.fromArray(body.position).distanceTo(point) <= distance + reachOf(body.shape);
}

/** The distance along the ray to the body's surface, from either side; or Infinity beyond `far`. */
export function castRay(body: Body, ray: THREE.Ray, far: number): number {
  const { shape } = body;
  inverse.fromArray(body.rotation).conjugate();
  local.origin.copy(ray.origin).sub(offset.fromArray(body.position)).applyQuaternion(inverse);
  local.direction.copy(ray.direction).applyQuaternion(inverse);
  const distance =
    shape.type === 'plane'
      ? local.distanceToPlane(new THREE.Plane(offset.fromArray(shape.normal), -shape.distance))
      : treeOf(shape).raycastFirst(local, THREE.DoubleSide, 0, far)?.distance;
  return typeof distance === 'number' && distance <= far ? distance : Infinity;
}
