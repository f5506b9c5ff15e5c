/** One Python interpreter in a worker, seen from the page. */
import { type Remote, transfer } from "comlink";
import { AssetError, readAsset } from "./assets";
import { TOO_OLD } from "./browsers";
import { Downloads } from "./downloads";
import { FORBIDDEN, launch } from "./launch";
import { LATER_PACKS, type PackName } from "./packs";
import { decode, type Kept } from "./wire";
import type { WorkerApi } from "./worker";

const EMPTY_MODULE = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0);

/** The interpreter ended, by `stop` or by itself, before it answered. */
export class Stopped extends Error {}

const asBytes = async (content: Response) => new Uint8Array(await content.arrayBuffer());

const asModule = (content: Response) =>
  WebAssembly.compileStreaming(content).catch((error) => {
    throw error instanceof WebAssembly.CompileError ? new AssetError(TOO_OLD) : error;
  });

export class Python {
  readonly ready: Promise<void>;
  stopped?: Stopped;
  private readonly ending = new AbortController();
  private api!: Remote<WorkerApi>;
  private readonly installed = new Map<PackName, Promise<void>>();
  private readonly kept: Kept = new Map();
  private readonly waiting = new Set<(reason: Stopped) => void>();

  /** `onProgress` hears the fraction done of the download, and later of any long call. */
  constructor(
    private readonly onProgress: (fraction: number) => void = () => {},
    private readonly onOutput: (text: string) => void = () => {},
  ) {
    this.ready = this.unlessStopped(() => this.start());
  }

  /** Call a Python function, loading further packs until it has every module that it needs. */
  call<T>(module: string, name: string, ...args: unknown[]): Promise<T> {
    return this.unlessStopped(async () => {
      for (const pack of [...LATER_PACKS, null]) {
        const wire = await this.api.call(module, name, args);
        if (wire) return decode<T>(wire, this.kept);
        if (pack) await this.install(pack);
      }
      throw new Error(`${module}.${name} needs a module that Fitlens does not carry.`);
    });
  }

  install(name: PackName): Promise<void> {
    const installing =
      this.installed.get(name) ??
      readAsset(name, asBytes).then((pack) => this.handOver(name, pack));
    this.installed.set(name, installing);
    installing.catch(() => this.installed.delete(name));
    return installing;
  }

  stop(reason = "Python was stopped."): void {
    this.stopped = new Stopped(reason);
    this.ending.abort();
    for (const reject of this.waiting) reject(this.stopped);
  }

  private unlessStopped<T>(work: () => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.stopped) return reject(this.stopped);
      this.waiting.add(reject);
      work()
        .then(resolve, reject)
        .finally(() => this.waiting.delete(reject));
    });
  }

  private async start(): Promise<void> {
    try {
      new WebAssembly.Module(EMPTY_MODULE);
    } catch {
      throw new Error(FORBIDDEN);
    }
    const downloads = new Downloads(this.onProgress);
    const launched = this.launch(downloads.read("worker", (content) => content.text()));
    const wasm = downloads.read("wasm", asModule);
    const boot = downloads.readNext("boot", asBytes);
    let started: Promise<unknown> = Promise.all([
      Promise.all([wasm, launched]).then(([module]) => this.api.receiveWasm(module)),
      Promise.all([boot, launched]).then(([pack]) => this.api.start(pack)),
    ]);
    // Each pack arrives while Python takes in the one before.
    for (const name of ["numpy", "core"] as const) {
      const arrived = downloads.readNext(name, asBytes);
      started = Promise.all([arrived, started]).then(([pack]) => this.handOver(name, pack));
    }
    await started;
  }

  private handOver(name: PackName, pack: Uint8Array<ArrayBuffer>): Promise<void> {
    return this.api.install(name, transfer(pack, [pack.buffer]));
  }

  private async launch(program: Promise<string>): Promise<void> {
    const { api } = await launch(program, {
      signal: this.ending.signal,
      onMessage: ({ data }) => {
        if (typeof data.progress === "number") this.onProgress(data.progress);
        if (typeof data.output === "string") this.onOutput(data.output);
      },
      onError: (event) => {
        event.preventDefault();
        this.stop(event.message);
      },
    });
    this.api = api;
  }
}
