// The renderer, the sky and the light.
import type { Vec3 } from '@fulcrum/client';
import * as THREE from 'three';

import { colours } from './palette.js';
import { starField } from './stars.js';

/** The GPU works in floats, so the scene is kept near zero and moved in steps of this many metres. */
const originStep = 1024;
const toSun = new THREE.Vector3(-0.68, 0.7, 0.2).normalize();
const shadowTexels = 2048;
/** Degrees: the field of view across the window's shorter side, and the most across its height. */
const [fieldOfView, tallestField] = [48, 72];

export class Stage {
  readonly scene = new THREE.Scene();
  readonly camera = new THREE.PerspectiveCamera(fieldOfView, 1, 0.1, 3000);
  /** What the camera looks at. */
  readonly focus = new THREE.Vector3();
  /** How far the camera would be from that with nothing in the way. Fog and shadows go by it. */
  range = 20;
  /** Where in the world the scene's zero is. */
  readonly origin = new THREE.Vector3();

  readonly #renderer: THREE.WebGLRenderer;
  readonly #sun = new THREE.DirectionalLight(colours.sun, 2.3);
  readonly #fog = new THREE.Fog(colours.horizon);
  #sky: THREE.Mesh | THREE.Points = skyDome();

  constructor(readonly canvas: HTMLCanvasElement) {
    this.#renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.#renderer.shadowMap.enabled = true;
    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.setScalar(shadowTexels);
    this.#sun.shadow.radius = 1.6;
    this.scene.fog = this.#fog;
    const ambience = new THREE.HemisphereLight(colours.skyLight, colours.bouncedLight, 2);
    this.scene.add(this.#sky, this.#sun, this.#sun.target, ambience);
    addEventListener('resize', () => this.#resize());
    this.#resize();
  }

  /** Swaps the daylight sky for that of space, or back. */
  showStars(stars: boolean): void {
    if (stars === this.#sky instanceof THREE.Points) return;
    this.#sky.removeFromParent().geometry.dispose();
    this.#sky = stars ? starField() : skyDome();
    this.scene.add(this.#sky);
    this.scene.background = stars ? new THREE.Color(colours.space) : null;
    this.scene.fog = stars ? null : this.#fog;
  }

  /** From the world to the scene. */
  place(position: Vec3, out: THREE.Vector3): THREE.Vector3 {
    return out.fromArray(position).sub(this.origin);
  }

  /** Call it before placing anything. `eye` is a point of the scene that has to move with it. */
  recentre(eye: THREE.Vector3): void {
    if (this.focus.length() < 2 * originStep) return;
    const shift = this.focus.clone().divideScalar(originStep).round().multiplyScalar(originStep);
    this.origin.add(shift);
    this.focus.sub(shift);
    eye.sub(shift);
  }

  animate(update: () => void): void {
    this.#renderer.setAnimationLoop(() => {
      update();
      this.#fitToCamera();
      this.#renderer.render(this.scene, this.camera);
    });
  }

  #resize(): void {
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.#renderer.setSize(innerWidth, innerHeight, false);
    // The focus sits below the middle, since what lies ahead matters more than the floor behind.
    const [width, height] = [innerWidth, innerHeight];
    const { degToRad, radToDeg } = THREE.MathUtils;
    const tangent = Math.tan(degToRad(fieldOfView / 2)) * Math.max(height / width, 1);
    this.camera.fov = Math.min(2 * radToDeg(Math.atan(tangent)), tallestField);
    this.camera.setViewOffset(width, height, 0, -0.1 * height, width, height);
  }

  #fitToCamera(): void {
    const distance = this.range;
    this.camera.near = Math.min(this.camera.position.distanceTo(this.focus), distance) / 50;
    this.#fog.far = 90 + 4 * distance;
    this.camera.far = this.#fog.far * (this.scene.fog ? 1 : 7);
    this.#fog.near = 5 + 1.2 * distance;
    this.camera.updateProjectionMatrix();
    this.#sky.position.copy(this.camera.position);
    this.#sky.scale.setScalar(distance);

    // Shadows shimmer unless their map grows by whole factors and moves by whole texels.
    const reach = 1.5 ** Math.ceil(Math.log(4 + 2 * distance) / Math.log(1.5));
    const texel = (2 * reach) / shadowTexels;
    const { camera } = this.#sun.shadow;
    Object.assign(camera, {
      left: -reach,
      right: reach,
      top: reach,
      bottom: -reach,
      far: 6 * reach,
    });
    camera.updateProjectionMatrix();
    this.#sun.shadow.normalBias = texel;
    const centre = this.#sun.target.position.copy(this.focus).lerp(this.camera.position, -0.6);
    centre.applyQuaternion(camera.quaternion.clone().invert());
    centre.divideScalar(texel).round().multiplyScalar(texel).applyQuaternion(camera.quaternion);
    this.#sun.position.copy(centre).addScaledVector(toSun, 3 * reach);
  }
}

function skyDome(): THREE.Mesh {
  const geometry = new THREE.SphereGeometry(1, 24, 48);
  const corners = geometry.getAttribute('position');
  const shades = Array.from({ length: corners.count }, (_, i) =>
    new THREE.Color(colours.horizon)
      .lerp(new THREE.Color(colours.zenith), 1 - Math.exp(-4 * Math.max(corners.getY(i), 0)))
      .toArray(),
  );
  geometry.setAttribute('color', new THREE.Float32BufferAttribute(shades.flat(), 3));
  const material = new THREE.MeshBasicMaterial({
    vertexColors: true,
    side: THREE.BackSide,
    fog: false,
    depthWrite: false,
  });
  const dome = new THREE.Mesh(geometry, material);
  dome.renderOrder = -1;
  return dome;
}
