/** On a projector nothing scrolls: what is too long is cut into pages, which a clicker can turn. */
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { mode } from "../work/mode";
import { store } from "../work/store";
import { IconButton } from "./Icon";
import { scaleOf, setScale, shrink } from "./useFitting";
import { useMedia } from "./useMedia";

/** Type shrinks to save a page only this far, which leaves a table 14 px at 1280 × 720. */
const LEAST_SCALE = 0.85;

export const useIsPaged = (): boolean =>
  useMedia("screen and (width >= 56rem)") && mode() === "projector";

interface PagerProps {
  of: "page" | "rows" | "columns";
  page: number;
  count: number;
  onTurn: (page: number) => void;
}

export function Pager({ of, page, count, onTurn }: PagerProps) {
  if (count < 2) return null;
  return (
    <div class="pager" data-of={of}>
      <IconButton
        icon="back"
        label={`Previous ${of}`}
        disabled={page === 0}
        onClick={() => onTurn(page - 1)}
      />
      <span role="status">
        {of} {(page + 1).toLocaleString("en")} / {count.toLocaleString("en")}
      </span>
      <IconButton
        icon="next"
        label={`Next ${of}`}
        disabled={page === count - 1}
        onClick={() => onTurn(page + 1)}
      />
    </div>
  );
}

/** The dialog, or the table's tool, that has the keys for now. */
export const inFront = () =>
  document.querySelector("dialog[open]") ?? document.activeElement?.closest(".tray");

function isInSight(element: Element): boolean {
  const { x, y, width, height } = element.getBoundingClientRect();
  return document.elementsFromPoint(x + width / 2, y + height / 2).includes(element);
}

/** Turn the first pages or rows that are in sight, and say whether there were any to turn. */
export function turnPage(by: 1 | -1, { rows = true } = {}): boolean {
  const pager = rows ? ".pager:not([data-of=columns])" : ".pager[data-of=page]";
  const buttons = (inFront() ?? document).querySelectorAll<HTMLElement>(
    `${pager} > :${by > 0 ? "last" : "first"}-child[aria-disabled=false]`,
  );
  const button = [...buttons].find(isInSight);
  button?.click();
  return !!button;
}

const countPages = ({ scrollWidth, clientWidth }: Element) => Math.round(scrollWidth / clientWidth);
/** Of a box that runs over several pages, the width on one. */
const widthOf = (box: Element) => box.getClientRects()[0]?.width ?? 0;
const isTooWide = (table: Element) => widthOf(table) > widthOf(table.parentNode as Element) + 1;

/** The rows of a table that is too wide run on to further lines, in cells as wide as its widest. */
function foldIfTooWide(table: HTMLElement): void {
  table.removeAttribute("data-folded");
  if (!isTooWide(table)) return;
  const cells = table.querySelector("tr")?.querySelectorAll(":scope > * + *") ?? [];
  const em = Number.parseFloat(getComputedStyle(table).fontSize);
  table.style.setProperty("--cell", `${Math.max(...[...cells].map(widthOf)) / em}em`);
  table.setAttribute("data-folded", "");
}

/** Set the largest type that takes no more pages than the smallest, and cuts no table's side. */
function savePages(pages: HTMLElement, from: number): void {
  setScale(pages, LEAST_SCALE);
  const tables = [...pages.querySelectorAll<HTMLElement>(".table > table")];
  for (const table of tables) foldIfTooWide(table);
  const fewest = countPages(pages);
  shrink(pages, from, () => countPages(pages) <= fewest && !tables.some(isTooWide));
}

interface PagesProps {
  class: string;
  /** When this changes, the first page comes back, in full-sized type. */
  content?: string;
  /** What stands beside the pager. */
  foot?: ComponentChildren;
  children: ComponentChildren;
}

/** The browser breaks the pages: they are CSS columns, of which one is in sight. */
export function Pages({ class: name, content, foot, children }: PagesProps) {
  const isPaged = useIsPaged();
  const box = useRef<HTMLDivElement>(null);
  const [count, setCount] = useState(1);
  const [wanted, turnTo] = useState(0);
  const page = isPaged ? Math.min(wanted, count - 1) : 0;

  const fit = (afresh: boolean) => {
    const pages = box.current as HTMLElement;
    if (!store.dragging) savePages(pages, afresh ? 1 : scaleOf(pages));
    setCount(countPages(pages));
  };
  useLayoutEffect(() => {
    if (!isPaged) return;
    turnTo(0);
    fit(true);
    const resizing = new ResizeObserver(() => fit(true));
    const changing = new MutationObserver(() => fit(false));
    resizing.observe(box.current as Element);
    changing.observe(box.current as Element, {
      subtree: true,
      childList: true,
      characterData: true,
      attributeFilter: ["open"],
    });
    return () => {
      resizing.disconnect();
      changing.disconnect();
    };
  }, [isPaged, content]);

  const show = (pages: HTMLElement, number: number) =>
    pages.scrollTo(number * pages.getBoundingClientRect().width, 0);
  useLayoutEffect(() => void (isPaged && show(box.current as HTMLElement, page)), [page, count]);
  // The browser scrolls to the focus or the caret, and no further: go on to its whole page.
  const onScroll = ({ currentTarget: pages }: { currentTarget: HTMLElement }) => {
    const place = pages.scrollLeft / pages.getBoundingClientRect().width;
    const whole = place > page ? Math.ceil(place - 0.01) : Math.floor(place + 0.01);
    turnTo(whole);
    show(pages, whole);
  };

  return (
    <>
      <div class={isPaged ? `${name} pages fitted` : name} ref={box} {...{ onScroll }}>
        {children}
      </div>
      {isPaged && (
        <div class="page-foot">
          {foot}
          <Pager of="page" {...{ page, count }} onTurn={turnTo} />
        </div>
      )}
    </>
  );
}
