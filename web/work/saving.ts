/** Keeps the documents that are open in this tab and their records in storage in step. */
import { announce } from "./changes";
import type { WorkDocument } from "./document";
import { fingerprint, newId } from "./identity";
import { notice } from "./notice";
import { type DocumentRecord, nameOf } from "./record";
import * as storage from "./storage";

const BRANCHED =
  "This work was also changed in another tab. Both versions are kept, and are in Recent work.";

/** Every document that this tab has opened. */
export const opened = new Set<WorkDocument>();
const writing = new Set<WorkDocument>();
/** A document that could not be stored is tried again at its next change. */
const failed = new Map<WorkDocument, "full" | "refused">();
let available = true;
let askedToPersist = false;

export const couldNotSave = (document: WorkDocument): boolean => failed.has(document);
export const isSaving = (): boolean => writing.size > 0;

/** Why some work would not survive a reload, if that is so. */
export const trouble = (): "full" | "refused" | undefined =>
  [...failed].find(([document]) => opened.has(document))?.[1] ??
  (available ? undefined : "refused");

export async function checkStorage(): Promise<void> {
  available = storage.isPreview || (await storage.isAvailable());
  announce();
}

const filesOf = ({ present: { file } }: WorkDocument) => (file ? [file] : []);

export function recordOf(document: WorkDocument, edited: number): DocumentRecord {
  const { id, page, route, title, name, origin, assigned, presentation, code } = document;
  return {
    ...{ id, page, route, title, name, origin, assigned, presentation, code, edited },
    frame: document.frame,
    unrevealed: document.unrevealed,
    state: document.present.state,
    fileIds: filesOf(document).map(storage.idOfFile),
  };
}

/** Nothing overwrites a version that it has not seen: an edit of an older one becomes a copy. */
async function write(document: WorkDocument, isEdit: boolean): Promise<void> {
  const { id, stored: seen } = document;
  const edited = isEdit ? Math.max(Date.now(), (seen ?? 0) + 1) : (seen ?? 0);
  const record = recordOf(document, edited);
  const revise = (stored?: DocumentRecord) => {
    if (!opened.has(document)) return undefined;
    if (!stored) return isEdit ? record : undefined;
    return stored.edited === seen ? { ...record, name: stored.name } : undefined;
  };
  if (isEdit) document.storing = edited;
  const isWritten = await storage.write(id, revise, filesOf(document));
  document.storing = null;
  if (isWritten) document.stored = edited;
  else if (isEdit && opened.has(document)) {
    Object.assign(document, { id: newId(), name: `${nameOf(document)} (copy)`, stored: null });
    await write(document, true);
    notice.tell(BRANCHED);
  }
}

async function save(document: WorkDocument): Promise<void> {
  const isEdit = document.unsaved === "edit" || failed.has(document);
  document.unsaved = null;
  writing.add(document);
  try {
    await write(document, isEdit);
    failed.delete(document);
    available = true;
    // Otherwise the browser may clear the site's storage when it sees fit.
    if (isEdit && !askedToPersist) navigator.storage?.persist?.().catch(() => {});
    askedToPersist ||= isEdit;
  } catch (error) {
    failed.set(document, (error as Error)?.name === "QuotaExceededError" ? "full" : "refused");
  }
  writing.delete(document);
  announce();
}

export function saveChanges(): void {
  if (storage.isPreview) return;
  for (const document of opened) {
    if (document.unsaved && !writing.has(document)) save(document);
  }
}

/** Store a document as it is now, as one of its own, before most of it is taken away. */
export async function keepCopy(document: WorkDocument, when: string): Promise<void> {
  const id = fingerprint(`${document.id} ${document.present.state}`);
  const name = `${nameOf(document)} (${when})`;
  const copy = { ...recordOf(document, (document.stored ?? Date.now()) - 1), id, name };
  await storage
    .write(id, (stored) => (stored ? undefined : copy), filesOf(document))
    .catch(() => {});
}

/** A record's file, which is not read again if a document holds it. */
export async function fileOf({ fileIds: [id] }: DocumentRecord, document?: WorkDocument) {
  const held = document?.present.file;
  return held && storage.idOfFile(held) === id ? held : id ? storage.readFile(id) : null;
}

/** Take up a version that another tab has stored meanwhile. Tells whether there was one. */
export async function catchUp(document: WorkDocument): Promise<boolean> {
  const record = await storage.read(document.id).catch(() => undefined);
  if (!record || record.edited === document.stored) return false;
  const file = await fileOf(record, document);
  const isAhead = document.unsaved || writing.has(document) || failed.has(document);
  if (record.edited <= (document.stored ?? -1) || isAhead) return false;
  // Undo leads back to what this tab showed.
  document.record(document.present);
  document.resume(record, file);
  return true;
}
