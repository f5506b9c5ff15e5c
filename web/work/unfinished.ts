/**
 * What a reload would cut off: edits that Python has yet to hear of, or storage to finish writing.
 * IndexedDB cannot be waited for as a page closes, so the tab's own storage carries them over.
 */
import type { Action } from "../engine/view";
import type { WorkDocument } from "./document";
import { fingerprint } from "./identity";
import { create } from "./library";
import { isFramed, openingAddress } from "./mode";
import type { DocumentRecord } from "./record";
import { recordOf } from "./saving";
import { ifAllowed, isPreview, SITE } from "./storage";
import { store } from "./store";

interface Unfinished {
  /** Its `edited` is the time of the version that was being written, or 0. */
  record: DocumentRecord;
  /** The stored version that it follows, and whether it differs from that. */
  follows: number | null;
  isEdited: boolean;
  actions: { route: string; action: Action }[];
}

/** Frames share their tab's storage. */
const KEY = `${SITE} unfinished ${isFramed ? fingerprint(openingAddress) : ""}`;

/** The waiting actions, as far as the first job that cannot be done again, such as an Undo. */
function waitingActions(): Unfinished["actions"] {
  const actions = [];
  for (const job of store.queue.jobs) {
    if (job.visit !== store.visit || job.kind === "look") continue;
    if (job.kind !== "action" || job.refile) break;
    actions.push({ route: job.route, action: job.action });
  }
  return actions;
}

/** For the moment at which the page closes. */
export function noteUnfinished(): void {
  if (isPreview) return;
  // What is being typed in a cell counts once it loses the focus.
  (window.document.activeElement as HTMLElement | null)?.blur();
  const { document } = store;
  const isEdited = document.unsaved === "edit" || document.storing !== null;
  const actions = waitingActions();
  const record = recordOf(document, document.storing ?? 0);
  const unfinished: Unfinished = { record, follows: document.stored, isEdited, actions };
  ifAllowed(() => {
    sessionStorage.removeItem(KEY);
    if (isEdited || actions.length > 0) sessionStorage.setItem(KEY, JSON.stringify(unfinished));
  });
}

/** The document that the address led to, with whatever the last visit left undone in it. */
export function finished(found: WorkDocument, id?: string): WorkDocument {
  const unfinished: Unfinished | null = JSON.parse(
    ifAllowed(() => sessionStorage.getItem(KEY)) ?? "null",
  );
  if (!unfinished || unfinished.record.id !== id) return found;
  sessionStorage.removeItem(KEY);
  const { record, follows, isEdited, actions } = unfinished;
  const { route, origin, state, presentation, unrevealed, code, fileIds } = record;
  const isNeverStored = follows === null && !origin && fileIds.length === 0;
  const hasItsFile = follows === null || `${recordOf(found, 0).fileIds}` === `${fileIds}`;
  if (found.id === id ? !hasItsFile : !isNeverStored) return found;
  const document = found.id === id ? found : Object.assign(create(route), { id });
  if (isEdited) {
    // If another tab has stored a version since, this one becomes a copy.
    if (document.stored !== record.edited) document.stored = follows;
    document.edit({ state, file: document.present.file });
    Object.assign(document, { presentation, unrevealed, code, unproven: true });
  }
  for (const job of actions) store.queue.add({ kind: "action", ...job, visit: store.visit });
  return document;
}
