/** The answer to "Why is my R² different?", which is too slow to be part of every view. */
import { useRef } from "preact/hooks";
import { Sentences, Tables } from "../controls/Results";
import type { Scene } from "../engine/view";
import { store } from "../work/store";
import { useAnswered } from "../work/useAnswer";

export function OtherR2() {
  const latest = useRef<Scene | null>(null);
  const { answer, view } = useAnswered({ id: "other-r2", dragging: store.dragging });
  const searching = !answer || view !== store.view;
  latest.current = answer ?? latest.current;
  return (
    <div class="stack other-r2" aria-live="polite" aria-busy={searching}>
      <Sentences sentences={latest.current?.sentences ?? []} />
      <Tables tables={latest.current?.tables ?? []} />
    </div>
  );
}
