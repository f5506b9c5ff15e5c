/** The scrolling cells. Only those in sight exist, so a table of any size scrolls. */
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { type Cursor, NAMES } from "./cursor";
import { pressKey } from "./keys";
import { Headings, Row } from "./Rows";

/** The first row and column that are drawn, and the rows and pixels that fit. */
export interface Viewport {
  top: number;
  left: number;
  rows: number;
  width: number;
}

export const COLUMNS_DRAWN = 28;
const IS_TOUCHED = matchMedia("(pointer: coarse)").matches;
const ROW_HEIGHT = IS_TOUCHED ? 36 : 30;
const CHARACTER = IS_TOUCHED ? 10.3 : 8.4;
const TOOLS_WIDTH = IS_TOUCHED ? 68 : 60;
/** Browsers cannot lay out an element much taller than this. */
const TALLEST = 8_000_000;

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const counting = (first: number, length: number) => Array.from({ length }, (_, k) => first + k);
const isCell = (element: unknown): element is HTMLInputElement =>
  element instanceof HTMLInputElement && element.type === "text";

interface GridProps {
  cursor: Cursor;
  viewport: Viewport;
  onMenu: (column: number) => void;
  /** Tab stays among the cells, so Escape is the way out. */
  onLeave: () => void;
}

export function Grid({ cursor, viewport, onMenu, onLeave }: GridProps) {
  const scroller = useRef<HTMLDivElement>(null);
  const { page, at, end } = cursor;
  const numbersWidth = Math.max(48, String(page.length).length * 8 + 26);
  const needs = page.columns.map(({ characters }) => Math.max(84, characters * CHARACTER + 18));
  const spare = Math.max(0, viewport.width - numbersWidth - TOOLS_WIDTH - sum(needs));
  const widths = needs.map((need) => need + spare / needs.length);
  const hiddenRows = Math.max(0, end + 1 - viewport.rows);
  const pixelsPerRow = Math.min(ROW_HEIGHT, TALLEST / hiddenRows);

  const reveal = (place: number) => {
    viewport.top = Math.min(place, Math.max(viewport.top, place - viewport.rows + 1));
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
  if (
    cursor.isCalled &&
    (at.across < viewport.left || at.across >= viewport.left + COLUMNS_DRAWN)
  ) {
    viewport.left = at.across;
  }
  viewport.top = Math.min(viewport.top, hiddenRows);
  viewport.left = Math.max(0, Math.min(viewport.left, widths.length - COLUMNS_DRAWN));
  const acrosses = counting(viewport.left, Math.min(COLUMNS_DRAWN, widths.length));

  const onScroll = ({ scrollTop, scrollLeft }: HTMLElement) => {
    let edge = 0;
    const passed = widths.filter((width) => {
      edge += width;
      return edge <= scrollLeft;
    });
    viewport.top = Math.round(scrollTop / pixelsPerRow);
    viewport.left = Math.max(0, passed.length - 2);
    cursor.redraw();
  };

  useEffect(() => {
    const observer = new ResizeObserver(([{ target }]) => {
      viewport.rows = Math.max(1, Math.floor(target.clientHeight / ROW_HEIGHT) - 1);
      viewport.width = target.clientWidth - 1;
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
    TOOLS_WIDTH,
  ];
  const width = sum(columnWidths);
  const places = counting(viewport.top, Math.min(viewport.rows, end + 1));
  const isCursorDrawn = [NAMES, ...places].includes(at.place) && acrosses.includes(at.across);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it hears the keys of the cells within it
    <div
      class="grid"
      ref={scroller}
      tabIndex={isCursorDrawn ? -1 : 0}
      style={{
        "--row": `${ROW_HEIGHT}px`,
        "--edges": `${numbersWidth}px ${TOOLS_WIDTH}px`,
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
  );
}
