/** A figure as a picture for a report: always on white, and the same size on every screen. */
import type { Figure } from "../engine/view";
import { paintCanvas } from "../plot/canvas";
import { layout, type Size } from "../plot/layout";
import { PALETTES } from "../plot/palette";
import { paintSvg } from "../plot/svg";

const PAGE_WIDE: Size = { width: 720, height: 450, fontSize: 15 };
/** 2,160 pixels, which is over 300 to the inch across a page. */
const PNG_DENSITY = 3;

export function figureSvg(figure: Figure, size = PAGE_WIDE): string {
  return paintSvg(layout(figure, size), PALETTES.light, figure.description);
}

export function svgFile(figure: Figure, name: string): File {
  return new File([figureSvg(figure)], `${name}.svg`, { type: "image/svg+xml" });
}

export async function pngFile(figure: Figure, name: string): Promise<File> {
  const canvas = document.createElement("canvas");
  paintCanvas(canvas, layout(figure, PAGE_WIDE), PALETTES.light, PNG_DENSITY);
  const picture = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  if (!picture) throw new Error("This browser could not make the picture. Try SVG.");
  return new File([picture], `${name}.png`, { type: picture.type });
}
