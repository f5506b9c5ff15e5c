/** Run a Python script in Pyodide under Node, on the packs in `dist/`: `shipped.ts SCRIPT ARGS…`. */
import { readdirSync, readFileSync, realpathSync } from "node:fs";
import { devNull } from "node:os";
import { loadPyodide } from "pyodide";
import xz from "xz-decompress";
import { LIBRARY, unpack } from "../../web/engine/packs";

process.on("uncaughtException", (error) => {
  console.error(error.message);
  process.exit(1);
});

async function pack(name: string): Promise<Uint8Array> {
  const file = readdirSync("dist/site/assets").find((entry) => entry.startsWith(`${name}.`));
  const stored = new Blob([readFileSync(`dist/site/assets/${file}`)]).stream();
  return new Uint8Array(await new Response(new xz.XzReadableStream(stored)).arrayBuffer());
}

const pyodide = await loadPyodide({
  stdLibURL: devNull,
  env: { PYTHONPATH: LIBRARY, PYTHONDONTWRITEBYTECODE: "1", CI: process.env.CI ?? "" },
  fsInit: async (files) => void unpack(files, await pack("boot")),
});
const startup = pyodide.pyimport("sitecustomize");
function install(content: Uint8Array): string[] {
  const paths = unpack(pyodide.FS, content);
  startup.notice_new_files();
  return paths;
}
install(await pack("numpy"));
startup.start();
install(await pack("core"));
install(await pack("extra"));
install(await pack("rest"));
startup.start_event_loop();
const [wheel] = install(await pack("workbooks"));
await pyodide.pyimport("micropip").install(`emfs:${wheel}`);

// The script sees the checkout at /project, with the reference files beside it.
pyodide.mountNodeFS("/project", process.cwd());
if (readdirSync("..").includes("shared")) pyodide.mountNodeFS("/shared", realpathSync("../shared"));
pyodide.FS.chdir("/project");
const [script, ...args] = process.argv.slice(2);
pyodide.pyimport("sys").argv = pyodide.toPy([script, ...args]);
pyodide.pyimport("runpy").run_path.callKwargs(script, { run_name: "__main__" });
