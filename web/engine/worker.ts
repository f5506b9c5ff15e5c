/** The worker: Pyodide, started from bytes that the page hands it. It fetches nothing. */
import "./withoutWasmGc";
import { expose, transfer } from "comlink";
import { loadPyodide, type PyodideAPI } from "pyodide";
import type { PyBuffer, PyProxy } from "pyodide/ffi";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { info } from "pyodide/pyodide-lock.json";
import { LIBRARY, type PackName, unpack } from "./packs";
import type { Wire } from "./wire";

let pyodide: PyodideAPI;
let startup: PyProxy;
let receiveWasm: (wasm: WebAssembly.Module) => void;
const compiled = new Promise<WebAssembly.Module>((resolve) => {
  receiveWasm = resolve;
});

function bytesOf(proxy: PyBuffer): Uint8Array<ArrayBuffer> {
  const buffer = proxy.getBuffer("u8");
  const copy = (buffer.data as Uint8Array).slice();
  buffer.release();
  proxy.destroy();
  return copy;
}

const api = {
  receiveWasm: (wasm: WebAssembly.Module) => receiveWasm(wasm),

  /** This gets as far as it can while the page is still compiling the wasm. */
  async start(boot: Uint8Array): Promise<void> {
    // Pyodide insists on fetching its binary and a zipped library; we already have both.
    self.fetch = async () => new Response();
    const failure = new Promise<never>((_, reject) => {
      WebAssembly.instantiateStreaming = async (_response, imports) => {
        const wasm = await compiled;
        const instance = WebAssembly.instantiate(wasm, imports);
        instance.catch(reject); // Pyodide would only log this, and wait for ever.
        return { module: wasm, instance: await instance };
      };
    });
    const loading = loadPyodide({
      indexURL: "fitlens://python/",
      lockFileContents: JSON.stringify({ info, packages: {} }),
      createPyodideModule,
      env: { PYTHONPATH: LIBRARY },
      fsInit: async (files) => void unpack(files, boot),
    });
    pyodide = await Promise.race([loading, failure]);
    startup = pyodide.pyimport("sitecustomize");
    pyodide.registerJsModule("page", {
      progress: (progress: number) => postMessage({ progress }),
      output: (output: string) => postMessage({ output }),
    });
    pyodide.pyimport("page");
  },

  async install(name: PackName, pack: Uint8Array): Promise<void> {
    const paths = unpack(pyodide.FS, pack);
    startup.notice_new_files();
    if (name === "numpy") startup.start();
    if (name === "rest") startup.start_event_loop();
    if (name === "workbooks")
      for (const path of paths) await pyodide.pyimport("micropip").install(`emfs:${path}`);
  },

  /** Call a Python function that returns the wire format. Null means that it needs another pack. */
  call(module: string, name: string, args: unknown[]): Wire | null {
    const result = startup.call_if_loaded(module, name, ...args);
    if (!result) return null;
    const wire = { json: result.get(0), numbers: bytesOf(result.get(1)).buffer };
    result.destroy();
    return transfer(wire, [wire.numbers]);
  },
};

export type WorkerApi = typeof api;
// In a frame, any window could send it messages, so there the page calls it directly.
if ("document" in self) Object.assign(self, { api });
else expose(api);
