import { Color, SRGBColorSpace } from 'three';

/** Rules may fade a colour through any number of shades. */
const mostKept = 4096;
const parsed = new Map<string, Color | undefined>();
let pixel: CanvasRenderingContext2D | undefined;

/** Any colour that the browser's CSS knows, without its alpha. The result is shared. */
export function parseColour(style: unknown): Color | undefined {
  if (typeof style !== 'string') return undefined;
  if (!parsed.has(style)) {
    if (parsed.size === mostKept) parsed.clear();
    parsed.set(style, CSS.supports('color', style) ? paint(style) : undefined);
  }
  return parsed.get(style);
}

/** Painting is the one way to have every syntax and colour space turned into sRGB. */
function paint(style: string): Color {
  pixel ??= Object.assign(document.createElement('canvas'), { width: 1, height: 1 }).getContext(
    '2d',
    {
      willReadFrequently: true,
    },
  ) as CanvasRenderingContext2D;
  pixel.clearRect(0, 0, 1, 1);
  // A style that the browser cannot read leaves the one before it in force.
  for (const attempt of ['white', style, `rgb(from ${style} r g b / 1)`]) pixel.fillStyle = attempt;
  pixel.fillRect(0, 0, 1, 1);
  const [red, green, blue] = pixel.getImageData(0, 0, 1, 1).data;
  return new Color().setRGB(red / 255, green / 255, blue / 255, SRGBColorSpace);
}
