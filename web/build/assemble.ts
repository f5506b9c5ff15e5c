/** Write the site's page and the one-file page: `assemble.ts WORK SITE ONE_FILE`. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { assemblePage, type PageParts } from "../export/html";

const [work, site, oneFile] = process.argv.slice(2);
const read = (name: string) => readFileSync(join(work, name), "utf8");

const parts = {
  policy: read("policy.txt"),
  style: read("main.css"),
  program: read("main.js"),
  manifest: read("manifest.json"),
  title: "Fitlens",
  home: "",
  staticHtml: read("static.html"),
};

async function write(path: string, assets: PageParts["assets"]): Promise<void> {
  writeFileSync(path, new Uint8Array(await assemblePage({ ...parts, assets }).arrayBuffer()));
}

const listed: Record<string, { file: string }> = JSON.parse(parts.manifest).assets;
await write(join(site, "index.html"), []);
await write(
  oneFile,
  Object.entries(listed).map(([name, { file }]) => [name, readFileSync(join(site, file))]),
);
