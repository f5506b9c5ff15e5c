/** In the strip: how many rows are edited or filtered out. Each count leads to its rows. */
import { useRef } from "preact/hooks";
import type { WorkbenchView } from "../../engine/view";
import { store } from "../../work/store";
import { showPanel } from "../reveal";

export function Tally({ tally: latest }: Pick<WorkbenchView, "tally">) {
  // A count that appeared during a drag could push the plot from under the pointer.
  const shown = useRef(latest);
  if (!store.dragging) shown.current = latest;
  const tally = shown.current;
  const count = (text: string | undefined, listed: string) =>
    text && (
      <button
        type="button"
        class="tally"
        title="Show in the data table"
        onClick={() => {
          store.dispatch({ id: "listed", value: listed });
          showPanel("data");
        }}
      >
        {text}
      </button>
    );
  return (
    <>
      {count(tally?.edited, "edited")}
      {count(tally?.filtered, "kept")}
    </>
  );
}
