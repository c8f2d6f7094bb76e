import * as THREE from 'three';

/** Points on the unit sphere, by which the eye sees a ship turn. */
export function starField(): THREE.Points {
  const stars = Array.from({ length: 2500 }, () => new THREE.Vector3().randomDirection());
  const geometry = new THREE.BufferGeometry().setFromPoints(stars);
  const shades = stars.flatMap(() =>
    new THREE.Color().setHSL(Math.random(), 0.3, 0.08 + 0.8 * Math.random() ** 4).toArray(),
  );
  geometry.setAttribute('color', new THREE.Float32BufferAttribute(shades, 3));
  const material = new THREE.PointsMaterial({
    vertexColors: true,
    size: 2,
    sizeAttenuation: false,
    fog: false,
    depthWrite: false,
  });
  return Object.assign(new THREE.Points(geometry, material), { renderOrder: -1 });
}
