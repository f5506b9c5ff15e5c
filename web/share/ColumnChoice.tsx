import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { Check } from "../controls/Check";
import { withItem } from "./fields";
import type { Choice, Outgoing } from "./outgoing";

/** The columns ticked in the Share dialog, which hold for all of its tabs. */
export const ChosenColumns = createContext({
  columns: "all" as Choice["columns"],
  setColumns: (_: number[]) => {},
});

/** Says which data go, and offers the other columns. */
export function ColumnChoice({ outgoing: { table } }: { outgoing: Outgoing }) {
  const { columns, setColumns } = useContext(ChosenColumns);
  if (!table || columns === "all") return null;
  const others = table.spare;
  const isAll = others.every(({ position }) => columns.includes(position));
  const tickAll = (wanted: boolean) => setColumns(wanted ? others.map((one) => one.position) : []);
  return (
    <section class="what-goes" aria-label="What goes">
      <p role="status">{table.summary}</p>
      {others.length > 0 && (
        <fieldset>
          <legend>Also send</legend>
          <div class="columns">
            {others.length > 2 && (
              <Check checked={isAll} onChange={tickAll}>
                <b>All {others.length} other columns</b>
              </Check>
            )}
            {others.map(({ position, name }) => (
              <Check
                key={position}
                checked={columns.includes(position)}
                onChange={(wanted) => setColumns(withItem(columns, position, wanted))}
              >
                {name}
              </Check>
            ))}
          </div>
        </fieldset>
      )}
    </section>
  );
}
