/** Finding, listing, renaming and deleting documents. */
import { ifAllowed } from "../engine/device";
import { pageOf } from "../engine/routes";
import { announce } from "./changes";
import { type Source, sameFile } from "./contents";
import { WorkDocument } from "./document";
import { fingerprint } from "./identity";
import { FRAME, isEmbed, isFramed } from "./mode";
import type { DocumentRecord } from "./record";
import { savedHere } from "./savedPage";
import { catchUp, couldNotSave, opened, recordOf } from "./saving";
import * as storage from "./storage";

const NOT_HERE =
  "The work at this address is not in this browser: it was deleted, or was done in another. " +
  "To send work, use Share.";

/** Carries the id of a deleted document to the other tabs, or null when all are forgotten. */
const deletions = ifAllowed(() => new BroadcastChannel(storage.SITE));
deletions?.addEventListener("message", ({ data }) => close(data ?? undefined));

const isOpen = (test: (document: WorkDocument) => boolean) => [...opened].findLast(test);

const storedOn = async (page: string) =>
  storage.mayHoldWork() ? storage.list(page).catch(() => []) : [];

/** A frame belongs to the page around it, and never sees the work done in Fitlens's own tabs. */
const isVisible = ({ frame }: DocumentRecord) => !isFramed || !!frame;

export function create(route: string): WorkDocument {
  const document = new WorkDocument(route);
  opened.add(document);
  return document;
}

/** The page as it first opens, in place of what could not be opened. */
export const missing = (route: string, problem = NOT_HERE): WorkDocument =>
  Object.assign(create(route), { origin: "example", problem });

async function load(record: DocumentRecord): Promise<WorkDocument> {
  const hasIt = ({ id }: WorkDocument) => id === record.id;
  const needsFile = record.fileIds.length > 0 && !isOpen(hasIt);
  const file = needsFile ? await storage.readFile(record.fileIds[0]) : null;
  const known = isOpen(hasIt);
  const document = known ?? create(record.route);
  if (known) await catchUp(known);
  else document.resume(record, file);
  return document;
}

/** A document of this page, if the browser or this tab has it. */
export async function byId(page: string, id?: string): Promise<WorkDocument | undefined> {
  if (!id) return undefined;
  const record = await storage.read(id).catch(() => undefined);
  if (record?.page === page && isVisible(record)) return load(record);
  return isOpen((document) => document.id === id && document.page === page);
}

/** The id of a lesson's first document, which its plain address leads to. */
export const usualId = (page: string): string =>
  isFramed ? `${isEmbed ? FRAME : "framed"} ${page}` : page;

/** The user's own document on a page: the one preferred, or the latest, or a new one. */
export async function own(route: string, preferred?: string): Promise<WorkDocument> {
  const page = pageOf(route);
  const records = (await storedOn(page)).filter(
    ({ origin, frame }) => !origin && (isEmbed ? frame === FRAME : !!frame === isFramed),
  );
  const isOwn = (document: WorkDocument) => document.page === page && !document.origin;
  const record = records.find(({ id }) => id === preferred) ?? records[0];
  const unstored = isOpen((one) => isOwn(one) && one.id === preferred && one.stored === null);
  if (record && !unstored) return load(record);
  const known = unstored ?? isOpen(isOwn);
  if (known) return known;
  const document = create(route);
  if (page !== "workbench") document.id = usualId(page);
  return document;
}

/** The latest document that began from a source, or the one with this id, or else a new one. */
export async function fromSource(source: Source, id?: string): Promise<WorkDocument> {
  const { route, origin } = source;
  const page = pageOf(route);
  // No marking is ever sent out, so none is taken from a link or a saved page.
  if (page === "marking") return own(route, id);
  const [opening, records] = await Promise.all([
    source.open().catch((error: Error) => error),
    storedOn(page),
  ]);
  const record =
    records.find((one) => one.id === id && isVisible(one)) ??
    records.find((one) => one.origin === origin && (one.frame ?? FRAME) === FRAME);
  let document = record
    ? await load(record)
    : isOpen((one) => one.origin === origin && one.page === page);
  if (document?.source === source) return document;
  if (opening instanceof Error) {
    document ??= missing(route, opening.message);
    return Object.assign(document, { source });
  }
  // In format 1, a file opened over a link took the link's place.
  const isOther = document && !sameFile(document.present.file, opening.snapshot.file);
  if (isOther && document?.id !== id) document = undefined;
  if (document) document.resumed = !!record && document.present.state !== opening.snapshot.state;
  else {
    // Two tabs that open one source have the same document, even before it is stored.
    document = Object.assign(create(route), { origin, id: fingerprint(origin + page + FRAME) });
    document.title = source.title || document.title;
    document.begin(opening);
  }
  return document.origin === origin ? Object.assign(document, { source, opening }) : document;
}

/** The same, stored at once, for a source that no address leads back to. */
export async function adopt(source: Source): Promise<WorkDocument> {
  const document = await fromSource(source);
  if (document.stored === null && !document.problem) document.unsaved = "edit";
  return document;
}

/** The documents that this page was saved with, as they are now. */
export async function inThisFile(): Promise<WorkDocument[]> {
  const documents = await Promise.all(savedHere.map((source) => fromSource(source)));
  return documents.filter(({ present, assigned }) => present.state !== null || assigned);
}

/** The stored documents, and those that only this tab has, newest first. */
export async function recent(): Promise<DocumentRecord[]> {
  const records = (await storage.list().catch(() => [])).filter(isVisible);
  const unstored = [...new Set([...(await inThisFile()), ...[...opened].filter(couldNotSave)])];
  const isNew = ({ stored }: WorkDocument) => stored === null;
  return [...unstored.filter(isNew).map((document) => recordOf(document, 0)), ...records];
}

export async function rename(id: string, name: string): Promise<void> {
  for (const document of opened) if (document.id === id) document.name = name;
  announce();
  await storage.write(id, (stored) => stored && { ...stored, name });
}

/** A document that is no longer open is never stored again. */
function close(id?: string): void {
  for (const document of opened) if (!id || document.id === id) opened.delete(document);
  for (const { neighbours } of opened) {
    for (const side of ["undo", "redo"] as const) {
      if (!opened.has(neighbours[side] as WorkDocument)) delete neighbours[side];
    }
  }
  announce();
}

/** Delete a document for good, or with no id all of them, in every tab. */
export async function remove(id?: string): Promise<void> {
  if (await storage.isAvailable()) await storage.remove(id);
  close(id);
  deletions?.postMessage(id ?? null);
}
