/** Starts the worker's program: in a worker or, where the host forbids that, in a hidden frame. */
import { type Remote, wrap } from "comlink";
import { crashesWithWasmGc } from "./browsers";
import type { WorkerApi } from "./worker";

export interface Listener {
  /** Aborting it ends the program. */
  signal: AbortSignal;
  onMessage(event: MessageEvent): void;
  onError(event: ErrorEvent): void;
}

type Methods = Record<string, (...args: unknown[]) => unknown>;

export const FORBIDDEN =
  "The site that shows this page does not let it run Python. " +
  "Download the file and open it from your device, or open it in a tab of its own.";

/** The program reads this name as it loads, before any message could reach it. */
const name = crashesWithWasmGc(navigator) ? "without wasm-gc" : "";

/**
 * A worker from a data: URL starts even on file:// and in a sandbox, and obeys the page's policy.
 * A long URL is slow to load, so this one waits to be sent its program. Only WebKit, which refuses
 * a blob here, needs that as a URL too; escaping more of its characters would triple its length.
 */
const LAUNCHER = `data:text/javascript,${encodeURIComponent(String.raw`
  addEventListener("message", ({ data }) => {
    const type = "text/javascript";
    import(URL.createObjectURL(new Blob([data], { type })))
      .catch(() => import("data:" + type + "," + data.replace(/[%#\t\n\r]/g, encodeURIComponent)))
      .then(() => postMessage({ launched: true }), reportError);
  }, { once: true });`)}`;

function launched(target: EventTarget, listener: Listener): Promise<void> {
  return new Promise((resolve, reject) => {
    target.addEventListener("error", reject, { once: true, capture: true });
    target.addEventListener("message", (event) => {
      if (!(event as MessageEvent).data.launched) return listener.onMessage(event as MessageEvent);
      target.addEventListener("error", listener.onError as EventListener);
      resolve();
    });
  });
}

async function inWorker(program: Promise<string>, listener: Listener) {
  const worker = new Worker(LAUNCHER, { type: "module", name });
  listener.signal.addEventListener("abort", () => worker.terminate());
  const sent = program.then((text) => worker.postMessage(text));
  await Promise.all([sent, launched(worker, listener)]);
  return { api: wrap<WorkerApi>(worker) };
}

/** The frame shares the page's thread, so the page waits while Python works. */
async function inFrame(program: string, listener: Listener) {
  const frame = Object.assign(document.createElement("iframe"), { hidden: true, name });
  const inside = document.body.appendChild(frame).contentWindow as Window & { api: Methods };
  listener.signal.addEventListener("abort", () => frame.remove());
  const script = Object.assign(inside.document.createElement("script"), { text: program });
  inside.document.head.append(script);
  if (!inside.api) throw new Error(FORBIDDEN);
  inside.addEventListener("message", listener.onMessage);
  // Values are copied in and out as messages would be, since a frame has classes of its own.
  const methods = Object.entries(inside.api).map(([key, method]) => [
    key,
    async (...args: unknown[]) => structuredClone(await method(...inside.structuredClone(args))),
  ]);
  return { api: Object.fromEntries(methods) as Remote<WorkerApi> };
}

export async function launch(program: Promise<string>, listener: Listener) {
  return inWorker(program, listener).catch(async () => {
    const text = await program;
    return inFrame(text, listener).catch(() => Promise.reject(new Error(FORBIDDEN)));
  });
}
