// The materials of bodies that have no model. A pattern is worked out in metres in the body's own
// frame, so one finish fits a body of any size and shape.
import * as THREE from 'three';

/** Each is GLSL that changes `colour` at the point `at` of a face. `lines` and `bands` are 0 to 1. */
const patterns = {
  plain: '',
  stripes: 'colour = mix(colour, vec3(0.92), 0.85 * bands(0.6 * (at.x + at.y)));',
  checks: 'colour = mix(colour, vec3(0.95), 0.28 * abs(bands(0.25 * at.x) - bands(0.25 * at.y)));',
  tiles: `colour *= (0.92 + 0.1 * shade(floor(0.5 * at)))
    * (1.0 - 0.25 * max(lines(0.5 * at.x, 0.025), lines(0.5 * at.y, 0.025)));`,
  bricks: `vec2 cell = vec2(at.x + 0.5 * floor(2.0 * at.y), 2.0 * at.y);
    colour *= (0.84 + 0.22 * shade(floor(cell)))
      * (1.0 - 0.35 * max(lines(cell.x, 0.04), lines(cell.y, 0.08)));`,
  planks: `vec2 cell = vec2(0.3 * at.x + shade(vec2(floor(2.5 * at.y))), 2.5 * at.y);
    colour *= (0.82 + 0.24 * shade(floor(cell)))
      * (1.0 - 0.45 * max(lines(cell.x, 0.008), lines(cell.y, 0.07)));`,
  grass: `colour *= 0.84 + 0.2 * shade(floor(0.5 * at + 0.3 * sin(at.yx)))
    + 0.08 * shade(floor(3.0 * at)) * clamp(1.5 - 6.0 * fwidth(at.x + at.y), 0.0, 1.0);`,
  ice: `float glint = bands(0.13 * (at.x - at.y)) * bands(0.47 * (at.x - at.y) + 0.3);
    float crack = lines(0.21 * at.x + 0.13 * at.y + 0.06 * abs(fract(0.7 * at.y) - 0.5), 0.006);
    colour = mix(colour, vec3(1.0), 0.12 + 0.25 * glint + 0.5 * crack);`,
  glow: 'totalEmissiveRadiance = colour; colour *= 0.15;',
};

export type Finish = keyof typeof patterns | 'ghost';

export function finishNamed(name: unknown): Finish {
  return typeof name === 'string' && Object.hasOwn(patterns, name) ? (name as Finish) : 'plain';
}

/** For any shader that draws on a body's faces. Each edge is as soft as a pixel is wide. */
const patternTools = `
varying vec3 bodyPoint, bodyNormal;
float shade(vec2 cell) { return fract(417.3 * sin(dot(cell, vec2(12.7, 31.1)))); }
float bands(float x) {
  float blur = 2.0 * fwidth(x) + 1e-5;
  return mix(smoothstep(-blur, blur, abs(2.0 * fract(x - 0.25) - 1.0) - 0.5), 0.5, min(blur, 1.0));
}
float lines(float x, float width) {
  float drawn = max(width, 1.5 * fwidth(x));
  return (1.0 - smoothstep(0.3 * drawn, 0.7 * drawn, abs(fract(x + 0.5) - 0.5))) * width / drawn;
}`;

/** Adds GLSL to one of three's materials: `code` may change `diffuseColor`, and use the tools. */
export function withPattern<M extends THREE.Material>(
  material: M,
  code: string,
  uniforms: Record<string, THREE.IUniform> = {},
  declarations = '',
): M {
  material.customProgramCacheKey = () => code;
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, uniforms);
    shader.vertexShader = `varying vec3 bodyPoint, bodyNormal;\n${shader.vertexShader}`.replace(
      '#include <begin_vertex>',
      '$&\nbodyPoint = position; bodyNormal = normal;',
    );
    shader.fragmentShader = shader.fragmentShader
      .replace('void main() {', `${patternTools}\n${declarations}\n$&`)
      .replace('#include <emissivemap_fragment>', `$&\n{${code}}`);
  };
  return material;
}

export function createMaterial(
  finish: Finish,
): THREE.MeshLambertMaterial | THREE.MeshPhongMaterial {
  if (finish === 'ghost') {
    return new THREE.MeshLambertMaterial({ transparent: true, opacity: 0.25, depthWrite: false });
  }
  const gloss = finish === 'ice' ? { shininess: 120, specular: 0xaaaaaa } : {};
  const material = new THREE.MeshPhongMaterial({
    vertexColors: true,
    shininess: 40,
    specular: 0x303030,
    ...gloss,
  });
  if (finish === 'plain') return material;
  return withPattern(
    material,
    `vec3 facing = abs(bodyNormal), colour = diffuseColor.rgb;
    vec2 at = facing.y + 0.1 > max(facing.x, facing.z) ? bodyPoint.xz
      : facing.x > facing.z ? bodyPoint.zy : bodyPoint.xy;
    ${patterns[finish]}
    diffuseColor.rgb = colour;`,
  );
}

const materials = new Map<Finish, THREE.Material>();

/** The result is shared. */
export function materialOf(finish: Finish): THREE.Material {
  const material = materials.get(finish) ?? createMaterial(finish);
  materials.set(finish, material);
  return material;
}
