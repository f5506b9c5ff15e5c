/** The user's own Python, in an interpreter apart from the page's, so that it can break nothing. */

import { LATER_PACKS } from "../engine/packs";
import { Python, Stopped } from "../engine/python";
import { store } from "../work/store";

const CRASHED = "Python ended before the code had finished, perhaps for lack of memory.";

class Console {
  status: "idle" | "starting" | "running" | "done" | "stopped" = "idle";
  output = "";
  error = "";
  onChange = () => {};
  private python?: Python;
  private frame = 0;
  /** The code and the version of the data that the last run was given. */
  private ran = { code: "", changes: 0 };

  get busy(): boolean {
    return this.status === "starting" || this.status === "running";
  }

  set(changes: Partial<Console>): void {
    Object.assign(this, changes);
    this.onChange();
  }

  async run(): Promise<void> {
    if (this.busy) return;
    this.ran.code = "";
    this.set({ status: this.python ? "running" : "starting", output: "", error: "" });
    this.python ??= new Python(undefined, (text) => this.hear(text));
    const python = this.python;
    try {
      await python.ready;
      // A call that lacked a module would be made again, and the user's code must run only once.
      for (const pack of LATER_PACKS) await python.install(pack);
      const code = store.document.code ?? (await store.ask({ id: "code" }));
      const columns = await store.ask({ id: "columns" });
      if (python !== this.python) return;
      this.ran = { code, changes: store.document.changes };
      this.set({ status: "running" });
      const { error } = await python.call<{ error: string }>(
        "fitlens_app.console",
        "run",
        code,
        columns,
      );
      this.set({ status: "done", error });
    } catch (error) {
      if (python !== this.python) return;
      const crashed = this.status === "running" || error instanceof Stopped;
      this.stop();
      this.set({ status: "done", error: crashed ? CRASHED : (error as Error).message });
    }
  }

  /** End the interpreter, which frees its memory. The next run starts a clean one. */
  stop(): void {
    this.python?.stop();
    this.python = undefined;
    if (this.busy) this.set({ status: "stopped" });
  }

  /** Whether the output is that of other code, or other data, than are on screen. */
  isOutOfDate(code: string): boolean {
    const isSame = code === this.ran.code && store.document.changes === this.ran.changes;
    return this.status === "done" && this.ran.code !== "" && !isSame;
  }

  /** Stop, and forget the last run. */
  clear(): void {
    this.stop();
    this.set({ status: "idle", output: "", error: "" });
  }

  private hear(text: string): void {
    if (!this.busy) return;
    this.output += text;
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => this.onChange());
  }
}

export const ownPython = new Console();
