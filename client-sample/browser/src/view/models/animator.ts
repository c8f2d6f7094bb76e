// Chooses among a model's clips by what its body is doing.
import type { Body, Client } from '@fulcrum/client';
import * as THREE from 'three';

import { controllerOf } from '../../body-state.js';
import { asText } from '../../settings.js';
import { walkingVelocity } from './gait.js';

const fadeSeconds = 0.15;
/** m/s below which a body stands. */
const standingSpeed = 0.3;

/** The clips that would suit, best first, and how fast to play them. */
interface Wish {
  names: string[];
  rate?: number;
}

function wishOf(client: Client, body: Body): Wish {
  if (body.ride) return { names: ['sit'] };
  const walker = controllerOf(body);
  if (walker?.type !== 'character') return { names: [] };
  if (body.swimming) return { names: ['swim', 'walk'] };
  if (!body.grounded) return { names: body.velocity[1] < 0 ? ['fall', 'jump'] : ['jump'] };
  const { x, z } = walkingVelocity(client, body);
  const speed = Math.hypot(x, z);
  if (speed < standingSpeed) return { names: body.crouching ? ['crouch'] : [] };
  const pace = (usual: number): number =>
    (z > 0.5 * speed ? -1 : 1) * THREE.MathUtils.clamp(speed / (usual || 1), 0.5, 1.5);
  if (body.crouching)
    return { names: ['crouch_walk', 'crouch', 'walk'], rate: pace(walker.crouchSpeed) };
  const runs = speed > Math.max((walker.speed + walker.runSpeed) / 2, 1.1 * walker.speed);
  if (runs) return { names: ['run', 'walk'], rate: pace(walker.runSpeed) };
  return { names: ['walk', 'run'], rate: pace(walker.speed) };
}

export class Animator {
  readonly #mixer: THREE.AnimationMixer;
  readonly #clips = new Map<string, THREE.AnimationClip>();
  #playing?: THREE.AnimationAction;
  #interjected?: { name: string; seconds: number };

  constructor(root: THREE.Object3D, clips: THREE.AnimationClip[]) {
    this.#mixer = new THREE.AnimationMixer(root);
    // Some tools put the skeleton's name first, as in "Armature|Walk".
    for (const clip of clips) this.#clips.set(clip.name.replace(/.*\|/, '').toLowerCase(), clip);
  }

  get isInterjecting(): boolean {
    return this.#interjected !== undefined;
  }

  /** Plays a clip for a while, in place of what would suit. */
  interject(name: string, seconds: number): void {
    this.#interjected = { name, seconds };
  }

  update(client: Client, body: Body, seconds: number): void {
    if (this.#interjected && (this.#interjected.seconds -= seconds) < 0)
      this.#interjected = undefined;
    const stunned = body.stunned ? ['stunned', 'jump'] : [];
    const ordered = this.#first([body.properties.animation, ...stunned, this.#interjected?.name]);
    const { names, rate = 1 }: Wish = ordered ? { names: [] } : wishOf(client, body);
    const clip = ordered ?? this.#first([...names, 'idle']);
    const action = clip && this.#mixer.clipAction(clip);
    if (action !== this.#playing) {
      action?.reset().play();
      if (this.#playing) action?.fadeIn(fadeSeconds);
      this.#playing?.fadeOut(fadeSeconds);
      this.#playing = action;
    }
    if (action) action.timeScale = rate;
    this.#mixer.update(seconds);
  }

  #first(names: unknown[]): THREE.AnimationClip | undefined {
    return names.map((name) => this.#clips.get(asText(name).toLowerCase())).find(Boolean);
  }
}
