/** Work stored in format 1, which had one database for an origin, and a record for each tab. */
import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import { fingerprint } from "./identity";
import { isAssignment, type Presentation } from "./presentation";
import type { DocumentRecord } from "./record";

interface OldRecord {
  page: string;
  /** "own", or one of "frame", "link", "page" and "copy" followed by a name. */
  source: string;
  writer: string;
  route: string;
  title: string;
  time: number;
  state: string | null;
  presentation: Presentation;
  fileId: string | null;
}

interface Schema extends DBSchema {
  work: { key: [page: string, source: string, writer: string]; value: OldRecord };
  files: { key: string; value: Uint8Array };
}

/** Does nothing where there is no such database, and makes none. */
async function using<T>(use: (database: IDBPDatabase<Schema>) => Promise<T>) {
  const database = await openDB<Schema>("fitlens", 1, {
    upgrade(_database, _from, _to, transaction) {
      transaction.done.catch(() => {});
      transaction.abort();
    },
  }).catch(() => undefined);
  return database && use(database).finally(() => database.close());
}

/** Tabs that took up the same work each had a record of it. These become one document. */
const idOf = ({ page, source, state, fileId, presentation }: OldRecord) =>
  fingerprint(JSON.stringify([page, source, state, fileId, presentation]));

function converted(old: OldRecord): DocumentRecord {
  const { page, route, title, source, state, presentation, fileId, time } = old;
  const inFrame = source.startsWith("frame ");
  const origin = source === "own" || inFrame ? "" : source;
  return {
    ...{ id: idOf(old), page, route, title, name: "", origin, state, presentation, code: null },
    frame: origin ? undefined : inFrame ? route : "",
    assigned: !!origin && isAssignment(presentation),
    edited: time,
    fileIds: fileId ? [fileId] : [],
  };
}

/** The records written after a time, oldest first, and their files. */
export async function readFormat1(after: number) {
  const records: DocumentRecord[] = [];
  const files: [id: string, file: Uint8Array][] = [];
  await using(async (database) => {
    const recent = (await database.getAll("work")).filter(({ time }) => time > after);
    records.push(...recent.sort((a, b) => a.time - b.time).map(converted));
    for (const id of new Set(records.flatMap(({ fileIds }) => fileIds))) {
      const file = await database.get("files", id);
      if (file) files.push([id, file]);
    }
  });
  return { records, files };
}

/** Delete what one document was converted from, or with no id everything. */
export async function forgetFormat1(id?: string): Promise<void> {
  await using(async (database) => {
    const wanted = new Set<string | null>();
    for (const old of await database.getAll("work")) {
      if (id && id !== idOf(old)) wanted.add(old.fileId);
      else await database.delete("work", [old.page, old.source, old.writer]);
    }
    for (const file of await database.getAllKeys("files")) {
      if (!wanted.has(file)) await database.delete("files", file);
    }
  });
}
