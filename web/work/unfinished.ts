/**
 * What closing a page would cut off: edits that Python has yet to hear of, or storage to finish
 * writing. IndexedDB cannot be waited for then, so they are left as a note in localStorage, which
 * the next page to open or get the focus takes up.
 */

import { ifAllowed } from "../engine/device";
import type { Action } from "../engine/view";
import { fromBase64, toBase64 } from "../engine/wire";
import { announce, until } from "./changes";
import { Visit, type WorkDocument } from "./document";
import { fingerprint, newId } from "./identity";
import type { Job } from "./jobs";
import { byId, create } from "./library";
import { isFramed, openingAddress } from "./mode";
import type { DocumentRecord } from "./record";
import { fileOf, isSaving, opened, recordOf } from "./saving";
import { isPreview, isStored, NOTES, takeNotes } from "./storage";
import { store } from "./store";

interface Unfinished {
  /** Its `edited` is the time of the version that was being written, or 0. */
  record: DocumentRecord;
  /** The stored version that it follows, and whether it differs from that. */
  follows: number | null;
  isEdited: boolean;
  /** In Base64, if storage does not have it. */
  file?: string;
  actions: { route: string; action: Action }[];
}

/** A frame takes up only what was left in a frame with its address. */
const OURS = `${NOTES}${isFramed ? fingerprint(openingAddress) : ""} `;
/** Two tabs may close at once, so each has its own. */
const KEY = OURS + newId();
/** localStorage holds about five million characters. */
const LARGEST_FILE = 1e6;

/** Notes that have been taken, and are not yet in a document. */
const taken: Unfinished[] = [];

const jobsOn = (document: WorkDocument) =>
  store.queue.jobs.filter((job) => job.visit.document === document && job.kind !== "look");
/** Other jobs, such as an Undo, depend on what only this page has. */
const canRepeat = (job: Job): job is Job & { kind: "action" } =>
  job.kind === "action" && !job.refile;
const isEdited = ({ unsaved, storing }: WorkDocument) => unsaved === "edit" || storing !== null;
const unfinished = () => [...opened].filter((one) => isEdited(one) || jobsOn(one).length > 0);
const unstoredFile = ({ present: { file } }: WorkDocument) =>
  file && !isStored(file) ? file : null;
const isTooLarge = (document: WorkDocument) => (unstoredFile(document)?.length ?? 0) > LARGEST_FILE;

function noteOf(document: WorkDocument): Unfinished {
  const { route, assignment, unproven, stored: follows } = document;
  const actions = unproven && assignment ? [{ route, action: assignment }] : [];
  for (const job of jobsOn(document)) {
    if (!canRepeat(job)) break;
    actions.push({ route: job.route, action: job.action });
  }
  const [record, bytes] = [recordOf(document, document.storing ?? 0), unstoredFile(document)];
  const file = bytes && !isTooLarge(document) ? toBase64(bytes) : undefined;
  return { record, follows, isEdited: isEdited(document), file, actions };
}

function leaveNotes(): void {
  // What is being typed in a cell counts once it loses the focus.
  (window.document.activeElement as HTMLElement | null)?.blur();
  const notes = [...taken, ...unfinished().map(noteOf)];
  if (notes.length > 0) ifAllowed(() => localStorage.setItem(KEY, JSON.stringify(notes)));
}

/** The browser asks before closing a page whose work no note can hold. */
function holdIfNeeded(event: Event): void {
  const wouldLose = (one: WorkDocument) => isTooLarge(one) || !jobsOn(one).every(canRepeat);
  if (unfinished().some(wouldLose)) event.preventDefault();
}

export function watchClosing(): void {
  if (isPreview) return;
  addEventListener("beforeunload", holdIfNeeded);
  addEventListener("pagehide", leaveNotes);
  // Back may bring the page to life again, and then it finishes its own work.
  addEventListener("pageshow", () => takeNotes(KEY));
}

async function takeUp({ record, follows, actions, ...note }: Unfinished): Promise<void> {
  let document = await byId(record.page, record.id);
  const isLatest = !!document && [follows, record.edited].includes(document.stored);
  // Actions are for the version that they were made on. A newer one may have had them again.
  const isEdited = note.isEdited || (!!document && !isLatest);
  if (isEdited || !document) {
    const file = note.file
      ? fromBase64(note.file)
      : await fileOf(record, document).catch(() => null);
    if (!file && record.fileIds.length > 0) return;
    // If another tab has changed it since, this one becomes a copy when it is saved.
    if (!document || !isLatest || document.unsaved) document = create(record.route);
    const stored = document.stored ?? follows;
    document.resume(record, file);
    Object.assign(document, { stored, unsaved: isEdited ? "edit" : null });
  }
  const visit = new Visit(record.route, document);
  for (const job of actions) store.queue.add({ kind: "action", ...job, visit });
}

/** Resolves when what closed pages left is in its documents. Python may still be at work on them. */
export async function finishWhatWasLeft(): Promise<void> {
  const notes: Unfinished[] = isPreview ? [] : takeNotes(OURS).flatMap((text) => JSON.parse(text));
  if (notes.length === 0) return;
  taken.push(...notes);
  for (const note of notes) {
    await takeUp(note);
    taken.splice(taken.indexOf(note), 1);
    announce();
    await until(() => !isSaving());
  }
  store.refresh();
}
