/** What the keys do in the table. They are a spreadsheet's. */
import { store } from "../../work/store";
import { type Cursor, NAMES, type Spot } from "./cursor";

/** A phone's keyboard has no Tab, so there Enter goes along a new row. */
let hasTabKey = !matchMedia("(pointer: coarse)").matches;

/** The next row up or down that can be typed in. */
function nextPlace(cursor: Cursor, step: number): number {
  let place = cursor.at.place + step;
  while (cursor.rowAt(place)?.edit === "deleted") place += step;
  return place;
}

/** Go to the next cell that can be typed in. Past either end of the table there is none. */
function along(cursor: Cursor, step: 1 | -1): boolean {
  cursor.commit();
  const { place, across } = cursor.at;
  const open = cursor.page.columns.flatMap((column, at) => (column.editable ? at : []));
  if (step < 0) open.reverse();
  const next = open.find((at) => step * (at - across) > 0);
  const spot: Spot =
    next === undefined
      ? { place: nextPlace(cursor, step), across: open[0] }
      : { place, across: next };
  if (spot.place > cursor.end || spot.place < Math.min(0, place)) return false;
  const start = cursor.runStart ?? across;
  cursor.moveTo(spot);
  cursor.runStart = next === undefined ? null : Math.min(start, next);
  return true;
}

function enter(cursor: Cursor, step: 1 | -1): void {
  const { place, across } = cursor.at;
  const isNewRow = place === cursor.end ? !!cursor.draft : cursor.runStart !== null;
  if (hasTabKey || !isNewRow || !along(cursor, step)) {
    cursor.commit();
    cursor.moveTo({ place: nextPlace(cursor, step), across: cursor.runStart ?? across });
  }
}

/** Left and Right move the caret through a cell's text, and the cursor once there is no further. */
function leavesText(input: HTMLInputElement, towardsEnd: boolean): boolean {
  const { selectionStart: start, selectionEnd: end, value } = input;
  const isWhole = start === 0 && end === value.length;
  return input.readOnly || isWhole || (start === end && end === (towardsEnd ? value.length : 0));
}

/** Answer a key that was pressed in a cell. False leaves it to the browser. */
export function pressKey(event: KeyboardEvent, cursor: Cursor, rowsInSight: number): boolean {
  const input = event.target as HTMLInputElement;
  const { place, across } = cursor.at;
  const { shiftKey } = event;
  const far = event.ctrlKey || event.metaKey;
  const step = shiftKey ? -1 : 1;
  const last = Math.max(0, cursor.end - 1);
  const go = (to: Partial<Spot>) => {
    cursor.moveTo({ place, across, ...to });
    return true;
  };
  switch (event.key.length === 1 ? event.key.toLowerCase() : event.key) {
    case "Tab":
      hasTabKey = true;
      return along(cursor, step);
    case "Enter":
      enter(cursor, step);
      return true;
    case "ArrowDown":
    case "ArrowUp": {
      const isDown = event.key === "ArrowDown";
      const to = far ? (isDown ? last : 0) : place + (isDown ? 1 : -1);
      if (shiftKey && place !== NAMES) {
        if (!cursor.isSelected(place)) cursor.selectRow(place, false);
        cursor.selectRow(Math.max(0, Math.min(to, last)), true);
      }
      return go({ place: to });
    }
    case "ArrowLeft":
      return !shiftKey && leavesText(input, false) && go({ across: far ? 0 : across - 1 });
    case "ArrowRight":
      return !shiftKey && leavesText(input, true) && go({ across: far ? Infinity : across + 1 });
    case "PageDown":
      return go({ place: place + rowsInSight });
    case "PageUp":
      return go({ place: Math.max(0, place - rowsInSight) });
    case "Home":
      return far && go({ place: 0, across: 0 });
    case "End":
      return far && go({ place: last, across: Infinity });
    case "F2":
      input.setSelectionRange(input.value.length, input.value.length);
      return true;
    case " ":
      if (!shiftKey || cursor.draft !== null || !cursor.rowAt(place)) return false;
      cursor.selectRow(place, false);
      return true;
    case "z":
    case "y":
      if (!far) return false;
      if (event.key.toLowerCase() === "z" && !shiftKey) cursor.undo();
      else store.travel("redo");
      return true;
    default:
      return false;
  }
}

/** Keeps what is typed while a new table is on its way. A click or Escape gives the keys back. */
export class EarlyKeys {
  private readonly pressed: KeyboardEvent[] = [];
  private readonly listening = new AbortController();

  constructor() {
    const options = { capture: true, signal: this.listening.signal };
    addEventListener("pointerdown", () => this.listening.abort(), options);
    addEventListener("keydown", (event) => this.keep(event), options);
  }

  private keep(event: KeyboardEvent): void {
    if (event.key === "Escape") this.listening.abort();
    if (event.ctrlKey || event.metaKey || !/^(.|Tab|Enter|Backspace)$/u.test(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    this.pressed.push(event);
  }

  typeAt(cursor: Cursor): void {
    this.listening.abort();
    for (const event of this.pressed) {
      const text = cursor.draft ?? "";
      if (event.key === "Tab" || event.key === "Enter") pressKey(event, cursor, 0);
      else cursor.type(event.key === "Backspace" ? text.slice(0, -1) : text + event.key);
    }
  }
}
