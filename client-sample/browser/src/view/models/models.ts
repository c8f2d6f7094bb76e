// Draws the bodies that have a model.
import type { Body, Client, Model } from '@fulcrum/client';
import * as THREE from 'three';

import { isShown } from '../../body-state.js';
import { asNumber, asObject, asText, onCue } from '../../settings.js';
import { Instances } from '../instances.js';
import { paintOf } from '../palette.js';
import type { Stage } from '../stage.js';
import { Figure } from './figure.js';
import { meshesIn, type ModelFile, takesColour } from './file.js';
import { ModelLibrary } from './library.js';

/** All the bodies that show the whole of one rigid file, with a draw call for each of its meshes. */
interface Crowd {
  pieces: { instances: Instances; matrix: THREE.Matrix4; coloured: boolean }[];
  /** With the way from the file's frame to each one's. */
  bodies: Map<Body, THREE.Matrix4>;
}

const white = new THREE.Color('white');

export class Models {
  /** Is told when a body's model has come, and takes the place of its shape. */
  onDrawn: (body: Body) => void = () => {};

  readonly #library: ModelLibrary;
  readonly #files = new Map<Body, ModelFile>();
  readonly #crowds = new Map<ModelFile, Crowd>();
  readonly #figures = new Map<Body, Figure>();

  constructor(
    private readonly stage: Stage,
    private readonly client: Client,
  ) {
    this.#library = new ModelLibrary(stage);
    client.on('spawn', (body) => {
      const { model } = body;
      if (model) this.#library.borrow(model.url, body, (file) => this.#add(body, model, file));
    });
    client.on('remove', (body) => this.#remove(body));
    onCue(client, 'beam', (_, source) => source && this.#figures.get(source)?.kick());
    onCue(client, 'clip', (data, source) => {
      const { name, seconds, body: id } = asObject(data);
      const body = client.bodies.get(asNumber(id) ?? -1) ?? source;
      if (body) this.#figures.get(body)?.animator?.interject(asText(name), asNumber(seconds) ?? 1);
    });
  }

  draws(body: Body): boolean {
    return this.#files.has(body);
  }

  drawsWheels(body: Body): boolean {
    return this.#figures.get(body)?.hasWheels ?? false;
  }

  update(seconds: number): void {
    const [frame, matrix] = [new THREE.Matrix4(), new THREE.Matrix4()];
    for (const { pieces, bodies } of this.#crowds.values()) {
      for (const { instances } of pieces) instances.begin();
      for (const [body, placement] of bodies) {
        if (!isShown(body) || body === this.stage.inside) continue;
        this.stage.frameOf(body, frame).multiply(placement);
        for (const piece of pieces) {
          matrix.multiplyMatrices(frame, piece.matrix);
          piece.instances.add(matrix, piece.coloured ? paintOf(body) : white);
        }
      }
      for (const { instances } of pieces) instances.end();
    }
    for (const figure of this.#figures.values()) figure.update(seconds);
  }

  #add(body: Body, model: Model, file: ModelFile): void {
    const placement = new THREE.Matrix4().compose(
      new THREE.Vector3(...model.position),
      new THREE.Quaternion(...model.rotation),
      new THREE.Vector3(...model.scale),
    );
    // An instance cannot be mirrored.
    if (file.rigid && !model.parts && placement.determinant() > 0) {
      this.#crowdOf(file).bodies.set(body, placement);
    } else {
      this.#figures.set(body, new Figure(this.stage, this.client, body, file, placement));
    }
    this.#files.set(body, file);
    this.onDrawn(body);
  }

  #crowdOf(file: ModelFile): Crowd {
    const shadows = { castShadow: true, receiveShadow: true };
    const crowd = this.#crowds.get(file) ?? {
      pieces: meshesIn(file.scene).map(({ geometry, material, matrixWorld }) => ({
        instances: new Instances(this.stage.scene, geometry, material, shadows),
        matrix: matrixWorld,
        coloured: takesColour(material),
      })),
      bodies: new Map(),
    };
    this.#crowds.set(file, crowd);
    return crowd;
  }

  #remove(body: Body): void {
    if (body.model) this.#library.giveBack(body.model.url, body);
    const file = this.#files.get(body);
    if (!file) return;
    this.#files.delete(body);
    this.#figures.get(body)?.dispose();
    this.#figures.delete(body);
    const crowd = this.#crowds.get(file);
    if (!crowd?.bodies.delete(body) || crowd.bodies.size > 0) return;
    for (const { instances } of crowd.pieces) instances.dispose();
    this.#crowds.delete(file);
  }
}
