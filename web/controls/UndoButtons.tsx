import { store } from "../work/store";
import { IconButton } from "./Icon";

export function UndoButtons() {
  const waiting = store.status !== "ready" && store.pending.length > 0;
  const travel = (direction: "undo" | "redo") => ({
    icon: direction,
    onClick: () => store.travel(direction),
    disabled: !store.desk.peek(direction) && !waiting,
  });
  return (
    <div class="group">
      <IconButton label="Undo" {...travel("undo")} />
      <IconButton label="Redo" {...travel("redo")} />
      <button type="button" class="quiet" onClick={() => store.dispatch({ id: "reset" })}>
        Reset
      </button>
    </div>
  );
}
