/** What is on screen, and the way to change it. This is all that a component needs. */

import { manifest } from "../engine/assets";
import type { Snapshot, Status } from "../engine/engine";
import { loadContent, pageOf } from "../engine/routes";
import type { Action, Answer, Failure, Query, QueryId, View } from "../engine/view";
import { decode } from "../engine/wire";
import { announce, subscribe, until } from "./changes";
import { Visit, WorkDocument } from "./document";
import { type Change, commit, compute, explain, type Job } from "./jobs";
import { isEmbed } from "./mode";
import { notice } from "./notice";
import { present } from "./present";
import { PLAIN, type Presentation, type Result } from "./presentation";
import { Queue, type Queued } from "./queue";

const INSTEAD = "What you see here is Fitlens’s own example.";
/** Every field of a state is bounded, but a stranger could set many near their bounds at once. */
const LONGEST_OPENING_MS = 60_000;

class Store {
  route = "home";
  visit = new Visit("home", new WorkDocument("home"));
  /** The view as Python gave it. Null until there is something true to show for this route. */
  whole: View | null = null;
  /** While the user drags, axes do not move. */
  dragging = false;
  readonly queue = new Queue<Job>((job) => this.run(job));
  readonly subscribe = subscribe;
  private presented: { from: unknown[]; view: View | null } = { from: [], view: null };

  get document(): WorkDocument {
    return this.visit.document;
  }

  /** The state and file of the document. It is a new object after every change. */
  get snapshot(): Snapshot {
    return this.document.present;
  }

  get presentation(): Presentation {
    return this.document.presentation;
  }

  /** The results that are hidden just now. */
  get hidden(): Result[] {
    return this.document.hidden;
  }

  get omitted(): string[] {
    return (isEmbed ? this.presentation : PLAIN).omitted;
  }

  get status(): Status {
    return this.queue.status;
  }

  get busy(): boolean {
    return this.queue.busy;
  }

  /** The view to draw: without the results that are hidden and the parts that are omitted. */
  get view(): View | null {
    const from = [this.whole, this.hidden, this.omitted];
    if (from.some((part, i) => part !== this.presented.from[i])) {
      const view = this.whole && present(this.whole, this.hidden, this.omitted);
      this.presented = { from, view };
    }
    return this.presented.view;
  }

  /** Actions that the view does not reflect yet, so that controls can show them at once. */
  get pending(): Action[] {
    return this.queue.jobs.flatMap((job) =>
      this.isShowing(job) && "action" in job ? job.action : [],
    );
  }

  /** A field's value as the user last set it, which may be ahead of the view's. */
  latest<T>(id: string, shown: T): T {
    const action = this.pending.findLast((pending) => pending.id === id);
    return action && "value" in action ? (action.value as T) : shown;
  }

  /** Whether a part, such as `undo`, is there. An embed's omitted parts must not answer keys. */
  shows(part: string): boolean {
    return !this.omitted.includes(part);
  }

  setDragging(dragging: boolean): void {
    if (dragging === this.dragging) return;
    this.dragging = dragging;
    announce();
  }

  /** Show a route of a document, from a rendering made earlier if there is one for its state. */
  async show(route: string, visit: Visit): Promise<void> {
    Object.assign(this, { route, visit, whole: null, dragging: false });
    notice.dismiss();
    try {
      const content = manifest.pages[pageOf(route)] ?? (await loadContent(pageOf(route)));
      await visit.found;
      if (!this.isShowing({ route, visit })) return;
      const { present, opening, source, problem } = visit.document;
      if (present.state === null) this.whole ??= decode<{ view: View }>(content.views[route]).view;
      if (present === opening?.snapshot && route === source?.route)
        this.whole ??= source.view ?? null;
      if (problem) notice.show(`${problem} ${INSTEAD}`);
      announce();
    } catch (error) {
      this.queue.fail(error as Error);
    }
  }

  /** Resolves to null, or to the message with which Python refused the change. */
  change(change: Change & Pick<Queued, "gesture">): Promise<string | null> {
    const { route, visit } = this;
    return new Promise((done) => {
      this.queue.add({ ...change, route, visit, done });
      if (change.kind !== "look" && notice.text) notice.dismiss();
    });
  }

  dispatch(action: Action, { gesture }: Pick<Queued, "gesture"> = {}): Promise<string | null> {
    return this.change({ kind: "action", action, gesture });
  }

  travel(direction: "undo" | "redo"): void {
    if (this.shows("undo")) this.change({ kind: direction });
  }

  /** Have Python compute the current view, starting Python if need be. */
  refresh(): void {
    this.change({ kind: "look" });
  }

  /** Ask Python for something that is not part of the view, such as rows or an export. */
  ask<Id extends QueryId>(query: Query<Id>): Promise<Answer<Id>> {
    return this.queue.engine.ask(this.route, this.snapshot, query);
  }

  /** Resolves when the view shows all that the user has done, or Python has failed. */
  async settled(): Promise<void> {
    await this.visit.found;
    const isChanging = () => this.queue.jobs.some(({ kind }) => kind !== "look");
    await until(() => !this.busy || (!isChanging() && !!this.whole));
  }

  /** Give up what Python is doing. The state is here, so a new Python carries on from it. */
  cancel(reason = "Opening was cancelled."): void {
    const visit = this.queue.jobs[0]?.visit;
    this.queue.cancel();
    if (visit?.document.unproven) this.abandon(visit, reason);
    else this.refresh();
  }

  retry(): void {
    this.queue.recover();
    if (!this.whole) this.show(this.route, this.visit);
    this.refresh();
  }

  private isShowing({ route, visit }: Pick<Job, "route" | "visit">): boolean {
    return route === this.route && visit === this.visit;
  }

  private abandon(visit: Visit, reason: string): void {
    visit.document.abandon(reason);
    if (visit === this.visit) this.show(this.route, visit);
    this.refresh();
  }

  private async run(job: Job): Promise<string | null> {
    await job.visit.found;
    const { unproven, source } = job.visit.document;
    const isCancelled = () => this.queue.jobs[0] !== job;
    const giveUp = () => this.cancel("This link was stopped, as it needs over a minute to open.");
    const limit = unproven && source?.link ? setTimeout(giveUp, LONGEST_OPENING_MS) : undefined;
    const outcome = await compute(job, this.queue.engine)
      .catch((error) => (isCancelled() ? undefined : explain(error, job)))
      .finally(() => clearTimeout(limit));
    if (!outcome || isCancelled()) return null;
    if ("error" in outcome) return this.refuse(job, outcome);
    commit(job, outcome);
    this.queue.succeed();
    if (this.isShowing(job)) this.whole = outcome.view;
    return null;
  }

  private refuse(job: Job, { error, kind }: Failure): string {
    const isLook = job.kind === "look";
    if (isLook && job.visit.document.unproven) {
      this.abandon(job.visit, error);
      return error;
    }
    if (isLook) this.queue.succeed();
    else if (this.status !== "ready" || !this.queue.engine.started || !this.whole) this.refresh();
    const message = kind === "memory" || kind === "fault" ? `${error} Your work is kept.` : error;
    notice.show(message);
    return message;
  }
}

export const store = new Store();
