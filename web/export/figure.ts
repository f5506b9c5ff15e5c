/** A figure as a picture for a report: always on white, and the same size on every screen. */
import type { Figure } from "../engine/view";
import { paintCanvas } from "../plot/canvas";
import { paragraphs } from "../plot/labels";
import { layout, type Size } from "../plot/layout";
import { PALETTES } from "../plot/palette";
import type { Drawing } from "../plot/shapes";
import { paintSvg } from "../plot/svg";

export const PAGE_WIDE = { width: 720, height: 450 };
/** Over 300 pixels to the inch, across a page or a column. */
const pngDensity = (width: number) => (width < PAGE_WIDE.width ? 4 : 3);

/** Small figures get smaller type, but none below 8 points. */
export function withType({ width, height }: typeof PAGE_WIDE): Size {
  return { width, height, fontSize: Math.max(11, Math.min(width / 48, height / 20, 20)) };
}

/** The figure keeps its size, and the picture grows to hold a caption under it. */
export function captioned(figure: Figure, caption: string, size: Size): Drawing {
  const margin = Math.round(size.fontSize * 0.8);
  const [width, height] = [size.width - 2 * margin, size.height - 2 * margin];
  const drawing = layout(figure, { ...size, width, height });
  const { shapes, bottom } = paragraphs(caption, height, width, size.fontSize);
  const above = [...drawing.above, ...shapes];
  return { ...drawing, width: size.width, height: bottom + 2 * margin, margin, above };
}

export function figureSvg(figure: Figure, caption: string, size = withType(PAGE_WIDE)): string {
  return paintSvg(captioned(figure, caption, size), PALETTES.light, figure.description);
}

export async function pngFile(figure: Figure, caption: string, size: Size, name: string) {
  const [drawing, density] = [captioned(figure, caption, size), pngDensity(size.width)];
  const [drawn, canvas] = [document.createElement("canvas"), document.createElement("canvas")];
  paintCanvas(drawn, drawing, PALETTES.light, density);
  paintCanvas(canvas, { ...drawing, behind: [], inside: [], above: [] }, PALETTES.light, density);
  const margin = drawing.margin ?? 0;
  const [width, height] = [drawn.width / density, drawn.height / density];
  canvas.getContext("2d")?.drawImage(drawn, margin, margin, width, height);
  const picture = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  if (!picture) throw new Error("This browser could not make the picture. Try SVG.");
  return new File([picture], `${name}.png`, { type: picture.type });
}
