import * as THREE from 'three';

import type { Weather } from './weather.js';

const vertexShader = `
varying vec3 direction;
void main() {
  direction = position;
  gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
}`;

const fragmentShader = `
uniform vec3 zenith, horizon, cloud, sun, toSun;
uniform float seconds;
varying vec3 direction;

float hash(vec2 cell) {
  vec3 p = fract(cell.xyx * vec3(0.1031, 0.1173, 0.0973));
  p += dot(p, p.yzx + 19.19);
  return fract((p.x + p.y) * p.z);
}

float noise(vec2 at) {
  vec2 cell = floor(at), within = smoothstep(0.0, 1.0, fract(at));
  return mix(mix(hash(cell), hash(cell + vec2(1, 0)), within.x),
             mix(hash(cell + vec2(0, 1)), hash(cell + vec2(1, 1)), within.x), within.y);
}

void main() {
  vec3 ray = normalize(direction);
  // Below the horizon there is more sky, for a level that floats.
  float height = abs(ray.y);
  vec3 colour = mix(horizon, zenith, (1.0 - exp(-3.5 * height)) * (ray.y > 0.0 ? 1.0 : 0.7));
  float sunward = max(dot(ray, toSun), 0.0);
  colour += sun * (0.25 * pow(sunward, 24.0) + smoothstep(0.9990, 0.9994, sunward));
  // The clouds lie on a plane, which the ray meets here.
  vec2 at = 1.6 * ray.xz / (height + 0.18) + vec2(0.012 * seconds, 7.0 * sign(ray.y));
  float density = 0.6 * noise(at) + 0.28 * noise(2.3 * at) + 0.12 * noise(5.7 * at);
  float cover = smoothstep(0.56, 0.68, density) * smoothstep(0.01, 0.16, height);
  colour = mix(colour, cloud * (1.0 - 0.9 * max(density - 0.66, 0.0)), 0.9 * cover);
  gl_FragColor = vec4(colour, 1.0);
  #include <colorspace_fragment>
}`;

/** A sky of radius 1, with a sun and drifting clouds. It is drawn last, and only where nothing else was. */
export function skyDome(weather: Weather, seconds: THREE.IUniform<number>): THREE.Mesh {
  const uniforms: Record<string, THREE.IUniform> = {
    seconds,
    toSun: { value: new THREE.Vector3(...weather.toSun).normalize() },
  };
  for (const name of ['zenith', 'horizon', 'cloud', 'sun'] as const) {
    uniforms[name] = { value: new THREE.Color(weather[name]) };
  }
  const material = new THREE.ShaderMaterial({
    uniforms,
    vertexShader,
    fragmentShader,
    side: THREE.BackSide,
    depthWrite: false,
  });
  const dome = new THREE.Mesh(new THREE.IcosahedronGeometry(1, 2), material);
  return Object.assign(dome, { renderOrder: 1, frustumCulled: false });
}
