/** The loop: an action goes to Python with the state, and a new state and view come back. */

import { AssetError, manifest } from "../engine/assets";
import { Engine, type Snapshot, type Status } from "../engine/engine";
import { Stopped } from "../engine/python";
import { loadContent, pageOf } from "../engine/routes";
import type { Action, Reply, View } from "../engine/view";
import { decode } from "../engine/wire";
import { Desk } from "./desk";
import { present } from "./present";
import { PLAIN, type Presentation, type Result } from "./presentation";

/** A change to make to a page, or, with none of the optional parts, a fresh look at it. */
interface Job {
  route: string;
  desk: Desk;
  action?: Action;
  /** Actions of one gesture, such as a drag, replace each other in the queue and undo as one. */
  gesture?: symbol;
  file?: Uint8Array;
  travel?: "undo" | "redo";
  restore?: Snapshot;
  done?: (error: string | null) => void;
}

const INSTEAD = "What you see here is Fitlens’s own example.";
const NO_FILE = { error: "The data of this view are missing." };
const SLOW_MS = 400;
/** Every field of a state is bounded, but a stranger could set many near their bounds at once. */
const LONGEST_OPENING_MS = 60_000;

class Store {
  route = "home";
  /** The view as Python gave it. Null until there is something true to show for this route. */
  whole: View | null = null;
  status: Status = "loading";
  failure = "";
  /** The fraction done of Python's download, or of a long job. */
  progress = 0;
  slow = false;
  message = "";
  /** A way past a refusal, offered for as long as that is the message. */
  remedy?: { message: string; label: string; act: () => void };
  /** While the user drags, axes stay still. */
  dragging = false;
  projector = false;
  embedded = false;
  /** The desk in use for each page that has been visited. */
  readonly desks = new Map<string, Desk>();
  newDesk = (page: string): Desk => new Desk(page);

  private presented: { from: unknown[]; view: View | null } = { from: [], view: null };
  private readonly listeners = new Set<() => void>();
  private readonly engine = new Engine((fraction) => this.set({ progress: fraction }));
  /** The first job is the one that Python is working on. */
  private readonly jobs: Job[] = [];
  private working = false;

  get started(): boolean {
    return this.engine.started;
  }

  get busy(): boolean {
    return this.jobs.length > 0 && this.status !== "failed";
  }

  get desk(): Desk {
    return this.deskOf(this.route);
  }

  /** The state and file of the document on screen. It is a new object after every change. */
  get snapshot(): Snapshot {
    return this.desk.present;
  }

  get presentation(): Presentation {
    return this.desk.presentation;
  }

  /** The results that are hidden just now. */
  get hidden(): Result[] {
    return this.desk.hidden;
  }

  /** Whether a part, such as `undo`, is there. An embed's omitted parts must not answer keys. */
  shows(part: string): boolean {
    return !this.omitted.includes(part);
  }

  setDragging(dragging: boolean): void {
    this.set({ dragging });
  }

  get document(): Desk {
    return this.desk;
  }

  get omitted(): string[] {
    return (this.embedded ? this.desk.presentation : PLAIN).omitted;
  }

  /** The view to draw: without the results that are hidden and the parts that are omitted. */
  get view(): View | null {
    const { hidden } = this.desk;
    const from = [this.whole, hidden, this.omitted];
    if (from.some((part, i) => part !== this.presented.from[i])) {
      const view = this.whole && present(this.whole, hidden, this.omitted);
      this.presented = { from, view };
    }
    return this.presented.view;
  }

  /** Actions that the view does not reflect yet, so that controls can show them at once. */
  get pending(): Action[] {
    return this.jobs.flatMap((job) => (this.isShowing(job) && job.action) || []);
  }

  /** A field's value as the user last set it, which may be ahead of the view's. */
  latest<T>(id: string, shown: T): T {
    const action = this.pending.findLast((pending) => pending.id === id);
    return action ? (action.value as T) : shown;
  }

  deskOf(route: string): Desk {
    const desk = this.desks.get(pageOf(route)) ?? this.newDesk(pageOf(route));
    this.desks.set(pageOf(route), desk);
    return desk;
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  set(changes: Partial<Store>): void {
    Object.assign(this, changes);
    for (const listener of this.listeners) listener();
  }

  /** Show a route, from a rendering made earlier if there is one for its state. */
  async show(route: string): Promise<void> {
    const desk = this.deskOf(route);
    this.set({ route, whole: null, message: "" });
    try {
      const content = manifest.pages[pageOf(route)] ?? (await loadContent(pageOf(route)));
      await desk.loaded;
      if (!this.isShowing({ route, desk })) return;
      const known = () => {
        if (this.jobs.some((job) => job.restore && job.desk === desk)) return null;
        if (desk.present.state === null) return decode<{ view: View }>(content.views[route]).view;
        return desk.changed ? null : (desk.views[route] ?? null);
      };
      const message = desk.problem ? `${desk.problem} ${INSTEAD}` : this.message;
      this.set({ whole: this.whole ?? known(), message });
    } catch (error) {
      this.set({ status: "failed", failure: (error as Error).message });
    }
  }

  /** Have Python compute the current view, starting Python if need be. */
  refresh(): void {
    this.enqueue({ route: this.route });
  }

  /** Resolves to null, or to the message with which Python refused the action. */
  dispatch(action: Action, options: Pick<Job, "gesture" | "file"> = {}): Promise<string | null> {
    return new Promise((done) => this.enqueue({ route: this.route, action, ...options, done }));
  }

  travel(travel: "undo" | "redo"): void {
    this.enqueue({ route: this.route, travel });
  }

  /** Put a page into a state from elsewhere. Python checks it first, and Undo takes it back. */
  restore(route: string, restore: Snapshot): Promise<string | null> {
    return new Promise((done) => this.enqueue({ route, restore, done }));
  }

  /** Ask Python for something that is not part of the view, such as rows or an export. */
  async ask<T>(query: Action): Promise<T> {
    const reply = await this.engine.ask<T>(this.route, this.desk.present, query);
    if (reply.error) throw new Error(reply.error);
    return reply.answer;
  }

  /** Resolves when the view shows all that the user has done, or Python has failed. */
  settled(): Promise<void> {
    return new Promise((resolve) => {
      const check = () => {
        const changing = this.jobs.some((job) => job.action || job.restore || job.travel);
        if (this.status !== "failed" && this.busy && (changing || !this.whole)) return;
        unsubscribe();
        resolve();
      };
      const unsubscribe = this.subscribe(check);
      check();
    });
  }

  /** Give up what Python is doing. The state is here, so a new Python carries on from it. */
  cancel(reason = "Opening was cancelled."): void {
    const { desk } = this.jobs[0] ?? {};
    if (desk?.unproven) this.abandon(desk, reason);
    for (const job of this.jobs.splice(0)) job.done?.("Cancelled.");
    this.engine.stop();
    this.refresh();
  }

  retry(): void {
    this.set({ status: "loading", progress: 0 });
    if (!this.whole) this.show(this.route);
    this.refresh();
  }

  private isShowing({ route, desk }: Pick<Job, "route" | "desk">): boolean {
    return route === this.route && desk === this.desk;
  }

  private abandon(desk: Desk, reason: string): void {
    desk.abandon();
    desk.problem = reason.replace(" Your work is kept.", "");
    if (desk === this.desk) this.show(this.route);
  }

  private enqueue(request: Omit<Job, "desk">): void {
    const job = { ...request, desk: this.deskOf(request.route) };
    const last = this.jobs.length - 1;
    const stale = job.gesture && last > 0 && this.jobs[last].gesture === job.gesture;
    if (stale) this.jobs.pop()?.done?.(null);
    this.jobs.push(job);
    if (!this.working && this.status !== "failed") this.work();
    this.set(job.action || job.travel ? { message: "" } : {});
  }

  private async work(): Promise<void> {
    this.working = true;
    try {
      while (this.jobs.length > 0) {
        if (!this.engine.started) {
          const starting = this.engine.start();
          this.set({ status: "loading", progress: 0 });
          await starting;
        }
        await this.jobs[0]?.desk.loaded;
        if (this.jobs.length > 0) await this.run(this.jobs[0]);
      }
    } catch (error) {
      this.set({ status: "failed", failure: (error as Error).message });
    }
    this.working = false;
  }

  private async run(job: Job): Promise<void> {
    const { desk } = job;
    const isLook = !job.action && !job.restore && !job.travel;
    const from = job.restore ?? (job.travel && desk.peek(job.travel)) ?? desk.present;
    const file = job.file ?? from.file;
    const timer = setTimeout(() => this.set({ slow: true }), SLOW_MS);
    const giveUp = () => this.cancel("This link was stopped, as it needs over a minute to open.");
    const isStrange = desk.unproven && desk.source.startsWith("link");
    const limit = isStrange ? setTimeout(giveUp, LONGEST_OPENING_MS) : undefined;
    this.progress = 0;
    const stepping = this.engine.step(job.route, { state: from.state, file }, job.action);
    const reply = await Promise.all([stepping, loadContent(pageOf(job.route))])
      // Python still holds the last file, which a state that came without its own must not use.
      .then(([stepped]) => ("view" in stepped && stepped.uses_file && !file ? NO_FILE : stepped))
      .catch((error) => this.explain(error, job))
      .finally(() => [timer, limit].forEach(clearTimeout));
    this.slow = false;
    if (this.jobs[0] !== job) return; // It was cancelled.
    this.jobs.shift();

    if ("error" in reply) {
      if (desk.unproven && isLook) {
        this.jobs.push(job);
        return this.abandon(desk, reply.error);
      }
      const unsure = this.status !== "ready" || !this.engine.started || !this.whole;
      if (unsure && !isLook) this.jobs.push({ route: this.route, desk: this.desk });
      this.set({ message: reply.error, status: isLook ? "ready" : this.status });
      job.done?.(reply.error);
      return;
    }
    const snapshot = { state: reply.state, file: reply.uses_file ? file : null };
    if (job.travel) desk.travel(job.travel);
    else if (job.restore || reply.edited) desk.record(snapshot, job.gesture);
    else if (job.action) desk.present = snapshot;
    desk.unproven = false;
    if (!isLook) desk.problem = "";
    if (this.status !== "ready") this.engine.prepare();
    this.set({ status: "ready", whole: this.isShowing(job) ? reply.view : this.whole });
    job.done?.(null);
  }

  /** A change that fails is dropped. If a mere look fails there is no way on, so that is thrown. */
  private explain(error: Error, job: Job): Reply {
    const isCurrent = this.jobs[0] === job;
    if (isCurrent && job.desk.unproven && !(error instanceof AssetError)) {
      return { error: "Python stopped while it was opening this, perhaps for want of memory." };
    }
    if (!job.action && isCurrent) throw error;
    if (error instanceof AssetError) return { error: `${error.message} Please try again.` };
    if (!(error instanceof Stopped)) console.error(error);
    return {
      error: "Python stopped before it had finished, and was restarted. Your work is kept.",
    };
  }
}

export const store = new Store();
