import { element } from '../hud/dom.js';

const [width, height] = [400, 52];
const length = 100;

/** A figure and its recent history. The scale grows to fit, from `leastTop`. */
export class Plot {
  readonly node: HTMLElement;

  readonly #canvas = element('canvas', { width, height });
  readonly #output = element('output');
  readonly #values: number[] = [];

  constructor(
    label: string,
    private readonly style: { unit: string; digits: number; leastTop: number; colour: string },
  ) {
    const title = element('span', { className: 'dim' }, label);
    const caption = element('figcaption', { className: 'reading' }, title, this.#output);
    this.node = element('figure', {}, caption, this.#canvas);
  }

  add(value: number | undefined): void {
    const { unit, digits, leastTop, colour } = this.style;
    this.#output.value = value === undefined ? '–' : `${value.toFixed(digits)} ${unit}`;
    if (this.#values.push(value ?? 0) > length) this.#values.shift();

    const top = 1.1 * Math.max(leastTop, ...this.#values);
    const x = (i: number): number => width * (1 - (this.#values.length - 1 - i) / (length - 1));
    const pen = this.#canvas.getContext('2d') as CanvasRenderingContext2D;
    pen.clearRect(0, 0, width, height);
    pen.beginPath();
    this.#values.forEach((past, i) => pen.lineTo(x(i), (height - 2) * (1 - past / top)));
    Object.assign(pen, {
      lineWidth: 3,
      lineJoin: 'round',
      strokeStyle: colour,
      fillStyle: `${colour}40`,
    });
    pen.stroke();
    pen.lineTo(width, height);
    pen.lineTo(x(0), height);
    pen.fill();
  }
}
