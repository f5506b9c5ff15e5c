/** Work kept in this browser. Each tab writes records of its own, so none overwrites another's. */
import type { Parcel } from "./parcel";
import type { Presentation } from "./presentation";

export interface Kept {
  page: string;
  /** What the work began from: `OWN`, or a name for a link or a saved page. */
  source: string;
  /** The tab, or the visit to a link, that wrote it. */
  writer: string;
  route: string;
  title: string;
  time: number;
  state: string | null;
  presentation: Presentation;
  /** Files are kept apart, so that an edit does not write a large one again. */
  fileId: string | null;
}

export const OWN = "own";
const MOST_PER_SOURCE = 10;
const MOST_FROM_LINKS = 100;
/** Until this is set there is nothing to recall, and the first picture need not wait. */
const IN_USE = "fitlens.keeps-work";

export const newId = (): string => crypto.getRandomValues(new Uint32Array(2)).join("-");

/** Even naming the storage throws where it is refused. */
export function ifAllowed<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/**
 * A name for this tab that outlasts a reload. It is in storage only between two pages, since
 * "Duplicate tab" copies the storage.
 */
export function tabId(): string {
  const name = "fitlens.tab";
  const id = ifAllowed(() => sessionStorage.getItem(name)) ?? newId();
  addEventListener("pageshow", () => ifAllowed(() => sessionStorage.removeItem(name)));
  addEventListener("pagehide", () => ifAllowed(() => sessionStorage.setItem(name, id)));
  return id;
}

/** One name for all the frames in a tab, which have no other way to know a reload. */
export function framesId(): string {
  const name = "fitlens.frames";
  const id = ifAllowed(() => sessionStorage.getItem(name)) ?? newId();
  ifAllowed(() => sessionStorage.setItem(name, id));
  return id;
}

const result = <T>(request: IDBRequest<T>) =>
  new Promise<T>((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function openDatabase(): Promise<IDBDatabase | null> {
  if (location.protocol === "about:") return null; // An embed's preview keeps nothing.
  const request = indexedDB.open("fitlens", 1);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("work", { keyPath: ["page", "source", "writer"] });
    request.result.createObjectStore("files");
  };
  return result(request);
}

/** Null where storage is refused. */
const database = openDatabase().catch(() => null);
const fileIds = new WeakMap<Uint8Array, string>();
let pruned = false;

async function change(edit: (work: IDBObjectStore, files: IDBObjectStore) => Promise<void>) {
  const transaction = (await database)?.transaction(["work", "files"], "readwrite");
  if (!transaction) return;
  const finished = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const editing = edit(transaction.objectStore("work"), transaction.objectStore("files"));
  await Promise.all([finished, editing]);
}

const newestFirst = (records: Kept[]) => records.sort((a, b) => b.time - a.time);

/** All the records, or those of one page and source. */
export async function recall(...key: [page: string, source: string] | []): Promise<Kept[]> {
  if (!ifAllowed(() => localStorage.getItem(IN_USE))) return [];
  const work = (await database)?.transaction("work").objectStore("work");
  const range = IDBKeyRange.bound(key, [...key, []]);
  return work ? newestFirst(await result(work.getAll(range))) : [];
}

export async function parcelOf({ state, presentation, fileId }: Kept): Promise<Parcel> {
  const files = (await database)?.transaction("files").objectStore("files");
  const file: Uint8Array | undefined = files && fileId && (await result(files.get(fileId)));
  if (file && fileId) fileIds.set(file, fileId);
  return { snapshot: { state, file: file || null }, presentation };
}

/** Rejects if the storage is full. Where it is refused, this quietly does nothing. */
export async function keep(
  about: Omit<Kept, "state" | "presentation" | "fileId">,
  { snapshot: { state, file }, presentation }: Parcel,
): Promise<void> {
  const isNew = file !== null && !fileIds.has(file);
  if (isNew) fileIds.set(file, newId());
  const fileId = (file && fileIds.get(file)) ?? null;
  // This waits for no answer from the storage, so that a reload straight after cannot undo it.
  await change(async (work, files) => {
    ifAllowed(() => localStorage.setItem(IN_USE, "yes"));
    if (isNew && fileId) files.put(file, fileId);
    work.put({ ...about, state, presentation, fileId } satisfies Kept);
    work.transaction.commit();
  });
  await change(async (work, files) => {
    // Another tab may have pruned or forgotten the file meanwhile.
    if (fileId && !(await result(files.getKey(fileId)))) files.put(file, fileId);
    if (isNew || !pruned) await prune(work, files);
  });
}

/** Links, however many, never push out the user's own work. */
async function prune(work: IDBObjectStore, files: IDBObjectStore): Promise<void> {
  pruned = true;
  const counts = new Map<string, number>();
  const isPast = (kind: string, most: number) => {
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
    return (counts.get(kind) as number) > most;
  };
  const wanted = new Set<unknown>();
  for (const { page, source, writer, fileId } of newestFirst(await result(work.getAll()))) {
    const old =
      isPast(`${page} ${source}`, MOST_PER_SOURCE) ||
      (source !== OWN && isPast("links", MOST_FROM_LINKS));
    if (old) work.delete([page, source, writer]);
    else wanted.add(fileId);
  }
  for (const id of await result(files.getAllKeys())) if (!wanted.has(id)) files.delete(id);
}

export function forgetAll(): Promise<void> {
  return change(async (work, files) => {
    work.clear();
    files.clear();
  });
}
