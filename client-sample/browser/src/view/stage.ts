// The renderer, the sky and the light.
import type { Body, Vec3 } from '@fulcrum/client';
import * as THREE from 'three';

import { skyDome } from './sky/dome.js';
import { starField } from './sky/stars.js';
import { type Weather, weatherNamed } from './sky/weather.js';

/** The GPU works in floats, so the scene is kept near zero and moved in steps of this many metres. */
const originStep = 1024;
const shadowTexels = 2048;
/** Degrees: the field of view across the window's shorter side, and the most across its height. */
const lenses = { outside: [48, 72], firstPerson: [68, 95] };
/** m that one can see under water. */
const waterRange = 22;
const unitScale = new THREE.Vector3(1, 1, 1);
const [bodyPosition, bodyRotation] = [new THREE.Vector3(), new THREE.Quaternion()];

export class Stage {
  readonly scene = new THREE.Scene();
  readonly camera = new THREE.PerspectiveCamera();
  /** What the camera looks at. */
  readonly focus = new THREE.Vector3();
  /** How far the camera would be from that with nothing in the way. Fog and shadows go by it. */
  range = 20;
  /** The body out of whose eyes the camera looks, which is not drawn. */
  inside?: Body;
  /** The colour of the fluid that the camera is in. */
  submergedIn?: THREE.Color;
  /** Where in the world the scene's zero is. */
  readonly origin = new THREE.Vector3();
  /** For shaders that move. */
  readonly seconds = { value: 0 };

  readonly #renderer: THREE.WebGLRenderer;
  readonly #sun = new THREE.DirectionalLight(undefined, 2.1);
  readonly #ambience = new THREE.HemisphereLight(undefined, undefined, 2.15);
  readonly #fog = new THREE.Fog('white');
  readonly #toSun = new THREE.Vector3();
  readonly #horizon = new THREE.Color();
  #weather?: Weather;
  #sky: THREE.Mesh | THREE.Points = new THREE.Mesh();
  #reflections?: THREE.Texture;

  constructor(readonly canvas: HTMLCanvasElement) {
    this.#renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.#renderer.shadowMap.enabled = true;
    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.setScalar(shadowTexels);
    this.#sun.shadow.radius = 1.6;
    this.scene.add(this.camera, this.#sun, this.#sun.target, this.#ambience);
    this.showSky(undefined);
    addEventListener('resize', () => this.#resize());
    this.#resize();
  }

  showSky(name: unknown): void {
    const weather = weatherNamed(name);
    if (weather === this.#weather) return;
    this.#weather = weather;
    this.#sky.removeFromParent().geometry.dispose();
    (this.#sky.material as THREE.Material).dispose();
    this.#sky = weather.space ? starField() : skyDome(weather, this.seconds);
    this.scene.add(this.#sky);
    this.scene.background = this.#fog.color;
    this.#horizon.set(weather.horizon);
    this.#toSun.fromArray(weather.toSun).normalize();
    this.#sun.color.set(weather.sun);
    this.#ambience.color.set(weather.skyLight);
    this.#ambience.groundColor.set(weather.bouncedLight);
  }

  /** What metal mirrors. It is costly to make, so that waits for the first model that has any. */
  get reflections(): THREE.Texture {
    if (this.#reflections) return this.#reflections;
    const sky = new THREE.Scene().add(skyDome(weatherNamed('day'), this.seconds));
    const filter = new THREE.PMREMGenerator(this.#renderer);
    this.#reflections = filter.fromScene(sky, 0, 0.1, 10, { size: 32 }).texture;
    filter.dispose();
    return this.#reflections;
  }

  /** From the world to the scene. */
  place(position: Vec3, out: THREE.Vector3): THREE.Vector3 {
    return out.fromArray(position).sub(this.origin);
  }

  /** From a body's frame to the scene. */
  frameOf({ position, rotation }: Body, out: THREE.Matrix4): THREE.Matrix4 {
    this.place(position, bodyPosition);
    return out.compose(bodyPosition, bodyRotation.fromArray(rotation), unitScale);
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
      this.seconds.value = performance.now() / 1000;
      update();
      this.#fitAir();
      this.#fitLens();
      this.#fitShadows();
      this.#renderer.render(this.scene, this.camera);
    });
  }

  #resize(): void {
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.#renderer.setSize(innerWidth, innerHeight, false);
    this.#fitLens();
  }

  #fitLens(): void {
    const [width, height] = [innerWidth, innerHeight];
    const [field, tallest] = this.inside ? lenses.firstPerson : lenses.outside;
    const { degToRad, radToDeg } = THREE.MathUtils;
    const tangent = Math.tan(degToRad(field / 2)) * Math.max(height / width, 1);
    this.camera.fov = Math.min(2 * radToDeg(Math.atan(tangent)), tallest);
    // From outside the focus sits below the middle: what lies ahead matters more than the floor.
    this.camera.setViewOffset(width, height, 0, this.inside ? 0 : -0.1 * height, width, height);
  }

  #fitAir(): void {
    const { range, submergedIn: fluid, camera } = this;
    const sight = 240 + 5 * range;
    camera.near = this.inside ? 0.06 : Math.min(camera.position.distanceTo(this.focus), range) / 50;
    camera.far = sight * (this.#weather?.space ? 4 : 1);
    this.scene.fog = this.#weather?.space && !fluid ? null : this.#fog;
    this.#fog.color.copy(fluid ?? this.#horizon);
    this.#fog.near = fluid ? -0.25 * waterRange : 25 + 1.5 * range;
    this.#fog.far = fluid ? waterRange + range : sight;
    this.#sky.visible = !fluid;
    this.#sky.position.copy(camera.position);
    this.#sky.scale.setScalar(0.99 * camera.far);
  }

  #fitShadows(): void {
    // Shadows shimmer unless their map grows by whole factors and moves by whole texels.
    const reach = 1.5 ** Math.ceil(Math.log(6 + 2.5 * this.range) / Math.log(1.5));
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
    const centre = this.#sun.target.position.copy(this.focus).lerp(this.camera.position, -0.9);
    centre.applyQuaternion(camera.quaternion.clone().invert());
    centre.divideScalar(texel).round().multiplyScalar(texel).applyQuaternion(camera.quaternion);
    this.#sun.position.copy(centre).addScaledVector(this.#toSun, 3 * reach);
  }
}
