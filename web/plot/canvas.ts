/** Paint a drawing on a canvas. */
import type { Palette } from "./palette";
import {
  DASHES,
  type Drawing,
  FONT,
  type Outline,
  type Raster,
  type Shape,
  type Stamps,
} from "./shapes";

type Context = CanvasRenderingContext2D;

function blank(width: number, height: number): Context {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  return canvas.getContext("2d") as Context;
}

export function rasterImage({ columns, alpha, fill }: Raster, palette: Palette): HTMLCanvasElement {
  const context = blank(columns, alpha.length / columns);
  const image = context.createImageData(columns, alpha.length / columns);
  for (let i = 0; i < alpha.length; i++) image.data[4 * i + 3] = alpha[i];
  context.putImageData(image, 0, 0);
  context.globalCompositeOperation = "source-in";
  context.fillStyle = palette[fill];
  context.fillRect(0, 0, image.width, image.height);
  return context.canvas;
}

function paintOutline(context: Context, shape: Outline | Stamps, palette: Palette): void {
  const path = new Path2D(shape.d);
  context.globalAlpha = shape.opacity ?? 1;
  if (shape.fill) {
    context.fillStyle = palette[shape.fill];
    context.fill(path);
    context.globalAlpha = 1;
  }
  if (shape.stroke) {
    context.strokeStyle = palette[shape.stroke];
    context.lineWidth = shape.width ?? 1;
    context.setLineDash(shape.dashed ? DASHES : []);
    context.stroke(path);
  }
  context.globalAlpha = 1;
}

const sprites = new Map<string, { canvas: HTMLCanvasElement; image: ImageData }>();
/** One call to drawImage costs about as much as handling this many pixels ourselves. */
const PIXELS_PER_CALL = 1000;
/** A canvas holds on to a layer until it is shown, so one that two shared would be copied. */
const layers = new WeakMap<Context, { context: Context; image: ImageData }>();

/** Stamp a sprite of one colour into a layer of pixels, and draw the layer once. */
function paintCrowd(context: Context, shape: Stamps, sprite: ImageData, ratio: number): void {
  const { width, height } = context.canvas;
  let layer = layers.get(context);
  if (layer?.image.width !== width || layer.image.height !== height) {
    layer = { context: blank(width, height), image: new ImageData(width, height) };
    layers.set(context, layer);
  }
  const pixels = new Uint32Array(layer.image.data.buffer).fill(0);
  const stamp = new Uint32Array(sprite.data.buffer);
  const side = sprite.width;
  const colour = stamp[(side * side + side) / 2] & 0xffffff;
  const inked = [...stamp.keys()].filter((k) => stamp[k] >>> 24);
  const offsets = inked.map(
    (k) => (Math.floor(k / side) - side / 2) * width + (k % side) - side / 2,
  );
  const alphas = inked.map((k) => stamp[k] >>> 24);
  for (let i = 0; i < shape.x.length; i++) {
    const centre = Math.round(shape.y[i] * ratio) * width + Math.round(shape.x[i] * ratio);
    for (let k = 0; k < offsets.length; k++) {
      const under = pixels[centre + offsets[k]] >>> 24;
      pixels[centre + offsets[k]] = ((under + (alphas[k] * (255 - under)) / 255) << 24) | colour;
    }
  }
  layer.context.putImageData(layer.image, 0, 0);
  context.drawImage(layer.context.canvas, 0, 0);
}

/** Copying a small picture is many times faster than filling the same outline again. */
function paintStamps(context: Context, shape: Stamps, palette: Palette, ratio: number): void {
  const { d, fill, stroke, width, opacity } = shape;
  const half = Math.ceil((shape.radius * 1.5 + 2) * ratio);
  const key = [d, fill && palette[fill], stroke && palette[stroke], width, opacity, ratio].join();
  let sprite = sprites.get(key);
  if (!sprite) {
    const small = blank(2 * half, 2 * half);
    small.setTransform(ratio, 0, 0, ratio, half, half);
    paintOutline(small, shape, palette);
    sprite = { canvas: small.canvas, image: small.getImageData(0, 0, 2 * half, 2 * half) };
    sprites.set(key, sprite);
  }
  context.resetTransform();
  const area = context.canvas.width * context.canvas.height;
  if (!stroke && shape.x.length * PIXELS_PER_CALL > area + 100 * PIXELS_PER_CALL) {
    paintCrowd(context, shape, sprite.image, ratio);
  } else {
    for (let i = 0; i < shape.x.length; i++) {
      const [x, y] = [Math.round(shape.x[i] * ratio), Math.round(shape.y[i] * ratio)];
      context.drawImage(sprite.canvas, x - half, y - half);
    }
  }
  context.scale(ratio, ratio);
}

function paintShape(context: Context, shape: Shape, palette: Palette, ratio: number): void {
  if (shape.kind === "outline") paintOutline(context, shape, palette);
  else if (shape.kind === "stamps") paintStamps(context, shape, palette, ratio);
  else if (shape.kind === "raster") {
    const { left, top, right, bottom } = shape.box;
    context.imageSmoothingEnabled = shape.smooth;
    context.drawImage(rasterImage(shape, palette), left, top, right - left, bottom - top);
  } else {
    context.font = `${shape.bold ? 600 : 400} ${shape.size}px ${FONT}`;
    context.textAlign = shape.anchor === "middle" ? "center" : shape.anchor;
    context.fillStyle = palette[shape.fill];
    context.translate(shape.x, shape.y);
    if (shape.upright) context.rotate(-Math.PI / 2);
    if (shape.halo) {
      context.strokeStyle = palette.paper;
      context.lineWidth = 3;
      context.setLineDash([]);
      context.strokeText(shape.text, 0, 0);
    }
    context.fillText(shape.text, 0, 0);
    context.setTransform(ratio, 0, 0, ratio, 0, 0);
  }
}

/** `ratio` is the number of the canvas's own pixels to each of the drawing's. */
export function paintCanvas(
  canvas: HTMLCanvasElement,
  drawing: Drawing,
  palette: Palette,
  ratio: number,
): void {
  const [width, height] = [Math.round(drawing.width * ratio), Math.round(drawing.height * ratio)];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  // Stretching it by even a fraction of a pixel to fill its box would blur it.
  Object.assign(canvas.style, { width: `${width / ratio}px`, height: `${height / ratio}px` });
  const context = canvas.getContext("2d") as Context;
  const paint = (shapes: Shape[]) => {
    for (const shape of shapes) paintShape(context, shape, palette, ratio);
  };
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
  context.fillStyle = palette.paper;
  context.fillRect(0, 0, drawing.width + 1, drawing.height + 1);
  context.textBaseline = "middle";
  context.lineJoin = "round";
  paint(drawing.behind);
  context.save();
  const { left, top, right, bottom } = drawing.box;
  context.beginPath();
  context.rect(
    Math.round(left),
    Math.round(top),
    Math.round(right - left),
    Math.round(bottom - top),
  );
  context.clip();
  paint(drawing.inside);
  context.restore();
  paint(drawing.above);
}
