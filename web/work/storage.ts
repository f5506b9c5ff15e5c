/** The documents that this browser stores for this site, in IndexedDB. */
import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import { ifAllowed } from "../engine/device";
import { forgetFormat1, readFormat1 } from "./format1";
import { newId } from "./identity";
import type { DocumentRecord } from "./record";

interface Schema extends DBSchema {
  documents: { key: string; value: DocumentRecord; indexes: { page: string; file: string } };
  files: { key: string; value: Uint8Array };
  /** Under "imported", the time of the newest record taken over from format 1. */
  facts: { key: "imported"; value: number };
}
type Database = IDBPDatabase<Schema>;

/** Sites that share an origin differ by path. Files on a disk get moved, so they are one site. */
const path = location.protocol === "file:" ? "" : location.pathname.replace(/index\.html$/, "");
export const SITE = `fitlens ${path}`;
/** How the names of closed pages' notes begin, in localStorage. */
export const NOTES = `${SITE} unfinished `;
/** Until this is set there is nothing to resume, and the first picture need not wait. */
const IN_USE = "fitlens.keeps-work";
/** Storage that does not answer must not keep the page blank. */
const PATIENCE_MS = 5000;
/** An embed's preview keeps nothing. */
export const isPreview = location.protocol === "about:";

const fileIds = new WeakMap<Uint8Array, string>();
const storedFiles = new WeakSet<Uint8Array>();
let connection: Promise<Database> | undefined;

export const mayHoldWork = (): boolean => ifAllowed(() => localStorage.getItem(IN_USE)) !== null;

/** Read and remove the notes whose names begin so. */
export function takeNotes(prefix: string): string[] {
  const notes = ifAllowed(() => Object.entries<string>(localStorage)) ?? [];
  return notes.flatMap(([key, text]) => {
    if (!key.startsWith(prefix)) return [];
    localStorage.removeItem(key);
    return text;
  });
}

/** A closed page's note must not bring a deleted document back. */
function forgetNotesOn(id: string): void {
  for (const [key, text] of ifAllowed(() => Object.entries<string>(localStorage)) ?? []) {
    if (!key.startsWith(NOTES)) continue;
    const notes: { record: DocumentRecord }[] = JSON.parse(text);
    const others = notes.filter(({ record }) => record.id !== id);
    if (others.length < notes.length) localStorage.setItem(key, JSON.stringify(others));
  }
}

async function connect(): Promise<Database> {
  if (isPreview) throw new Error("A preview has no storage.");
  const opening = openDB<Schema>(SITE, 1, {
    upgrade(database) {
      const documents = database.createObjectStore("documents", { keyPath: "id" });
      documents.createIndex("page", "page");
      documents.createIndex("file", "fileIds", { multiEntry: true });
      database.createObjectStore("files");
      database.createObjectStore("facts");
    },
    blocking: () => database.close(),
  });
  const silence = new Promise<never>((_, reject) => setTimeout(reject, PATIENCE_MS));
  const database: Database = await Promise.race([opening, silence]);
  // If this fails, as when storage is full, the old records wait for the next visit.
  await importFormat1(database).catch(() => {});
  return database;
}

/** The old records are copied and not moved, since pages saved earlier still read them. */
async function importFormat1(database: Database): Promise<void> {
  const { records, files } = await readFormat1((await database.get("facts", "imported")) ?? 0);
  if (records.length === 0) return;
  const transaction = database.transaction(["documents", "files", "facts"], "readwrite");
  const documents = transaction.objectStore("documents");
  const known = new Set(await documents.getAllKeys());
  await Promise.all([
    ...records.map((record) => known.has(record.id) || documents.put(record)),
    ...files.map(([id, file]) => transaction.objectStore("files").put(file, id)),
    transaction.objectStore("facts").put(Math.max(...records.map((one) => one.edited)), "imported"),
    transaction.done,
  ]);
}

/** Browsers close the connection of a tab in the background, so a failure gets a new one. */
async function using<T>(use: (database: Database) => Promise<T>): Promise<T> {
  connection ??= connect();
  const tried = connection;
  try {
    return await use(await tried);
  } catch {
    if (connection === tried) connection = connect();
    return use(await connection);
  }
}

/** Whether anything can be stored here. */
export const isAvailable = (): Promise<boolean> => using(async () => true).catch(() => false);

export const read = (id: string) => using((database) => database.get("documents", id));

/** The records of a page, or all of them, newest first. */
export async function list(page?: string): Promise<DocumentRecord[]> {
  const records = await using((database) => database.getAllFromIndex("documents", "page", page));
  return records.sort((a, b) => b.edited - a.edited);
}

export async function readFile(id: string): Promise<Uint8Array | null> {
  const file = await using((database) => database.get("files", id));
  if (!file) return null;
  fileIds.set(file, id);
  storedFiles.add(file);
  return file;
}

export const isStored = (file: Uint8Array): boolean => storedFiles.has(file);

/** The name under which a file is, or will be, stored. */
export function idOfFile(file: Uint8Array): string {
  if (!fileIds.has(file)) fileIds.set(file, newId());
  return fileIds.get(file) as string;
}

type Revise = (stored: DocumentRecord | undefined) => DocumentRecord | undefined;

/** Store what `revise` makes of a record, if anything, with no other tab coming in between. */
export function write(id: string, revise: Revise, files: Uint8Array[] = []): Promise<boolean> {
  return using(async (database) => {
    const transaction = database.transaction(["documents", "files"], "readwrite");
    const [documents, stored] = [
      transaction.objectStore("documents"),
      transaction.objectStore("files"),
    ];
    const change = async () => {
      const keys = files.map((file) => stored.getKey(idOfFile(file)));
      const [before, ...known] = await Promise.all([documents.get(id), ...keys]);
      const record = revise(before);
      if (!record) return false;
      ifAllowed(() => localStorage.setItem(IN_USE, "yes"));
      const adding = files.map((file, i) => known[i] ?? stored.put(file, idOfFile(file)));
      await Promise.all([documents.put(record), ...adding]);
      for (const old of before?.fileIds.filter((file) => !record.fileIds.includes(file)) ?? []) {
        if (!(await documents.index("file").count(old))) await stored.delete(old);
      }
      return true;
    };
    // When storage is full, it is the transaction that says so.
    const [changed] = await Promise.allSettled([change(), transaction.done]);
    await transaction.done;
    if (changed.status === "rejected") throw changed.reason;
    if (changed.value) for (const file of files) storedFiles.add(file);
    return changed.value;
  });
}

/** Delete one document, or with no id all of them, and the files that no other one uses. */
export async function remove(id?: string): Promise<void> {
  await using(async (database) => {
    const transaction = database.transaction(["documents", "files"], "readwrite");
    const [documents, files] = [
      transaction.objectStore("documents"),
      transaction.objectStore("files"),
    ];
    const change = async () => {
      await (id ? documents.delete(id) : documents.clear());
      for (const file of await files.getAllKeys()) {
        if (!(await documents.index("file").count(file))) await files.delete(file);
      }
    };
    await Promise.all([change(), transaction.done]);
  });
  if (id) forgetNotesOn(id);
  else takeNotes(NOTES);
  await forgetFormat1(id);
}
