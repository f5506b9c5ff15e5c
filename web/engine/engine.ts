/** Keeps one Python running for the page: starts it, restarts it, and hands it the user's file. */
import { AssetError } from "./assets";
import { keepForOffline } from "./offline";
import { Python } from "./python";
import type { Action, Answer, Failure, Query, QueryId, Reply } from "./view";

/** All that there is to know about a page: Python's state, and the file that it may refer to. */
export interface Snapshot {
  /** JSON that only Python reads. Null is the page as it first opens. */
  state: string | null;
  file: Uint8Array | null;
}

export type Status = "loading" | "ready" | "failed";

const MODULE = "fitlens_app.engine";

export class Engine {
  private python?: Python;
  private file: Uint8Array | null = null;
  private lastCall: Promise<unknown> = Promise.resolve();

  constructor(private readonly onProgress: (fraction: number) => void) {}

  get started(): boolean {
    return this.python !== undefined && !this.python.stopped;
  }

  /** Resolves when Python can be called. After a failure, the next call starts afresh. */
  async start(): Promise<Python> {
    if (!this.started) this.stop();
    this.python ??= new Python(this.onProgress);
    const python = this.python;
    try {
      await python.ready;
    } catch (error) {
      if (python === this.python) this.stop();
      throw error;
    }
    return python;
  }

  stop(): void {
    this.python?.stop();
    this.python = undefined;
    this.file = null;
  }

  /** Fetch what most visits go on to need. If this fails, the call that needs it says so. */
  prepare(): void {
    const { python } = this;
    python
      ?.install("extra")
      .then(() => python.call(MODULE, "warm_up"))
      .then(keepForOffline)
      .catch(() => {});
  }

  step(route: string, snapshot: Snapshot, action?: Action): Promise<Reply> {
    return this.call("next_step", route, snapshot, action && JSON.stringify(action));
  }

  /** Rejects with Python's message, if it has no answer. */
  async ask<Id extends QueryId>(
    route: string,
    at: Snapshot,
    query: Query<Id>,
  ): Promise<Answer<Id>> {
    type Answered = { answer: Answer<Id> } | Failure;
    const reply = await this.call<Answered>("ask", route, at, JSON.stringify(query));
    if ("error" in reply) throw new Error(reply.error);
    return reply.answer;
  }

  /** Python holds one file, so a call waits for the last: they may be about different files. */
  private call<T>(name: string, route: string, at: Snapshot, request?: string): Promise<T> {
    const calling = this.lastCall.then(() => this.callNow<T>(name, route, at, request));
    this.lastCall = calling.catch(() => {});
    return calling;
  }

  private async callNow<T>(
    name: string,
    route: string,
    at: Snapshot,
    request?: string,
  ): Promise<T> {
    const python = await this.start();
    try {
      if (at.file && at.file !== this.file) {
        await python.call(MODULE, "receive_file", at.file);
        this.file = at.file;
      }
      return await python.call<T>(MODULE, name, route, at.state ?? undefined, request);
    } catch (error) {
      // Python's own errors come back as replies, so this interpreter can no longer be trusted.
      if (python === this.python && !(error instanceof AssetError)) this.stop();
      throw error;
    }
  }
}
