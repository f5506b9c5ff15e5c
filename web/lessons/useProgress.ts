/** How far the reader has got in each lesson, from the work that this browser keeps. */
import { useEffect, useState } from "preact/hooks";
import type { LessonCard, LessonProgress } from "../engine/view";
import { subscribe, until } from "../work/changes";
import * as library from "../work/library";
import { isSaving } from "../work/saving";
import { store } from "../work/store";
import { lessonAt } from "./course";

/** The lessons that have been begun, the latest first. */
export type Begun = Map<LessonCard, LessonProgress>;

async function readProgress(): Promise<Begun> {
  await until(() => store.status === "ready" && !store.busy && !isSaving());
  const states = new Map<LessonCard, string>();
  for (const { route, origin, state } of await library.recent()) {
    const lesson = lessonAt(route);
    if (lesson && !origin && state && !states.has(lesson)) states.set(lesson, state);
  }
  if (states.size === 0 || store.route !== "home") return new Map();
  const named = Object.fromEntries([...states].map(([{ name }, state]) => [name, state]));
  const found = await store.ask({ id: "progress", states: named });
  const begun = [...states.keys()].filter(({ name }) => found[name]?.done);
  return new Map(begun.map((lesson) => [lesson, found[lesson.name]]));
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
