import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Answer, Query, QueryId, View } from "../engine/view";
import { store } from "./store";

/** Python's latest answer to a query, asked again when the query or the view changes. */
export const useAnswer = <Id extends QueryId>(query: Query<Id>): Answer<Id> | null =>
  useAnswered(query).answer;

/** The same, with the view that was showing when it was asked for. */
export function useAnswered<Id extends QueryId>(
  query: Query<Id>,
): { answer: Answer<Id> | null; view: View | null } {
  const [answered, setAnswered] = useState({ answer: null as Answer<Id> | null, view: store.view });
  const asked = useRef({ text: "", view: store.view, waiting: false });
  const text = JSON.stringify(query);
  useLayoutEffect(() => {
    const last = asked.current;
    // One question at a time, so that stale ones never queue; each answer runs this again.
    if (last.waiting || store.status !== "ready") return;
    if (last.text === text && last.view === store.view) return;
    asked.current = { text, view: store.view, waiting: true };
    store
      .ask(query)
      .catch(() => answered.answer)
      .then((answer) => {
        asked.current.waiting = false;
        setAnswered({ answer, view: asked.current.view });
      });
  });
  return answered;
}

/**
 * `store.latest` for a value in an answer. An answer comes later than its view, and until then the
 * control must not go back to what it was.
 */
export function useLatest<T>(id: string, answered: T, answeredFor: View | null): T {
  const shown = useRef(answered);
  shown.current = store.latest(id, answeredFor === store.view ? answered : shown.current);
  return shown.current;
}
