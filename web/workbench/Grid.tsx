/** The data as an editable table. Only the rows in sight exist, so any size scrolls. */
import { createContext } from "preact";
import { useContext, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { IconButton } from "../controls/Icon";
import type { Action } from "../engine/view";
import { store } from "../work/store";
import { useAnswered } from "../work/useAnswer";

const ROW_HEIGHT = 30;
const ROWS_SHOWN = 10;
const COLUMNS_SHOWN = 20;
/** Browsers cannot lay out an element much taller than this. */
const TALLEST = 8_000_000;

interface Sight {
  /** The last row is an empty one, in which to type another. */
  total_rows: number;
  total_columns: number;
  first_row: number;
  selected_row: number | null;
  columns: { index: number; name: string; is_text: boolean }[];
  rows: { index: number; cells: string[]; excluded: boolean; is_new: boolean }[];
}

/** Whether the cells' texts are those of the latest view. */
const UpToDate = createContext(true);

interface CellProps {
  text: string;
  label: string;
  action: Action;
  onFocus?: () => void;
}

function Cell({ text, label, action, onFocus }: CellProps) {
  const [draft, setDraft] = useState<string | null>(null);
  const [refused, setRefused] = useState(false);
  // An accepted draft stays until the table has caught up with it, or the old text would flash.
  const [accepted, setAccepted] = useState<string | null>(null);
  const upToDate = useContext(UpToDate);
  useLayoutEffect(() => {
    if (accepted === null || !upToDate) return;
    setDraft((now) => (now === accepted ? null : now));
    setAccepted(null);
  }, [accepted, upToDate]);
  const commit = async (typed: string) => {
    const refusal = await store.dispatch({ ...action, text: typed });
    setRefused(refusal !== null);
    if (!refusal) setAccepted(typed);
  };
  return (
    <input
      type="text"
      aria-label={label}
      aria-invalid={refused && draft !== null}
      autocomplete="off"
      value={draft ?? text}
      size={Math.min(24, Math.max(6, text.length))}
      onFocus={({ currentTarget }) => {
        currentTarget.select();
        onFocus?.();
      }}
      onInput={({ currentTarget }) => setDraft(currentTarget.value)}
      onChange={({ currentTarget }) => commit(currentTarget.value)}
      onKeyDown={({ key }) => key === "Escape" && setDraft(null)}
    />
  );
}

function Row({ row, sight, selected }: { row: Sight["rows"][0]; sight: Sight; selected: boolean }) {
  const { index, is_new } = row;
  const name = is_new ? "new row" : `row ${index + 1}`;
  const select = () => store.dispatch({ id: "selected", value: { id: "rows", index } });
  return (
    <tr class={[row.excluded && "excluded", selected && "selected"].filter(Boolean).join(" ")}>
      <th scope="row">{is_new ? "+" : index + 1}</th>
      {sight.columns.map((column, place) => (
        <td key={column.index} class={column.is_text ? "words" : undefined}>
          <Cell
            text={row.cells[place]}
            label={`${column.name}, ${name}`}
            action={{ id: "rows", type: "type", index, column: column.index }}
            onFocus={is_new || selected ? undefined : select}
          />
        </td>
      ))}
      <td class="row-tools">
        {!is_new && (
          <>
            <input
              type="checkbox"
              tabIndex={selected ? 0 : -1}
              aria-label={`Use ${name}`}
              checked={!row.excluded}
              onChange={() => store.dispatch({ id: "rows", type: "exclude", index })}
            />
            <IconButton
              icon="close"
              label={`Delete ${name}`}
              onClick={() => store.dispatch({ id: "rows", type: "delete", index })}
            />
          </>
        )}
      </td>
    </tr>
  );
}

export function Grid() {
  const scroller = useRef<HTMLDivElement>(null);
  const [first, setFirst] = useState({ row: 0, column: 0 });
  const { answer: sight, view } = useAnswered<Sight>({
    id: "grid",
    ...first,
    rows: ROWS_SHOWN,
    columns: COLUMNS_SHOWN,
  });
  const hiddenRows = Math.max(0, (sight?.total_rows ?? 0) - ROWS_SHOWN);
  const pixelsPerRow = Math.min(ROW_HEIGHT, TALLEST / hiddenRows);

  const reveal = (row: number) => {
    const top = Math.min(row, Math.max(first.row, row - ROWS_SHOWN + 1));
    if (top !== first.row) scroller.current?.scrollTo({ top: top * pixelsPerRow });
  };
  const selectedRow = sight?.selected_row;
  useEffect(() => void (selectedRow != null && reveal(selectedRow)), [selectedRow]);

  // The cell that Enter or an arrow has asked for, which may have to be scrolled to or made first.
  const [wanted, setWanted] = useState<{ row: number; column: number } | null>(null);
  useLayoutEffect(() => {
    if (!wanted || !sight || wanted.row >= sight.total_rows) return;
    const row = scroller.current?.querySelector("tbody")?.rows[wanted.row - sight.first_row];
    if (!row) return reveal(wanted.row);
    row.cells[wanted.column].querySelector("input")?.focus({ preventScroll: true });
    setWanted(null);
  });
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { Enter: event.shiftKey ? -1 : 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
    const input = event.target as HTMLInputElement;
    const cell = input.closest("tbody td") as HTMLTableCellElement | null;
    if (!step || !cell || !sight || input.type !== "text") return;
    const row =
      sight.first_row + (cell.parentElement as HTMLTableRowElement).sectionRowIndex + step;
    const endsRow = event.key === "Enter" && cell.cellIndex === sight.columns.length;
    const startsNewRow = endsRow && row >= sight.total_rows - 1;
    if (event.key !== "Enter") event.preventDefault();
    if (row >= 0) setWanted({ row, column: startsNewRow ? 1 : cell.cellIndex });
  };

  if (!sight) return null;
  const turn = (by: number) => setFirst({ ...first, column: sight.columns[0].index + by });
  const [leftmost, shown] = [sight.columns[0].index, sight.columns.length];
  return (
    <UpToDate.Provider value={view === store.view}>
      <div
        class="grid"
        ref={scroller}
        style={{ height: `${(sight.rows.length + 1) * ROW_HEIGHT}px` }}
        onScroll={({ currentTarget }) =>
          setFirst({ ...first, row: Math.round(currentTarget.scrollTop / pixelsPerRow) })
        }
      >
        <table aria-label="Data" onKeyDown={onKeyDown}>
          <thead>
            <tr>
              <th scope="col">Row</th>
              {sight.columns.map(({ index, name, is_text }) => (
                <th key={index} scope="col" class={is_text ? "words" : undefined}>
                  <span class="visually-hidden">{name}</span>
                  <Cell
                    text={name}
                    label={`Name of column ${index + 1}`}
                    action={{ id: "rename", column: index }}
                  />
                </th>
              ))}
              <th scope="col" class="row-tools">
                Use
              </th>
            </tr>
          </thead>
          <tbody>
            {sight.rows.map((row, place) => (
              <Row
                key={row.index}
                {...{ row, sight }}
                selected={sight.first_row + place === selectedRow}
              />
            ))}
          </tbody>
        </table>
        <div style={{ height: `${hiddenRows * pixelsPerRow}px` }} />
      </div>
      {sight.total_columns > COLUMNS_SHOWN && (
        <div class="group">
          <IconButton icon="back" label="Earlier columns" onClick={() => turn(-COLUMNS_SHOWN)} />
          Columns {leftmost + 1} to {leftmost + shown} of {sight.total_columns}
          <IconButton icon="next" label="Later columns" onClick={() => turn(COLUMNS_SHOWN)} />
        </div>
      )}
    </UpToDate.Provider>
  );
}
