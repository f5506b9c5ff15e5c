/** A figure as a picture for a report: always on white, and the same size on every screen. */
import type { Figure } from "../engine/view";
import { paintCanvas } from "../plot/canvas";
import { paragraphs } from "../plot/labels";
import { layout, type Size } from "../plot/layout";
import { PALETTES } from "../plot/palette";
import type { Drawing } from "../plot/shapes";
import { paintSvg } from "../plot/svg";

const PAGE_WIDE: Size = { width: 720, height: 450, fontSize: 15 };
/** 2,160 pixels, which is over 300 to the inch across a page. */
const PNG_DENSITY = 3;

/** The figure keeps its size, and the picture grows to hold a caption under it. */
export function captioned(figure: Figure, caption: string, size: Size): Drawing {
  const drawing = layout(figure, size);
  const { shapes, bottom } = paragraphs(caption, size.height, size.width, size.fontSize);
  return { ...drawing, height: bottom, above: [...drawing.above, ...shapes] };
}

export function figureSvg(figure: Figure, caption: string, size = PAGE_WIDE): string {
  return paintSvg(captioned(figure, caption, size), PALETTES.light, figure.description);
}

export function svgFile(figure: Figure, caption: string, name: string): File {
  return new File([figureSvg(figure, caption)], `${name}.svg`, { type: "image/svg+xml" });
}

export async function pngFile(figure: Figure, caption: string, name: string): Promise<File> {
  const canvas = document.createElement("canvas");
  paintCanvas(canvas, captioned(figure, caption, PAGE_WIDE), PALETTES.light, PNG_DENSITY);
  const picture = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  if (!picture) throw new Error("This browser could not make the picture. Try SVG.");
  return new File([picture], `${name}.png`, { type: picture.type });
}
