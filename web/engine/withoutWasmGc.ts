/**
 * Turns wasm-gc off in a worker that asks for that by its name. Pyodide has two small modules that
 * use it, and does without either if it fails to compile. This must run before Pyodide loads.
 */

/** Pyodide's two are known by what they export. */
const EXPORTS = ["Jsv_GetError_import", "trampoline_call"];
const LARGEST_BYTES = 2000;

function refuseWasmGc(bytes: Uint8Array): void {
  const text = bytes.length < LARGEST_BYTES ? String.fromCharCode(...bytes) : "";
  const found = EXPORTS.find((name) => text.includes(name));
  if (!found) return;
  console.info(`Doing without ${found}, since wasm-gc can crash this device.`);
  throw new WebAssembly.CompileError();
}

if (self.name === "without wasm-gc") {
  const { compile, Module } = WebAssembly;
  WebAssembly.compile = async (bytes) => {
    refuseWasmGc(bytes as Uint8Array);
    return compile(bytes);
  };
  WebAssembly.Module = new Proxy(Module, {
    construct(_, [bytes]) {
      refuseWasmGc(bytes);
      return new Module(bytes);
    },
  });
}
