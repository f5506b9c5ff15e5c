/** How far the reader has got in each lesson, from the work that this browser keeps. */
import { useEffect, useState } from "preact/hooks";
import type { LessonCard, LessonProgress } from "../engine/view";
import { subscribe, until } from "../work/changes";
import * as library from "../work/library";
import type { DocumentRecord } from "../work/record";
import { isSaving } from "../work/saving";
import { store } from "../work/store";
import { lessonAt } from "./course";

/** How far one document has got, and its id. */
export type Standing = LessonProgress & { id: string };

/** The lessons that have been begun, the latest first. */
export type Begun = Map<LessonCard, Standing>;

/** For each lesson, the standing of the first of its records. */
async function standings(records: DocumentRecord[]): Promise<Standing[]> {
  const firsts = new Map([...records].reverse().map((one) => [lessonAt(one.route)?.name, one]));
  if (firsts.size === 0 || store.route !== "home") return [];
  const states = Object.fromEntries([...firsts].map(([name, { state }]) => [name, state]));
  const found = await store.ask({ id: "progress", states });
  return Object.entries(found).map(([name, progress]) => ({
    ...progress,
    id: (firsts.get(name) as DocumentRecord).id,
  }));
}

/** A lesson stands where it was last worked on: on its example, or on the class's data. */
async function readProgress(): Promise<Begun> {
  await until(() => store.status === "ready" && !store.busy && !isSaving());
  const records = (await library.recent()).filter(({ route, state }) => state && lessonAt(route));
  const own = await standings(records.filter(({ origin }) => !origin));
  const others = await standings(records.filter(({ origin }) => origin));
  const counted = [...own.filter(({ done }) => done), ...others.filter(({ data }) => data)];
  const begun: Begun = new Map();
  for (const { id, route } of records) {
    const lesson = lessonAt(route) as LessonCard;
    const standing = counted.find((one) => one.id === id);
    if (standing && !begun.has(lesson)) begun.set(lesson, standing);
  }
  return begun;
}

/** It is read again after any change here, such as forgetting work, or a return from another tab. */
export function useProgress(): Begun {
  const [begun, setBegun] = useState<Begun>(new Map());
  useEffect(() => {
    let isReading = false;
    const read = async () => {
      if (isReading) return;
      isReading = true;
      // Progress is a convenience: without it, every lesson still opens.
      setBegun(await readProgress().catch(() => new Map()));
      isReading = false;
    };
    read();
    addEventListener("focus", read);
    const unsubscribe = subscribe(read);
    return () => {
      removeEventListener("focus", read);
      unsubscribe();
    };
  }, []);
  return begun;
}
