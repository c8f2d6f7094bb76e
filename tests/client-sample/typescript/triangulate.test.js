import assert from 'node:assert/strict';
import test from 'node:test';

import { load } from '../support/project.js';

const { triangulate } = await load(['./triangulate']);

function near(actual, expected, margin) {
  assert.ok(
    Math.abs(actual - expected) <= margin,
    `${actual} is not within ${margin} of ${expected}`,
  );
}

/** The signed volume under the triangles, having checked that each faces as its normals do. */
function volume(shape) {
  const { positions, normals, indices } = triangulate(shape);
  const at = (array, i) => [...array.subarray(3 * indices[i], 3 * indices[i] + 3)];
  let sum = 0;
  for (let i = 0; i < indices.length; i += 3) {
    const [a, b, c] = [i, i + 1, i + 2].map((corner) => at(positions, corner));
    const edge = (to, k) => to[k % 3] - a[k % 3];
    const area = [0, 1, 2].map(
      (k) => edge(b, k + 1) * edge(c, k + 2) - edge(b, k + 2) * edge(c, k + 1),
    );
    const along = (v) => v.reduce((total, component, k) => total + component * area[k], 0);
    assert.ok(along(at(normals, i)) > -1e-9);
    sum += along(a) / 6;
  }
  return sum;
}

test('every shape becomes triangles that face outwards and hold its volume', () => {
  const box = { type: 'box', halfExtents: [1, 2, 3] };
  const vertices = new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1]);
  const faces = [
    [0, 2, 1],
    [0, 1, 3],
    [0, 3, 2],
    [1, 2, 3],
  ];
  const children = [-5, 5].map((x) => ({
    shape: box,
    position: [x, 0, 0],
    rotation: [0.6, 0, 0, 0.8],
  }));
  const field = {
    columns: 3,
    rows: 2,
    spacingX: 1,
    spacingZ: 2,
    heights: new Float32Array(6).fill(3),
  };
  for (const [shape, expected] of [
    [box, 48],
    [{ type: 'sphere', radius: 1 }, (4 / 3) * Math.PI],
    [{ type: 'capsule', radius: 1, halfHeight: 2 }, (4 / 3 + 4) * Math.PI],
    [{ type: 'cylinder', radius: 1, halfHeight: 2 }, 4 * Math.PI],
    [{ type: 'hull', vertices, faces: faces.map((face) => new Uint32Array(face)) }, 1 / 6],
    [{ type: 'mesh', vertices, corners: new Uint32Array(faces.flat()) }, 1 / 6],
    [{ type: 'compound', children }, 96],
    // An open surface gives the pyramid from the origin up to it.
    [{ type: 'heightField', ...field }, 4],
    [{ type: 'plane', normal: [0, 1, 0], distance: 3 }, 4e6],
  ]) {
    near(volume(shape), expected, 0.02 * expected);
  }
});
