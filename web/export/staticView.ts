/** A view as plain HTML, for where scripts do not run. */
import type { Scene, Table } from "../engine/view";
import { BASE_FONT_SIZE, layout } from "../plot/layout";
import { PALETTES } from "../plot/palette";
import { escaped, paintSvg } from "../plot/svg";

const HOW_TO_RUN =
  "This is only a picture, because scripts are not running here. To use Fitlens, open it in a " +
  "current browser with JavaScript on. If this is a file in a preview, download it first. For a " +
  "working copy of your own, choose “Save offline copy” in Fitlens.";

const element = (name: string, text: string) => `<${name}>${escaped(text)}</${name}>`;

function table({ caption, columns, rows }: Table): string {
  const row = (name: string, cells: Table["rows"][0]) =>
    `<tr>${cells.map((cell) => element(name, typeof cell === "string" ? cell : cell.text)).join("")}</tr>`;
  const body = rows.map((cells) => row("td", cells)).join("");
  return `<div class="table"><table>${element("caption", caption)}${row("th", columns)}${body}</table></div>`;
}

export function staticHtml(title: string, scene: Scene | undefined, instructions = ""): string {
  const { figures = [], stats = [], sentences = [], tables = [] } = scene ?? {};
  const size = { width: 720, height: 400, fontSize: BASE_FONT_SIZE };
  return [
    `<main class="static-page stack">${element("h1", title)}<p class="sentence note">${HOW_TO_RUN}</p>`,
    ...instructions.split("\n").map((line) => line && element("p", line)),
    '<dl class="stats">',
    ...stats.map(({ label, text }) => `<div>${element("dt", label)}${element("dd", text)}</div>`),
    "</dl>",
    ...sentences.map(({ text, tone }) => `<p class="sentence ${tone}">${escaped(text)}</p>`),
    ...figures.map((figure) => paintSvg(layout(figure, size), PALETTES.light, figure.description)),
    ...tables.map(table),
    "</main>",
  ].join("");
}
