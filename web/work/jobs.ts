/** One turn of the loop: Python applies a change to a document's state, and gives the view. */
import { AssetError } from "../engine/assets";
import type { Engine, Snapshot } from "../engine/engine";
import { Stopped } from "../engine/python";
import { loadContent } from "../engine/routes";
import type { Action, Failure, Reply, Success } from "../engine/view";
import { sameFile } from "./contents";
import type { Visit, WorkDocument } from "./document";
import { create } from "./library";
import { isAssignment, PLAIN } from "./presentation";
import type { Queued } from "./queue";
import { keepCopy } from "./saving";

export type Change =
  /** No change: a fresh view. */
  | { kind: "look" }
  /** With `refile`, the document's file changes too. */
  | { kind: "action"; action: Action; refile?: (file: Uint8Array | null) => Uint8Array }
  /** An action that can only be made once those before it are done. */
  | { kind: "later"; makeAction: () => Promise<Action> }
  /** An action that brings new data, and so starts a new document. */
  | { kind: "start"; action: Action; file?: Uint8Array }
  | { kind: "undo" | "redo" }
  /** Back to the document's base, or to what its link or saved page holds. */
  | { kind: "reset" | "restart" };

export type Job = Change & Queued & { route: string; visit: Visit };

const NO_FILE: Failure = { kind: "damaged", error: "The data of this view are missing." };

/** The document that Undo or Redo leads to, once its own steps have run out. */
const neighbour = (document: WorkDocument, side: "undo" | "redo") =>
  document.peek(side) ? undefined : document.neighbours[side];

async function request(job: Job): Promise<[from: Snapshot, action?: Action]> {
  const { document } = job.visit;
  const { present } = document;
  switch (job.kind) {
    case "look":
      return [present];
    case "action":
      return [job.refile ? { ...present, file: job.refile(present.file) } : present, job.action];
    case "later":
      return [present, await job.makeAction()];
    case "start":
      return [{ ...present, file: job.file ?? null }, job.action];
    case "undo":
    case "redo":
      return [document.peek(job.kind) ?? (neighbour(document, job.kind) ?? document).present];
    case "reset":
      return [present, { id: "reset" }];
    case "restart":
      return [document.opening?.snapshot ?? present, document.assignment];
  }
}

/** Python's reply, with the snapshot that it describes. Nothing is changed yet. */
export async function compute(job: Job, engine: Engine): Promise<Outcome | Failure> {
  const { document } = job.visit;
  const step = async (from: Snapshot, action?: Action): Promise<Outcome | Failure> => {
    const stepping: Promise<Reply> = engine.step(job.route, from, action);
    const [reply] = await Promise.all([stepping, loadContent(document.page)]);
    if ("error" in reply) return reply;
    // Python holds on to the last file, which a state that came without its own must not use.
    if (reply.uses_file && !from.file) return NO_FILE;
    return { ...reply, snapshot: { state: reply.state, file: reply.uses_file ? from.file : null } };
  };
  if (document.unproven && document.assignment) {
    const assigned = await step(document.present, document.assignment);
    if ("error" in assigned) return assigned;
    document.present = assigned.snapshot;
  }
  return step(...(await request(job)));
}

export type Outcome = Success & { snapshot: Snapshot };

/** New data never replace a document, unless it holds just the same. */
function started(before: WorkDocument, snapshot: Snapshot): WorkDocument {
  const { state, file } = before.present;
  const isPlain = !before.origin && !isAssignment(before.presentation);
  if (isPlain && state === snapshot.state && sameFile(file, snapshot.file)) return before;
  const document = create(before.route);
  const { omitted } = before.presentation;
  document.presentation = omitted.length > 0 ? { ...PLAIN, omitted } : PLAIN;
  document.present = snapshot;
  document.unsaved = "edit";
  document.neighbours.undo = before;
  before.neighbours.redo = document;
  return document;
}

/** Make the change that Python has worked out. */
export function commit(job: Job, { snapshot, edited, view }: Outcome): void {
  const { visit } = job;
  const { document } = visit;
  document.unproven = false;
  if (job.kind !== "look") Object.assign(document, { problem: "", route: job.route });
  switch (job.kind) {
    case "start":
      visit.document = started(document, snapshot);
      break;
    case "undo":
    case "redo":
      visit.document = neighbour(document, job.kind) ?? document;
      document.travel(job.kind);
      break;
    case "restart":
      keepCopy(document, "before starting again");
      document.edit(snapshot);
      document.resumed = false;
      document.setHidden(null);
      break;
    case "reset":
    case "later":
    case "action":
      // Undo does not outlast a reload. A lesson's Reset keeps its answers, so needs no copy.
      if (edited && job.kind === "reset" && document.page === "workbench") {
        keepCopy(document, "before Reset");
      }
      if (edited) document.edit(snapshot, job.gesture);
      else document.adjust(snapshot);
  }
  if ("title" in view) visit.document.setTitle(view.title as string);
}

/** Why Python gave no reply. If a mere look fails there is no way on, so that is thrown. */
export function explain(error: Error, job: Job): Failure {
  if (job.visit.document.unproven && !(error instanceof AssetError)) {
    return {
      kind: "memory",
      error: "Python stopped while opening this, perhaps for want of memory.",
    };
  }
  if (job.kind === "look") throw error;
  if (error instanceof AssetError) {
    return { kind: "refused", error: `${error.message} Please try again.` };
  }
  if (!(error instanceof Stopped)) console.error(error);
  return { kind: "fault", error: "Python stopped before it had finished, and was restarted." };
}
