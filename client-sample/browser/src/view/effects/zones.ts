// Draws a fluid as rippling water, and wind or gravity of one direction as bands that travel with it.
import type { Body, Client, Shape, Vec3 } from '@fulcrum/client';
import * as THREE from 'three';

import { isShown, trait } from '../../body-state.js';
import { withPattern } from '../finishes.js';
import { exactGeometry } from '../geometry.js';
import { ownColour } from '../palette.js';
import { castRay, mayReach } from '../rays.js';
import type { Stage } from '../stage.js';

const colours = { fluid: new THREE.Color('#2486c8'), air: new THREE.Color('#f2f8ff') };
/** m across the sheet that stands for an endless sea. It follows the camera in eighths of that. */
const seaWidth = 4096;
/** m/s at which the bands travel. */
const bandSpeed = 3;

const ripples = `
vec3 at = bodyPoint - drift;
float sharp = clamp(1.5 - 2.0 * length(fwidth(at)), 0.0, 1.0);
vec3 swell = sin(1.3 * at + 1.1 * sin(0.9 * at.zxy + seconds) + vec3(0.9, 1.2, -0.7) * seconds);
vec3 chop = sin(3.1 * at.zxy + 2.0 * swell - 1.7 * seconds);
normal = normalize(normal + sharp * (0.07 * swell + 0.04 * chop));
float crest = sharp * smoothstep(0.75, 1.0, 0.5 * (swell.x * swell.z + chop.x * chop.y) + 0.3);
float slant = 1.0 - abs(dot(normal, normalize(vViewPosition)));
diffuseColor = vec4(mix(diffuseColor.rgb, vec3(0.75, 0.95, 1.0), 0.4 * crest + 0.25 * pow(slant, 4.0)),
  0.55 + 0.4 * max(slant * slant, crest));`;

const bands = `
float along = dot(bodyPoint - drift, heading);
diffuseColor.a = 0.06 + 0.4 * lines(along, 0.2) * (1.0 - abs(dot(normalize(bodyNormal), heading)));`;

interface Zone {
  mesh: THREE.Mesh<THREE.BufferGeometry, THREE.MeshPhongMaterial>;
  wet: boolean;
  /** In the body's frame: which way its pattern travels, and how far that has come. */
  heading: THREE.Vector3;
  drift: THREE.Vector3;
}

function courseOf({ fluid, wind, gravity }: Body): Vec3 | undefined {
  return fluid?.flow ?? wind?.velocity ?? gravity?.acceleration;
}

/** Whether it is drawn here, and not as a plain sensor. */
export function isDrawnAsZone(body: Body): boolean {
  return courseOf(body) !== undefined && !body.model && trait(body, 'pattern') === undefined;
}

function geometryOf(shape: Shape): THREE.BufferGeometry {
  if (shape.type !== 'plane') return exactGeometry(shape);
  return new THREE.PlaneGeometry(seaWidth, seaWidth, 32, 32)
    .translate(0, 0, shape.distance)
    .lookAt(new THREE.Vector3(...shape.normal));
}

function holds(body: Body, point: THREE.Vector3): boolean {
  if (!mayReach(body, point, 0)) return false;
  const meets = (way: THREE.Vector3): boolean =>
    castRay(body, new THREE.Ray(point, way), 1e9) < Infinity;
  const { shape } = body;
  const up = new THREE.Vector3(...(shape.type === 'plane' ? shape.normal : [0, 1, 0]));
  up.applyQuaternion(new THREE.Quaternion(...body.rotation));
  return meets(up) && (shape.type === 'plane' || meets(up.negate()));
}

export class Zones {
  readonly #zones = new Map<Body, Zone>();

  constructor(
    private readonly stage: Stage,
    client: Client,
  ) {
    client.on('spawn', (body) => this.#refresh(body));
    client.on('changed', (body) => this.#refresh(body));
    client.on('remove', (body) => this.#remove(body));
  }

  update(seconds: number): void {
    const { stage } = this;
    const eye = stage.camera.position.clone().add(stage.origin);
    stage.submergedIn = undefined;
    for (const [body, { mesh, wet, heading, drift }] of this.#zones) {
      mesh.visible = isShown(body) && isDrawnAsZone(body);
      mesh.material.color.copy(ownColour(body) ?? (wet ? colours.fluid : colours.air));
      heading.fromArray(courseOf(body) ?? [0, 0, 0]);
      drift.addScaledVector(
        heading,
        wet ? seconds : (seconds * bandSpeed) / (heading.length() || 1),
      );
      heading.normalize();
      stage.frameOf(body, mesh.matrix);
      mesh.matrixWorldNeedsUpdate = true;
      if (body.shape.type === 'plane') this.#follow(mesh.matrix, body.shape.normal);
      if (wet && isShown(body) && holds(body, eye)) stage.submergedIn = mesh.material.color;
    }
  }

  #follow(frame: THREE.Matrix4, normal: Vec3): void {
    const step = seaWidth / 8;
    const offset = this.stage.focus.clone().applyMatrix4(frame.clone().invert());
    offset.divideScalar(step).round().multiplyScalar(step);
    offset.projectOnPlane(new THREE.Vector3(...normal));
    frame.multiply(new THREE.Matrix4().makeTranslation(offset));
  }

  #refresh(body: Body): void {
    const wet = body.fluid !== undefined;
    if (courseOf(body) && this.#zones.get(body)?.wet === wet) return;
    this.#remove(body);
    if (!courseOf(body)) return;
    const [heading, drift] = [new THREE.Vector3(), new THREE.Vector3()];
    const material = withPattern(
      new THREE.MeshPhongMaterial({
        transparent: true,
        depthWrite: false,
        side: THREE.DoubleSide,
        shininess: 180,
        specular: wet ? 0x999999 : 0,
        // The walls of a pool hide its sides.
        polygonOffset: true,
        polygonOffsetFactor: 1,
        polygonOffsetUnits: 4,
      }),
      wet ? ripples : bands,
      { heading: { value: heading }, drift: { value: drift }, seconds: this.stage.seconds },
      'uniform vec3 heading, drift; uniform float seconds;',
    );
    const mesh = new THREE.Mesh(geometryOf(body.shape), material);
    this.stage.scene.add(Object.assign(mesh, { matrixAutoUpdate: false, receiveShadow: wet }));
    this.#zones.set(body, { mesh, wet, heading, drift });
  }

  #remove(body: Body): void {
    const { mesh } = this.#zones.get(body) ?? {};
    mesh?.removeFromParent().geometry.dispose();
    mesh?.material.dispose();
    this.#zones.delete(body);
  }
}
