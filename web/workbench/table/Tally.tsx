/** In the strip: how many rows are edited or filtered out. Each count leads to its rows. */
import type { WorkbenchView } from "../../engine/view";
import { store } from "../../work/store";
import { showPanel } from "../reveal";

export function Tally({ tally }: Pick<WorkbenchView, "tally">) {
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
