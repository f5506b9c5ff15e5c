/** Bundle the scripts and styles into a work folder. */
import { type BuildOptions, build } from "esbuild";
import { PALETTES, type Palette } from "../plot/palette";

const OLDEST_BROWSERS = ["chrome111", "safari16.4", "firefox121"];
const work = process.argv[2];

const variables = (palette: Palette) =>
  `:root{${Object.entries(palette)
    .map(([name, colour]) => `--${name}:${colour}`)
    .join(";")}}`;
const dark = `@media screen and (prefers-color-scheme:dark){${variables(PALETTES.dark)}}`;
const common: BuildOptions = { bundle: true, minify: true, target: OLDEST_BROWSERS, outdir: work };
await Promise.all([
  build({ ...common, entryPoints: ["web/engine/serviceWorker.ts"] }),
  build({
    ...common,
    entryPoints: { main: "web/start.ts" },
    banner: { css: variables(PALETTES.light) + dark },
  }),
  build({
    ...common,
    entryPoints: ["web/engine/worker.ts"],
    // Its real address is a data: URL that holds all of it, and is slow to parse or to quote.
    define: { "import.meta.url": '"fitlens://python/"' },
    footer: { js: "//# sourceURL=worker.js" },
    external: ["node:*", "ws"],
    logLevel: "error",
  }),
]);
