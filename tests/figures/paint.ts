/** Paint each figure in a file of views with the page's own layout and SVG painter. */
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import type { Result, View } from "../../web/engine/view";
import { decode } from "../../web/engine/wire";
import { captioned } from "../../web/export/figure";
import { PALETTES } from "../../web/plot/palette";
import type { Shape } from "../../web/plot/shapes";
import { paintSvg } from "../../web/plot/svg";
import { present } from "../../web/work/present";

const SIZE = { width: 560, height: 340, fontSize: 13 };

/** Node has no canvas with which to encode a picture, so a digest of its pixels stands for it. */
function withoutCanvas(shape: Shape): Shape {
  if (shape.kind !== "raster") return shape;
  const { box, columns, alpha, fill } = shape;
  const text = `${columns} columns: ${createHash("sha1").update(alpha).digest("hex")}`;
  return { kind: "label", text, x: box.left, y: box.top + 9, size: 9, fill, anchor: "start" };
}

const [input, folder] = process.argv.slice(2);
const examples = decode<Record<string, { view: View; hidden: Result[]; caption: string }>>(
  JSON.parse(readFileSync(input, "utf8")),
);
for (const [name, { view, hidden, caption }] of Object.entries(examples)) {
  const [figure] = present(view, hidden, []).scene.figures;
  const drawing = captioned(figure, caption, SIZE);
  const inside = drawing.inside.map(withoutCanvas);
  const svg = paintSvg({ ...drawing, inside }, PALETTES.light, figure.description);
  writeFileSync(`${folder}/${name}.svg`, `${svg.replace(/><(?!\/)/g, ">\n<")}\n`);
}
