import { store } from "../work/store";
import { IconButton } from "./Icon";

export function UndoButton({ direction }: { direction: "undo" | "redo" }) {
  const { document } = store;
  const waiting = store.status !== "ready" && store.pending.length > 0;
  return (
    <IconButton
      icon={direction}
      label={direction === "undo" ? "Undo" : "Redo"}
      onClick={() => store.travel(direction)}
      disabled={!document.peek(direction) && !document.neighbours[direction] && !waiting}
    />
  );
}

/** `resets` says how much Reset undoes, where that is not the whole page. */
export function UndoButtons({ resets }: { resets?: string }) {
  if (!store.shows("undo")) return null;
  return (
    <div class="group">
      <UndoButton direction="undo" />
      <UndoButton direction="redo" />
      <button
        type="button"
        class="quiet"
        title={resets}
        onClick={() => store.change({ kind: "reset" })}
      >
        Reset
      </button>
    </div>
  );
}
