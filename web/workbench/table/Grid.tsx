/** The scrolling cells. Only those in sight exist, so a table of any size scrolls. */
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { Pager, useIsPaged } from "../../controls/Pages";
import { type Cursor, NAMES } from "./cursor";
import { pressKey } from "./keys";
import { Headings, Row } from "./Rows";

/** The first row and column that are drawn, and the rows and pixels that fit. */
export interface Viewport {
  top: number;
  left: number;
  rows: number;
  width: number;
  /** The size of the type, against the usual one. */
  zoom: number;
}

export const COLUMNS_DRAWN = 28;
const IS_TOUCHED = matchMedia("(pointer: coarse)").matches;
const ROW_HEIGHT = IS_TOUCHED ? 36 : 30;
const CHARACTER = IS_TOUCHED ? 10.3 : 8.4;
const MOST_CHARACTERS = 26;
const TOOLS_WIDTH = IS_TOUCHED ? 68 : 60;
/** Browsers cannot lay out an element much taller than this. */
const TALLEST = 8_000_000;

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const counting = (first: number, length: number) => Array.from({ length }, (_, k) => first + k);
const isCell = (element: unknown): element is HTMLInputElement =>
  element instanceof HTMLInputElement && element.type === "text";

/** The columns on each page, when as many as fit are put on it. */
function pagesOf(widths: number[], room: number): number[][] {
  const pages: number[][] = [[]];
  let used = 0;
  widths.forEach((width, across) => {
    if (used > 0 && used + width > room) {
      pages.push([]);
      used = 0;
    }
    pages[pages.length - 1].push(across);
    used += width;
  });
  return pages;
}

interface GridProps {
  cursor: Cursor;
  viewport: Viewport;
  onMenu: (column: number) => void;
  /** Tab stays among the cells, so Escape is the way out. */
  onLeave: () => void;
}

export function Grid({ cursor, viewport, onMenu, onLeave }: GridProps) {
  const scroller = useRef<HTMLDivElement>(null);
  const isPaged = useIsPaged();
  const { page, at, end } = cursor;
  const { zoom } = viewport;
  const [numbersWidth, toolsWidth] = [
    Math.max(48, String(page.length).length * 8 + 26) * zoom,
    TOOLS_WIDTH * zoom,
  ];
  const room = viewport.width - numbersWidth - toolsWidth;
  const widest = isPaged ? room : (MOST_CHARACTERS * CHARACTER + 18) * zoom;
  const needs = page.columns.map(({ characters }) =>
    Math.min(widest, Math.max(84, characters * CHARACTER + 18) * zoom),
  );
  const hiddenRows = isPaged ? 0 : Math.max(0, end + 1 - viewport.rows);
  const pixelsPerRow = Math.min(ROW_HEIGHT, TALLEST / hiddenRows);

  const reveal = (place: number) => {
    viewport.top = isPaged
      ? place
      : Math.min(place, Math.max(viewport.top, place - viewport.rows + 1));
  };
  const lastSelected = useRef<number | null>(null);
  const hasFocus = () => !!scroller.current?.contains(document.activeElement);
  if (page.selected_place !== lastSelected.current && page.selected_place !== null && !hasFocus()) {
    reveal(page.selected_place);
  }
  lastSelected.current = page.selected_place;
  // A cell that went out of sight would end its entry, and the rest of the number would be lost.
  const isInSight = at.place >= viewport.top && at.place < viewport.top + viewport.rows;
  if (cursor.draft !== null && at.place !== NAMES && !isInSight) cursor.isCalled = true;
  if (cursor.isCalled && at.place !== NAMES) reveal(at.place);
  const isBeside = at.across < viewport.left || at.across >= viewport.left + COLUMNS_DRAWN;
  if (cursor.isCalled && (isBeside || isPaged)) viewport.left = at.across;

  const columnPages = isPaged ? pagesOf(needs, room) : [];
  const columnPage = Math.max(
    0,
    columnPages.findLastIndex(([first]) => first <= viewport.left),
  );
  if (isPaged) {
    viewport.top = Math.min(viewport.top, end);
    viewport.top -= viewport.top % viewport.rows;
    viewport.left = columnPages[columnPage][0] ?? 0;
  } else {
    viewport.top = Math.min(viewport.top, hiddenRows);
    viewport.left = Math.max(0, Math.min(viewport.left, needs.length - COLUMNS_DRAWN));
  }
  const acrosses =
    columnPages[columnPage] ?? counting(viewport.left, Math.min(COLUMNS_DRAWN, needs.length));
  // Columns on other pages take no room, and the rest share what is spare.
  const laidOut = isPaged ? acrosses : counting(0, needs.length);
  const spare = Math.max(0, room - sum(laidOut.map((across) => needs[across]))) / laidOut.length;
  const widths = needs.map((need, across) =>
    isPaged && !acrosses.includes(across) ? 0 : need + spare,
  );

  const turnTo = (place: Partial<Viewport>) => {
    Object.assign(viewport, place);
    cursor.redraw();
  };
  const onScroll = ({ scrollTop, scrollLeft }: HTMLElement) => {
    if (isPaged) return;
    let edge = 0;
    const passed = widths.filter((width) => {
      edge += width;
      return edge <= scrollLeft;
    });
    turnTo({ top: Math.round(scrollTop / pixelsPerRow), left: Math.max(0, passed.length - 2) });
  };

  useEffect(() => {
    const observer = new ResizeObserver(([{ target }]) => {
      viewport.rows = Math.max(1, Math.floor(target.clientHeight / ROW_HEIGHT) - 1);
      viewport.width = target.clientWidth - 1;
      viewport.zoom = Number.parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
      cursor.isCalled ||= target.contains(document.activeElement) && isCell(document.activeElement);
      cursor.redraw();
    });
    observer.observe(scroller.current as Element);
    return () => observer.disconnect();
  }, [cursor, viewport]);

  // The focus stays with the cursor, whichever slot that is now in, ready to be typed over.
  const readied = useRef("");
  useLayoutEffect(() => {
    const grid = scroller.current as HTMLElement;
    if (Math.round(grid.scrollTop / pixelsPerRow) !== viewport.top) {
      grid.scrollTop = viewport.top * pixelsPerRow;
    }
    const { isCalled } = cursor;
    cursor.isCalled = false;
    if (!isCalled && !(hasFocus() && isCell(document.activeElement))) return;
    const input = grid.querySelector<HTMLInputElement>("[data-cursor]");
    (input ?? grid).focus({ preventScroll: true });
    if (!input) return void cursor.commit();
    if (cursor.draft === null && (isCalled || input.value !== readied.current)) input.select();
    if (isCalled) input.scrollIntoView({ block: "nearest", inline: "nearest" });
    readied.current = input.value;
  });

  const onKeyDown = (event: KeyboardEvent) => {
    const grid = scroller.current as HTMLElement;
    if (event.isComposing) return;
    // The table itself has the focus while its cursor is scrolled out of sight.
    if (event.target === grid) {
      if (["Tab", "Shift", "Control", "Alt", "Meta"].includes(event.key)) return;
      if (event.key.length > 1) event.preventDefault();
      return cursor.moveTo(cursor.at);
    }
    if (!isCell(event.target)) return;
    if (event.key === "Escape") {
      if (!cursor.cancel()) onLeave();
    } else if (event.altKey && event.key === "ArrowDown") onMenu(cursor.column.index);
    else if (!pressKey(event, cursor, viewport.rows)) return;
    event.preventDefault();
  };

  const onPaste = (event: ClipboardEvent) => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    const { target } = event;
    const isPart =
      isCell(target) && (target.selectionStart || target.selectionEnd !== target.value.length);
    if (isPart && !/[\t\r\n]/.test(text)) return;
    event.preventDefault();
    cursor.paste(text);
  };

  const [before, after] = [
    widths.slice(0, acrosses[0]),
    widths.slice(acrosses[0] + acrosses.length),
  ];
  const columnWidths = [
    numbersWidth,
    sum(before),
    ...acrosses.map((across) => widths[across]),
    sum(after),
    toolsWidth,
  ];
  const width = sum(columnWidths);
  const places = counting(viewport.top, Math.min(viewport.rows, end + 1 - viewport.top));
  const isCursorDrawn = [NAMES, ...places].includes(at.place) && acrosses.includes(at.across);
  return (
    <>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it hears the keys of the cells within it */}
      <div
        class="grid"
        ref={scroller}
        tabIndex={isCursorDrawn ? -1 : 0}
        style={{
          "--row": `${ROW_HEIGHT}px`,
          "--edges": `${numbersWidth}px ${toolsWidth}px`,
        }}
        onScroll={({ currentTarget }) => onScroll(currentTarget)}
        onKeyDown={onKeyDown}
        onPaste={onPaste}
        onFocusOut={({ relatedTarget }) => {
          const isWindowLeft = !relatedTarget && hasFocus();
          const staysInCells = isCell(relatedTarget) && scroller.current?.contains(relatedTarget);
          if (!isWindowLeft && !staysInCells && !cursor.isCalled) cursor.commit();
        }}
      >
        <div
          style={{ height: `calc(100% + ${hiddenRows * pixelsPerRow}px)`, minWidth: `${width}px` }}
        >
          <table aria-label="Data" aria-rowcount={end + 2}>
            <colgroup>
              {columnWidths.map((pixels, k) => (
                <col key={k} style={{ width: `${pixels}px` }} />
              ))}
            </colgroup>
            <thead>
              <Headings {...{ cursor, acrosses, onMenu }} />
            </thead>
            <tbody>
              {places.map((place, slot) => (
                <Row key={slot} {...{ cursor, acrosses, place }} />
              ))}
            </tbody>
          </table>
        </div>
      </div>
      {isPaged && (
        <div class="grid-pagers">
          <Pager
            of="rows"
            page={viewport.top / viewport.rows}
            count={Math.ceil((end + 1) / viewport.rows)}
            onTurn={(number) => turnTo({ top: number * viewport.rows })}
          />
          <Pager
            of="columns"
            page={columnPage}
            count={columnPages.length}
            onTurn={(number) => turnTo({ left: columnPages[number][0] })}
          />
        </div>
      )}
    </>
  );
}
