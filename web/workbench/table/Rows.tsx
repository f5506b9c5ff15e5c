/** The table's headings and rows. Each slot on the screen keeps its inputs as the rows scroll by. */
import { Icon } from "../../controls/Icon";
import type { GridRow } from "../../engine/view";
import { store } from "../../work/store";
import { type Cursor, NAMES, type Spot } from "./cursor";

export interface Slots {
  cursor: Cursor;
  /** The places along the headings of the columns that are drawn. */
  acrosses: number[];
}

const classes = (...names: unknown[]) => names.filter(Boolean).join(" ") || undefined;

/** The second click of a double click would act on whatever the first one left there. */
export const once = (act: () => void) => (event: MouseEvent) => {
  if (event.detail <= 1) act();
};

interface CellProps {
  cursor: Cursor;
  spot: Spot;
  label: string;
  readOnly?: boolean;
  title?: string;
}

function Cell({ cursor, spot, label, readOnly, title }: CellProps) {
  const isAt = cursor.isAt(spot);
  const refusal = cursor.entryAt(spot)?.refusal;
  return (
    <input
      type="text"
      aria-label={label}
      aria-invalid={!!refusal}
      title={refusal ?? title}
      autocomplete="off"
      autocapitalize="off"
      spellcheck={false}
      enterkeyhint="enter"
      readOnly={readOnly}
      tabIndex={isAt ? 0 : -1}
      data-cursor={isAt || undefined}
      value={(isAt ? cursor.draft : null) ?? cursor.textAt(spot)}
      onFocus={({ currentTarget }) => {
        if (cursor.draft === null || !cursor.isAt(spot)) currentTarget.select();
        if (!cursor.isAt(spot)) cursor.moveTo(spot);
      }}
      onClick={() => cursor.draft === null && cursor.mark()}
      onInput={({ currentTarget }) => cursor.type(currentTarget.value)}
    />
  );
}

export function Headings({
  cursor,
  acrosses,
  onMenu,
}: Slots & { onMenu: (column: number) => void }) {
  const { columns, listed } = cursor.page;
  const isAll = cursor.spans.length > 0;
  return (
    <tr>
      <th scope="col">
        <button
          type="button"
          aria-label={isAll ? "Row: select none" : "Row: select all"}
          title={isAll ? "Select no rows" : "Select all rows"}
          onClick={() => cursor.select(isAll || listed === 0 ? [] : [[0, listed - 1]])}
        >
          Row
        </button>
      </th>
      <td class="spacer" />
      {acrosses.map((across, slot) => {
        const { index, name, kind, formula, sorted, editable } = columns[across];
        return (
          <th
            key={slot}
            scope="col"
            aria-sort={sorted ?? undefined}
            class={classes(kind === "text" && "words", !editable && "computed")}
          >
            <span class="visually-hidden">{name}</span>
            <div>
              <Cell
                cursor={cursor}
                spot={{ place: NAMES, across }}
                label={`Name of column ${across + 1}`}
                title={formula ? `${name} = ${formula}` : name}
              />
              <button
                type="button"
                aria-label={`Sort, filter or transform ${name}`}
                title="Sort, filter or transform"
                tabIndex={across === cursor.at.across ? 0 : -1}
                onClick={() => onMenu(index)}
              >
                {sorted ? sorted === "ascending" ? "↑" : "↓" : <Icon name="down" />}
              </button>
            </div>
          </th>
        );
      })}
      <td class="spacer" />
      <th scope="col" class="row-tools">
        Use
      </th>
    </tr>
  );
}

function RowButtons({ row: { index, edit, excluded, filtered } }: { row: GridRow }) {
  const name = `row ${index + 1}`;
  const act = (type: "exclude" | "delete" | "restore") => () =>
    store.dispatch({ id: "rows", type, index });
  const button = (type: "delete" | "restore", label: string) => (
    <button
      type="button"
      class="icon-button"
      tabIndex={-1}
      aria-label={label}
      title={label}
      onClick={once(act(type))}
    >
      <Icon name={type === "delete" ? "close" : "undo"} />
    </button>
  );
  const isOut = edit === "deleted" || filtered;
  return (
    <div>
      <input
        type="checkbox"
        tabIndex={-1}
        aria-label={`Use ${name}`}
        checked={!excluded && !isOut}
        disabled={isOut}
        onChange={act("exclude")}
      />
      {edit === "changed" || edit === "deleted"
        ? button("restore", `Restore ${name}`)
        : button("delete", `Delete ${name}`)}
    </div>
  );
}

const EDIT_SIGNS = { changed: "•", added: "+", deleted: "−" };

export function Row({ cursor, acrosses, place }: Slots & { place: number }) {
  const [row, index] = [cursor.rowAt(place), cursor.indexAt(place)];
  const number = index === undefined ? "…" : index + 1;
  const isNew = place === cursor.end;
  const name = isNew ? "new row" : `row ${number}`;
  const isMarked = row && index === store.latest("selected", store.view?.selected)?.index;
  const isOut = row?.excluded || row?.edit === "deleted";
  return (
    <tr
      aria-rowindex={place + 2}
      data-edit={row?.edit ?? undefined}
      class={classes(
        isOut && "excluded",
        row?.filtered && "filtered",
        isMarked && "selected",
        cursor.isSelected(place) && "chosen",
      )}
    >
      <th scope="row">
        {row ? (
          <button
            type="button"
            tabIndex={-1}
            aria-label={`Select ${name}${row.edit ? `, ${row.edit}` : ""}`}
            aria-pressed={cursor.isSelected(place)}
            title={row.edit ? `This row was ${row.edit}` : undefined}
            onClick={({ shiftKey }) => cursor.selectRow(place, shiftKey)}
          >
            {row.edit && <i>{EDIT_SIGNS[row.edit]}</i>}
            {number}
          </button>
        ) : (
          <span>{isNew ? "New" : number}</span>
        )}
      </th>
      <td class="spacer" />
      {acrosses.map((across, slot) => {
        const column = cursor.page.columns[across];
        const was = row?.was[column.index];
        return (
          <td
            key={slot}
            class={classes(
              column.kind === "text" && "words",
              !column.editable && "computed",
              was !== undefined && "changed",
            )}
          >
            <Cell
              cursor={cursor}
              spot={{ place, across }}
              label={`${column.name}, ${name}`}
              readOnly={!column.editable || row?.edit === "deleted"}
              title={was === undefined ? undefined : `Was ${was || "empty"}`}
            />
          </td>
        );
      })}
      <td class="spacer" />
      <td class="row-tools">{row && <RowButtons row={row} />}</td>
    </tr>
  );
}
