import { ByteBuffer } from 'flatbuffers';

import * as fb from '../generated/fb.js';
import type { Shape } from '../types.js';
import { list, quat, required, vec3 } from '../wire.js';

const largestShapeBytes = 256 << 20;

/** Puts shapes together from their parts, and keeps them by hash. */
export class ShapeStore {
  readonly #shapes = new Map<bigint, Shape>();
  readonly #partial = new Map<bigint, Uint8Array>();

  get(hash: bigint): Shape | undefined {
    return this.#shapes.get(hash);
  }

  forget(hash: bigint): void {
    this.#shapes.delete(hash);
  }

  /** Returns whether this part finished its shape. */
  add(part: fb.ShapePart): boolean {
    const [hash, bytes] = [part.hash(), required(part.bytesArray())];
    if (this.#shapes.has(hash)) return false;
    if (part.size() > largestShapeBytes) throw new Error('a shape is too large');
    const whole = this.#partial.get(hash) ?? new Uint8Array(part.size());
    whole.set(bytes, part.offset());
    if (part.offset() + bytes.length < whole.length) {
      this.#partial.set(hash, whole);
      return false;
    }
    this.#partial.delete(hash);
    this.#shapes.set(hash, readShape(fb.Shape.getRootAsShape(new ByteBuffer(whole))));
    return true;
  }
}

/** A vector of Vec3 is laid out as plain floats, and a large mesh should not be copied. */
function vertices(table: fb.Hull | fb.Mesh): Float32Array {
  const bytes = required(table.bb).bytes();
  const start = bytes.byteOffset + required(table.vertices(0)).bb_pos;
  return new Float32Array(bytes.buffer, start, 3 * table.verticesLength());
}

/** A kind of shape that a later server has added reads as an empty compound. */
function readShape(shape: fb.Shape, nested = false): Shape {
  const geometry = <T>(table: T): T => required(shape.geometry(table) as T | null);
  switch (shape.geometryType()) {
    case fb.Geometry.Sphere:
      return { type: 'sphere', radius: geometry(new fb.Sphere()).radius() };
    case fb.Geometry.Box:
      return { type: 'box', halfExtents: vec3(geometry(new fb.Box()).halfExtents()) };
    case fb.Geometry.Capsule: {
      const capsule = geometry(new fb.Capsule());
      return { type: 'capsule', radius: capsule.radius(), halfHeight: capsule.halfHeight() };
    }
    case fb.Geometry.Cylinder: {
      const cylinder = geometry(new fb.Cylinder());
      return { type: 'cylinder', radius: cylinder.radius(), halfHeight: cylinder.halfHeight() };
    }
    case fb.Geometry.Plane: {
      const plane = geometry(new fb.Plane());
      return { type: 'plane', normal: vec3(plane.normal()), distance: plane.distance() };
    }
    case fb.Geometry.Hull: {
      const hull = geometry(new fb.Hull());
      const corners = required(hull.cornersArray());
      let end = 0;
      const faces = Array.from(required(hull.faceSizesArray()), (size) =>
        corners.subarray(end, (end += size)),
      );
      return { type: 'hull', vertices: vertices(hull), faces };
    }
    case fb.Geometry.Mesh: {
      const mesh = geometry(new fb.Mesh());
      return { type: 'mesh', vertices: vertices(mesh), corners: required(mesh.cornersArray()) };
    }
    case fb.Geometry.HeightField: {
      const field = geometry(new fb.HeightField());
      const [columns, rows, heights] = [
        field.columns(),
        field.rows(),
        required(field.heightsArray()),
      ];
      if (columns < 2 || rows < 2 || heights.length !== columns * rows) {
        throw new Error('a height field has the wrong size');
      }
      const [spacingX, spacingZ] = [field.spacingX(), field.spacingZ()];
      return { type: 'heightField', columns, rows, spacingX, spacingZ, heights };
    }
    case fb.Geometry.Compound: {
      if (nested) throw new Error('a compound is inside another');
      const compound = geometry(new fb.Compound());
      const children = list(compound, compound.childrenLength(), (i) => compound.children(i));
      return {
        type: 'compound',
        children: children.map((child) => ({
          shape: readShape(required(child.shape()), true),
          position: vec3(child.position()),
          rotation: quat(child.rotation()),
        })),
      };
    }
    default:
      return { type: 'compound', children: [] };
  }
}
