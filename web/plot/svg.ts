/** Paint a drawing as SVG, for reports and for the page without scripts. */
import { rasterImage } from "./canvas";
import type { Palette } from "./palette";
import { at, DASHES, type Drawing, FONT, type Outline, type Shape, type Stamps } from "./shapes";

/** Text made safe for HTML and XML, which also forbids control characters. */
export function escaped(text: string): string {
  return text.replace(/\p{Cc}/gu, " ").replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

function tag(name: string, attributes: Record<string, unknown>, content = ""): string {
  const written = Object.entries(attributes)
    .filter(([, value]) => value !== undefined && value !== false)
    .map(([key, value]) => ` ${key}="${escaped(String(value))}"`);
  return `<${name}${written.join("")}>${content}</${name}>`;
}

function paintOf({ fill, stroke, width, dashed, opacity }: Outline | Stamps, palette: Palette) {
  return {
    fill: fill ? palette[fill] : "none",
    stroke: stroke && palette[stroke],
    "stroke-width": width,
    "stroke-dasharray": dashed ? DASHES.join(" ") : undefined,
    [fill ? "fill-opacity" : "stroke-opacity"]: opacity,
  };
}

function element(shape: Shape, palette: Palette): string {
  switch (shape.kind) {
    case "outline":
      return tag("path", { d: shape.d, ...paintOf(shape, palette) });
    case "stamps": {
      const stamp = (x: number, i: number) =>
        tag("path", { d: shape.d, transform: `translate(${at(x, shape.y[i])})` });
      return tag("g", paintOf(shape, palette), shape.x.map(stamp).join(""));
    }
    case "raster": {
      const { left: x, top: y, right, bottom } = shape.box;
      const href = rasterImage(shape, palette).toDataURL();
      const size = { width: right - x, height: bottom - y, preserveAspectRatio: "none" };
      return tag("image", { x, y, ...size, href });
    }
    case "label": {
      const attributes = {
        transform: `translate(${at(shape.x, shape.y)})${shape.upright ? " rotate(-90)" : ""}`,
        dy: "0.35em",
        fill: palette[shape.fill],
        "font-size": shape.size.toFixed(1),
        "font-weight": shape.bold && 600,
        "text-anchor": shape.anchor,
      };
      // The halo is a copy underneath, since some readers of SVG lack `paint-order`.
      const halo = { fill: palette.paper, stroke: palette.paper, "stroke-width": 3 };
      const copies = shape.halo ? [{ ...halo, "aria-hidden": true }, {}] : [{}];
      const text = escaped(shape.text);
      return copies.map((paint) => tag("text", { ...attributes, ...paint }, text)).join("");
    }
  }
}

export function paintSvg(drawing: Drawing, palette: Palette, description: string): string {
  const { width, height, box, margin = 0 } = drawing;
  const paint = (shapes: Shape[]) => shapes.map((shape) => element(shape, palette)).join("");
  const inner = { width: box.right - box.left, height: box.bottom - box.top };
  // A nested svg clips without an id, so that several figures can share a page.
  const viewBox = `${box.left} ${box.top} ${inner.width} ${inner.height}`;
  const parts = [
    tag("title", {}, escaped(description)),
    tag("rect", { x: -margin, y: -margin, width, height, fill: palette.paper }),
    paint(drawing.behind),
    tag("svg", { x: box.left, y: box.top, ...inner, viewBox }, paint(drawing.inside)),
    paint(drawing.above),
  ];
  const whole = { width, height, viewBox: `${-margin} ${-margin} ${width} ${height}`, role: "img" };
  const style = { "font-family": FONT, "stroke-linejoin": "round" };
  return tag("svg", { xmlns: "http://www.w3.org/2000/svg", ...whole, ...style }, parts.join(""));
}
