import { store } from "../work/store";
import { IconButton } from "./Icon";

export function UndoButtons() {
  if (!store.shows("undo")) return null;
  const waiting = store.status !== "ready" && store.pending.length > 0;
  const travel = (direction: "undo" | "redo") => ({
    icon: direction,
    onClick: () => store.travel(direction),
    disabled: !store.document.peek(direction) && !store.document.neighbours[direction] && !waiting,
  });
  return (
    <div class="group">
      <IconButton label="Undo" {...travel("undo")} />
      <IconButton label="Redo" {...travel("redo")} />
      <button type="button" class="quiet" onClick={() => store.change({ kind: "reset" })}>
        Reset
      </button>
    </div>
  );
}
