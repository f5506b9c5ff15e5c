/** Assembles every HTML page of Fitlens: the build's two, a saved page, and an embed's preview. */

import { toDense } from "../engine/base116";
import template from "../index.html" with { type: "text" };
import { escaped } from "../plot/svg";

export interface PackedDocument {
  address: string;
  name: string;
  packed: Uint8Array;
}

export interface PageParts {
  policy: string;
  style: string;
  program: string;
  /** JSON. */
  manifest: string;
  title: string;
  /** The address of Fitlens on the web, where that is known. */
  home: string;
  /** HTML for where scripts do not run. */
  staticHtml: string;
  /** The page opens on the first of the documents, and `view` is the JSON of its view if small. */
  saved?: { documents: PackedDocument[]; view: string };
  assets: [name: string, content: Uint8Array][];
}

const jsonElement = (id: string, json: string) =>
  `<script type="application/json" id="${id}">${json.replaceAll("<", "\\u003c")}</script>`;

const bytesElement = (attributes: string, content: Uint8Array): BlobPart[] => [
  `<script type="text/plain" ${attributes}>`,
  toDense(content),
  "</script>",
];

function savedElement({ address, name, packed }: PackedDocument, place: number): BlobPart[] {
  const encoded = String(new URLSearchParams({ name })).slice("name=".length);
  const where = `data-address="${address}"`;
  const other = `class="saved" ${where} data-name="${encoded}"`;
  return bytesElement(place === 0 ? `id="saved" ${where}` : other, packed);
}

export function assemblePage({ saved, assets, ...parts }: PageParts): Blob {
  const slots: Record<string, BlobPart[]> = {
    policy: [parts.policy],
    title: [escaped(parts.title)],
    home: [escaped(parts.home)],
    style: [`<style id="style">${parts.style}</style>`],
    static: [parts.staticHtml],
    manifest: [jsonElement("manifest", parts.manifest)],
    saved: saved
      ? [...saved.documents.flatMap(savedElement), jsonElement("saved-view", saved.view)]
      : [],
    script: [`<script id="program" data-assets="${assets.length}">${parts.program}</script>`],
    assets: assets.flatMap(([name, content]) => bytesElement(`data-asset="${name}"`, content)),
  };
  const pieces = template.split(/\$(\w+)/).flatMap((text, i) => (i % 2 ? slots[text] : text));
  return new Blob(pieces, { type: "text/html" });
}
