/**
 * The table's cursor, and what has been typed at it. It never waits for Python: keys move it at
 * once, even onto rows that Python has yet to add, and each entry is sent with its own address.
 */
import type { Action, GridColumn, GridPage, GridRow, Target } from "../../engine/view";
import { store } from "../../work/store";

/** A cell, by its place down the list and its place along the headings. */
export interface Spot {
  place: number;
  across: number;
}

/** Text that stays in its cell until the table has caught up with it or, if refused, is replaced. */
interface Entry {
  text: string;
  place: number;
  /** Undefined until Python has answered. */
  refusal?: string | null;
}

/** The place of the row of names. */
export const NAMES = -1;
const SELECTING = Symbol();

export class Cursor {
  /** The table sets this each time it draws. */
  page!: GridPage;
  at: Spot = { place: 0, across: 0 };
  draft: string | null = null;
  /** Whether the table should bring the cursor into sight, and give it the focus. */
  isCalled = false;
  /** Where a run of Tabs began, which is where Enter returns. */
  runStart: number | null = null;
  /** The selected rows, as spans of places. */
  spans: [first: number, last: number][] = [];
  private readonly entries = new Map<string, Entry>();
  private readonly holding = new Map<number, number>();

  constructor(readonly redraw: () => void) {}

  /** Edited rows keep their places, though a sort or a filter would move them. */
  get held(): [row: number, place: number][] {
    return [...this.holding];
  }

  /** The place of the empty row at the end. */
  get end(): number {
    const entered = [...this.entries.values()].map(({ place }) => place + 1);
    return Math.max(this.page.listed, ...entered);
  }

  get column(): GridColumn {
    return this.page.columns[this.at.across];
  }

  get refusal(): string | undefined {
    return [...this.entries.values()].findLast((entry) => entry.refusal)?.refusal ?? undefined;
  }

  /** Take Python's latest page. If it shows all that was accepted, those entries can go. */
  receive(page: GridPage, isUpToDate: boolean): void {
    const { reading, length, columns } = this.page ?? page;
    const hasShrunk = page.length < length || page.columns.length < columns.length;
    if (hasShrunk || page.reading !== reading) this.forgetRefused();
    this.page = page;
    for (const [key, { refusal }] of this.entries) {
      if (isUpToDate && refusal === null) this.entries.delete(key);
    }
    const across = Math.min(this.at.across, page.columns.length - 1);
    if (this.draft === null) this.at = { place: Math.min(this.at.place, this.end), across };
    else this.at = { ...this.at, across };
  }

  rowAt(place: number): GridRow | undefined {
    return this.page.rows[place - this.page.first_row];
  }

  indexAt(place: number): number | undefined {
    const { listed, length } = this.page;
    if (place === NAMES) return NAMES;
    return place >= listed ? length + place - listed : this.rowAt(place)?.index;
  }

  isAt({ place, across }: Spot): boolean {
    return place === this.at.place && across === this.at.across;
  }

  entryAt({ place, across }: Spot): Entry | undefined {
    return this.entries.get(`${this.indexAt(place)} ${this.page.columns[across].index}`);
  }

  /** A cell's text, leaving aside what is being typed in it. */
  textAt(spot: Spot): string {
    const { index, name } = this.page.columns[spot.across];
    const known = spot.place === NAMES ? name : this.rowAt(spot.place)?.cells[index];
    return this.entryAt(spot)?.text ?? known ?? "";
  }

  type(text: string | null): void {
    this.draft = text;
    this.redraw();
  }

  /** Send what has been typed, then go to the nearest cell that there is. */
  moveTo({ place, across }: Spot): void {
    this.commit();
    const within = (value: number, low: number, high: number) =>
      Math.max(low, Math.min(high, value));
    this.at = {
      place: within(place, NAMES, this.end),
      across: within(across, 0, this.page.columns.length - 1),
    };
    this.runStart = null;
    this.isCalled = true;
    this.mark();
    this.redraw();
  }

  /** Select the cursor's row in the plots. */
  mark(): void {
    const index = this.rowAt(this.at.place)?.index;
    if (index === undefined || index === store.latest("selected", store.view?.selected)?.index)
      return;
    store.dispatch(
      { id: "selected", value: { id: "rows" as Target, index } },
      { gesture: SELECTING },
    );
  }

  async commit(): Promise<void> {
    const { draft: text, at, column } = this;
    this.draft = null;
    const known = this.indexAt(at.place);
    const isLoaded = at.place >= this.page.listed || this.rowAt(at.place)?.cells[column.index];
    if (text === null || (text === this.textAt(at) && (text || isLoaded))) return;
    const entry: Entry = { text, place: at.place };
    let index = known ?? NAMES;
    const enter = (): Action => {
      const key = `${index} ${column.index}`;
      this.entries.delete(key);
      this.entries.set(key, entry);
      if (index === NAMES) return { id: "rename", column: column.index, text };
      this.holding.set(index, at.place);
      return { id: "rows", type: "type", index, column: column.index, text };
    };
    // An entry whose row is not yet known takes its turn now, or an Undo could overtake it.
    const makeAction = async () => {
      index = await this.lookUp(at.place);
      return enter();
    };
    const refusal = await store.change(
      known === undefined ? { kind: "later", makeAction } : { kind: "action", action: enter() },
    );
    entry.refusal = refusal && (index === NAMES ? refusal : `Row ${index + 1}: ${refusal}`);
    this.redraw();
  }

  /** The row at a place that the cursor has reached before its page has come. */
  private async lookUp(place: number): Promise<number> {
    const window = { row: place, rows: 1, column: 0, columns: 0, held: this.held };
    return (await store.ask({ id: "grid", ...window })).rows[0].index;
  }

  paste(text: string): void {
    this.draft = null;
    this.forgetRefused();
    const { held, at, column } = this;
    store.dispatch({ id: "paste", text, held, place: at.place, column: column.index });
  }

  /** Take back what is being typed or what was refused here. Whether there was anything. */
  cancel(): boolean {
    const entry = this.entryAt(this.at);
    const had = this.draft !== null || !!entry?.refusal;
    if (this.draft === null) this.forgetRefused(entry);
    this.isCalled = had;
    this.type(null);
    return had;
  }

  /** Text that never reached the data is taken back first. */
  undo(): void {
    const latest = [...this.entries.values()].at(-1);
    if (this.draft !== null) this.cancel();
    else if (latest?.refusal) this.forgetRefused(latest);
    else store.travel("undo");
    this.redraw();
  }

  forgetRefused(...only: (Entry | undefined)[]): void {
    for (const [key, entry] of this.entries) {
      if (entry.refusal && (only.length === 0 || only.includes(entry))) this.entries.delete(key);
    }
  }

  isSelected(place: number): boolean {
    return this.spans.some(([first, last]) => first <= place && place <= last);
  }

  /** Add a row to the selection or take it out, or else stretch the last span to it. */
  selectRow(place: number, stretches: boolean): void {
    const latest = this.spans.at(-1);
    const span: [number, number] =
      stretches && latest
        ? [Math.min(place, latest[0]), Math.max(place, latest[1])]
        : [place, place];
    const isAdded = stretches || !this.isSelected(place);
    const rest = this.spans
      .flatMap(([first, last]): typeof this.spans => [
        [first, Math.min(last, span[0] - 1)],
        [Math.max(first, span[1] + 1), last],
      ])
      .filter(([first, last]) => first <= last);
    this.select(isAdded ? [...rest, span] : rest);
  }

  select(spans: typeof this.spans): void {
    this.spans = spans;
    this.redraw();
  }

  /** Let the rows go where the sort and the filters put them. */
  release(): void {
    if (this.holding.size + this.spans.length === 0) return;
    this.holding.clear();
    this.select([]);
  }
}
