import { add, cross, normalize, rotate } from './math.js';
import type { HeightField, Quat, Shape, Vec3 } from './types.js';

/** In the body frame, counter-clockwise from outside. */
export interface Triangles {
  positions: Float32Array;
  normals: Float32Array;
  indices: Uint32Array;
}

/** A plane has no edge, but its triangles end this far out, in metres. */
const planeReach = 1000;
const sides = 32;

/** A shape as triangles for any renderer. */
export function triangulate(shape: Shape): Triangles {
  const surface = new Surface();
  surface.shape(shape);
  return {
    positions: new Float32Array(surface.positions),
    normals: new Float32Array(surface.normals),
    indices: new Uint32Array(surface.indices),
  };
}

/** A point of an outline that is swept about Y: radius, height, and its normal's angle of rise. */
type Ring = [radius: number, y: number, latitude: number];

class Surface {
  readonly positions: number[] = [];
  readonly normals: number[] = [];
  readonly indices: number[] = [];
  #offset: Vec3 = [0, 0, 0];
  #rotation: Quat = [0, 0, 0, 1];

  shape(shape: Shape): void {
    switch (shape.type) {
      case 'sphere':
        return this.#capsule(shape.radius, 0);
      case 'capsule':
        return this.#capsule(shape.radius, shape.halfHeight);
      case 'cylinder':
        return this.#cylinder(shape.radius, shape.halfHeight);
      case 'box':
        return this.#box(shape.halfExtents);
      case 'plane':
        return this.#plane(shape.normal, shape.distance);
      case 'hull':
        return shape.faces.forEach((face) => this.#indexedFace(shape.vertices, face));
      case 'mesh':
        for (let i = 0; i < shape.corners.length; i += 3) {
          this.#indexedFace(shape.vertices, shape.corners.subarray(i, i + 3));
        }
        return;
      case 'heightField':
        return this.#heightField(shape);
      case 'compound':
        for (const child of shape.children) {
          [this.#offset, this.#rotation] = [child.position, child.rotation];
          this.shape(child.shape);
        }
    }
  }

  #capsule(radius: number, halfHeight: number): void {
    const steps = sides / 4;
    const rings = [-1, 1].flatMap((end) =>
      Array.from({ length: steps + 1 }, (_, i): Ring => {
        const latitude = (Math.PI / 2) * (i / steps + Math.min(end, 0));
        const y = radius * Math.sin(latitude) + end * halfHeight;
        return [radius * Math.cos(latitude), y, latitude];
      }),
    );
    this.#sweep(rings);
  }

  #cylinder(radius: number, halfHeight: number): void {
    const up = Math.PI / 2;
    this.#sweep([
      [0, -halfHeight, -up],
      [radius, -halfHeight, -up],
      [radius, -halfHeight, 0],
      [radius, halfHeight, 0],
      [radius, halfHeight, up],
      [0, halfHeight, up],
    ]);
  }

  #sweep(rings: Ring[]): void {
    this.#grid(sides + 1, rings.length, (side, ring) => {
      const [radius, y, latitude] = rings[ring];
      const angle = (2 * Math.PI * side) / sides;
      const [x, z, flat] = [Math.cos(angle), Math.sin(angle), Math.cos(latitude)];
      this.#vertex([x * radius, y, z * radius], [x * flat, Math.sin(latitude), z * flat]);
    });
  }

  #box(halfExtents: Vec3): void {
    const along = (axis: number, sign: number): Vec3 => {
      const v: Vec3 = [0, 0, 0];
      v[axis % 3] = sign * halfExtents[axis % 3];
      return v;
    };
    for (const axis of [0, 1, 2]) {
      for (const sign of [-1, 1]) {
        this.#rectangle(along(axis, sign), along(axis + 1, sign), along(axis + 2, 1));
      }
    }
  }

  #plane(normal: Vec3, distance: number): void {
    const zero: Vec3 = [0, 0, 0];
    const across = normalize(cross(normal, Math.abs(normal[2]) < 0.9 ? [0, 0, 1] : [1, 0, 0]));
    const u = add(zero, across, planeReach);
    this.#rectangle(add(zero, normal, distance), u, cross(normal, u));
  }

  #heightField({ columns, rows, spacingX, spacingZ, heights }: HeightField): void {
    this.#grid(columns, rows, (column, row) => {
      const [left, right] = [Math.max(column - 1, 0), Math.min(column + 1, columns - 1)];
      const [back, front] = [Math.max(row - 1, 0), Math.min(row + 1, rows - 1)];
      const riseX = heights[row * columns + right] - heights[row * columns + left];
      const riseZ = heights[front * columns + column] - heights[back * columns + column];
      const [x, z] = [(column - (columns - 1) / 2) * spacingX, (row - (rows - 1) / 2) * spacingZ];
      this.#vertex(
        [x, heights[row * columns + column], z],
        normalize([-riseX / ((right - left) * spacingX), 1, -riseZ / ((front - back) * spacingZ)]),
      );
    });
  }

  #grid(columns: number, rows: number, vertex: (column: number, row: number) => void): void {
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        const here = this.positions.length / 3;
        vertex(column, row);
        if (row === 0 || column === 0) continue;
        const behind = here - columns;
        this.indices.push(behind - 1, here - 1, behind, behind, here - 1, here);
      }
    }
  }

  #rectangle(centre: Vec3, u: Vec3, v: Vec3): void {
    const corner = (a: number, b: number): Vec3 => add(add(centre, u, a), v, b);
    this.#face([corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)]);
  }

  #indexedFace(vertices: Float32Array, corners: Uint32Array): void {
    this.#face(
      Array.from(corners, (i) => [vertices[3 * i], vertices[3 * i + 1], vertices[3 * i + 2]]),
    );
  }

  /** A flat, convex polygon. */
  #face(corners: Vec3[]): void {
    const first = this.positions.length / 3;
    let area: Vec3 = [0, 0, 0];
    for (let i = 2; i < corners.length; i++) {
      area = add(area, cross(add(corners[i - 1], corners[0], -1), add(corners[i], corners[0], -1)));
      this.indices.push(first, first + i - 1, first + i);
    }
    const normal = normalize(area);
    for (const corner of corners) this.#vertex(corner, normal);
  }

  #vertex(position: Vec3, normal: Vec3): void {
    this.positions.push(...add(rotate(this.#rotation, position), this.#offset));
    this.normals.push(...rotate(this.#rotation, normal));
  }
}
