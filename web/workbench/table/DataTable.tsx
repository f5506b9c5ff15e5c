/** The data table with all its tools. It fills whatever box it is given. */
import type { ComponentType } from "preact";
import { useLayoutEffect, useMemo, useReducer, useRef, useState } from "preact/hooks";
import { Icon } from "../../controls/Icon";
import { useWindowEvent } from "../../controls/useKeys";
import type { RowEdit } from "../../engine/view";
import { store } from "../../work/store";
import { useAnswered, useLatest } from "../../work/useAnswer";
import { ColumnMenu, FormulaTool, NewColumn, StackTool } from "./ColumnTools";
import { Cursor, NAMES } from "./cursor";
import { FilterTool } from "./FilterTool";
import { COLUMNS_DRAWN, Grid, type Viewport } from "./Grid";
import { EarlyKeys } from "./keys";
import { once } from "./Rows";
import { columnOf, type Tool, type ToolProps, Tray, useFinish } from "./Tray";
import { useStillness } from "./useStillness";

/** Rows are fetched in blocks, with one to spare on each side for the cursor to run into. */
const BLOCK = 25;
const TOOLS: Record<Tool["name"], [title: string, ComponentType<ToolProps>]> = {
  column: ["", ColumnMenu],
  new: ["New column", NewColumn],
  formula: ["Computed column", FormulaTool],
  stack: ["Stack replicates", StackTool],
  filter: ["Filter", FilterTool],
};
const ROW_EDITS: Record<RowEdit, string> = {
  exclude: "Exclude",
  include: "Include",
  delete: "Delete",
  restore: "Restore",
};

let earlyKeys: EarlyKeys | null = null;

/** Bring the next empty table into sight, with the cursor in its first cell. */
export function startTyping(): void {
  earlyKeys = new EarlyKeys();
}

function OpenTool({ page, tool, open }: Omit<ToolProps, "finish">) {
  const [title, Content] = TOOLS[tool.name];
  const close = () => open(null);
  const [finish, problem] = useFinish(close);
  return (
    <Tray title={title || `${columnOf(page, tool.column)?.name}`} {...{ problem }} onClose={close}>
      <Content {...{ page, tool, open, finish }} />
    </Tray>
  );
}

function Toolbar({
  search,
  tool,
  open,
}: {
  search: string;
  tool: Tool | null;
  open: ToolProps["open"];
}) {
  const searching = useRef(Symbol());
  const button = (name: Tool["name"], icon: "filter" | "plus", label: string) => (
    <button
      type="button"
      aria-expanded={tool?.name === name}
      onClick={once(() => open(tool?.name === name ? null : { name }))}
    >
      <Icon name={icon} />
      {label}
    </button>
  );
  return (
    <div class="table-tools">
      <input
        type="text"
        aria-label="Search the table"
        placeholder="Search"
        autocomplete="off"
        maxLength={200}
        value={search}
        onInput={({ currentTarget: { value } }) =>
          store.dispatch({ id: "search", value }, { gesture: searching.current })
        }
        onBlur={() => {
          searching.current = Symbol();
        }}
      />
      {button("filter", "filter", "Filter")}
      {button("new", "plus", "New column")}
    </div>
  );
}

function Filters({ page, open }: Pick<ToolProps, "page" | "open">) {
  if (page.filters.length === 0) return null;
  return (
    <ul class="table-filters" aria-label="Filters">
      {page.filters.map(({ words, removes }, place) => (
        <li key={place}>
          <button type="button" title={words} onClick={() => open({ name: "filter", place })}>
            <span>{words}</span> <small>{removes}</small>
          </button>
          <button
            type="button"
            class="icon-button"
            aria-label={`Remove the filter ${words}`}
            onClick={once(() => {
              open(null);
              store.dispatch({ id: "filter", type: "remove", place });
            })}
          >
            <Icon name="close" />
          </button>
        </li>
      ))}
    </ul>
  );
}

function Foot({ cursor, showing }: { cursor: Cursor; showing: string }) {
  const { page, spans, held, refusal } = cursor;
  const count = spans.reduce((total, [first, last]) => total + last - first + 1, 0);
  const act = (edit: RowEdit) => () => {
    store.dispatch({ id: "places", edit, spans, held });
    cursor.select([]);
  };
  if (count > 0) {
    return (
      <>
        <button
          type="button"
          class="quiet"
          title="Clear the selection"
          onClick={() => cursor.select([])}
        >
          {count.toLocaleString("en")} {count === 1 ? "row" : "rows"}
          <Icon name="close" />
        </button>
        {(Object.entries(ROW_EDITS) as [RowEdit, string][]).map(([edit, label]) => (
          <button
            key={edit}
            type="button"
            aria-label={`${label} the selected rows`}
            onClick={once(act(edit))}
          >
            {label}
          </button>
        ))}
      </>
    );
  }
  if (refusal) return <p class="refusal">{refusal}</p>;
  return (
    <>
      <p>{page.count}</p>
      {page.showings.length > 1 && (
        <select
          aria-label="Rows to list"
          value={showing}
          onChange={({ currentTarget: { value } }) => store.dispatch({ id: "listed", value })}
        >
          {page.showings.map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      )}
    </>
  );
}

function DocumentTable() {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const cursor = useMemo(() => new Cursor(() => redraw(null)), [redraw]);
  const [viewport] = useState<Viewport>({ top: 0, left: 0, rows: 10, width: 0, zoom: 1 });
  const [tool, open] = useState<Tool | null>(null);
  const root = useRef<HTMLDivElement>(null);
  const foot = useRef<HTMLDivElement>(null);
  const { answer: page, view } = useAnswered({
    id: "grid",
    row: Math.max(0, Math.floor(viewport.top / BLOCK) - 1) * BLOCK,
    rows: viewport.rows + 3 * BLOCK,
    column: viewport.left,
    columns: COLUMNS_DRAWN,
    held: cursor.held,
  });
  const search = useLatest("search", page?.search ?? "", view);
  const showing = useLatest("listed", page?.showing ?? "", view);
  if (page) cursor.receive(page, view === store.view);
  useStillness(root);

  const leave = ({ target }: Event) => {
    if (!(target as Element).closest?.(".grid, .table-foot")) cursor.release();
  };
  useWindowEvent("pointerdown", leave);
  useWindowEvent("focusin", leave);

  // Another search, sort or list starts from its top, and a new column is brought into sight.
  const listing = JSON.stringify([
    page?.search,
    page?.showing,
    page?.columns.find((c) => c.sorted),
  ]);
  const before = useRef({ listing, columns: Infinity });
  useLayoutEffect(() => {
    if (!page) return;
    const newest = page.columns.length - 1;
    if (listing !== before.current.listing && before.current.columns < Infinity) {
      viewport.top = 0;
      cursor.release();
      cursor.redraw();
    }
    if (
      page.columns.length > before.current.columns &&
      !root.current?.querySelector(".grid input:focus")
    ) {
      const isTyped = page.columns[newest].origin === "typed";
      if (isTyped && root.current?.matches(":focus-within"))
        cursor.moveTo({ place: NAMES, across: newest });
      else root.current?.querySelector(".grid")?.scrollTo({ left: 1e7 });
    }
    before.current = { listing, columns: page.columns.length };
    if (earlyKeys && page.length === 0 && !store.busy) {
      root.current?.scrollIntoView({ block: "nearest" });
      cursor.moveTo({ place: 0, across: 0 });
      earlyKeys.typeAt(cursor);
      earlyKeys = null;
    }
  });

  return (
    <div class="data-table" ref={root}>
      {page && (
        <>
          <Toolbar {...{ search, tool, open }} />
          <Filters {...{ page, open }} />
          <div class="table-body">
            <Grid
              {...{ cursor, viewport }}
              onMenu={(column) => open({ name: "column", column })}
              onLeave={() => foot.current?.focus()}
            />
            {tool && <OpenTool key={JSON.stringify(tool)} {...{ page, tool, open }} />}
          </div>
          <div class="table-foot" ref={foot} tabIndex={-1}>
            <Foot {...{ cursor, showing }} />
          </div>
        </>
      )}
    </div>
  );
}

/** Nothing typed, selected or refused outlives its data. */
export function DataTable() {
  const { document, snapshot } = store;
  const key = useMemo(() => ({}), [document, snapshot.file]);
  return <DocumentTable key={key} />;
}
