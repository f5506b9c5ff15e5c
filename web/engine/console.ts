/** The user's own Python, in an interpreter apart from the page's, so that it can break nothing. */

import { store } from "../work/store";
import { LATER_PACKS } from "./packs";
import { Python, Stopped } from "./python";

const CRASHED = "Python ended before the code had finished, perhaps for lack of memory.";

class Console {
  /** Null while the code follows the screen. It is kept here, so no link or saved page holds it. */
  edited: string | null = null;
  status: "idle" | "starting" | "running" | "done" | "stopped" = "idle";
  output = "";
  error = "";
  onChange = () => {};
  private python?: Python;
  private frame = 0;

  get busy(): boolean {
    return this.status === "starting" || this.status === "running";
  }

  set(changes: Partial<Console>): void {
    Object.assign(this, changes);
    this.onChange();
  }

  async run(): Promise<void> {
    if (this.busy) return;
    this.set({ status: this.python ? "running" : "starting", output: "", error: "" });
    this.python ??= new Python(undefined, (text) => this.hear(text));
    const python = this.python;
    try {
      await python.ready;
      // A call that lacked a module would be made again, and the user's code must run only once.
      for (const pack of LATER_PACKS) await python.install(pack);
      const code = this.edited ?? (await store.ask<string>({ id: "code" }));
      const columns = await store.ask({ id: "columns" });
      if (python !== this.python) return;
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

  private hear(text: string): void {
    if (!this.busy) return;
    this.output += text;
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => this.onChange());
  }
}

export const ownPython = new Console();
