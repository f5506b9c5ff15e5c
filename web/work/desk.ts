/**
 * A desk is one line of work on a page. The user has their own for each page, and each visit to a
 * link or a saved page gets another, so that opening one destroys nothing.
 */

import type { View } from "../engine/view";
import { History } from "./history";
import { BLANK, type Parcel } from "./parcel";
import { PLAIN, type Presentation, type Result } from "./presentation";
import { framesId, type Kept, keep, newId, OWN, parcelOf, recall, tabId } from "./storage";

export const isFramed = window.self !== window.top;

/** A frame belongs to the page around it, and never sees the work done in Fitlens's own tabs. */
export const OWN_SOURCE = isFramed ? `frame ${location.pathname}` : OWN;
/** Begins the source of work that was opened from a file or from the list of kept work. */
export const COPY = "copy";
const OWN_WRITER = isFramed ? framesId() : tabId();
export const newWriter = (): string => (isFramed ? OWN_WRITER : newId());

const NOT_KEPT = "This browser has not kept the work that was open here. Open its file again.";

/** Storage that does not answer must not keep the page blank. */
const STORAGE_PATIENCE_MS = 5000;
const nothingYet = () =>
  new Promise<Kept[]>((resolve) => setTimeout(resolve, STORAGE_PATIENCE_MS, []));

export class Desk extends History {
  presentation: Presentation = PLAIN;
  /** What the reader has chosen to hide, in place of the presentation's choice. Never shared. */
  concealed: Result[] | null = null;
  /** What the link or saved page held. */
  opening: Parcel = BLANK;
  /** Views that are true of `opening`, by route, to show before Python runs. */
  views: Record<string, View> = {};
  /** Work from an earlier visit to the same link, which the reader may take up. */
  earlier?: Kept;
  /** Whether this visit began with its kept changes, as after a reload. */
  resumed = false;
  /** The state came from outside, and Python has yet to accept it. */
  unproven = false;
  /** Why the link or saved page could not be read. */
  problem = "";
  readonly loaded: Promise<void>;
  private kept: Parcel = BLANK;

  /** `open` gives what the work begins from, or rejects with a message. */
  constructor(
    readonly page: string,
    readonly source = OWN_SOURCE,
    private writer = OWN_WRITER,
    open: () => Promise<Parcel> = async () => BLANK,
  ) {
    super();
    this.loaded = this.load(open).catch((error: Error) => {
      this.problem = error.message;
    });
  }

  get isOwn(): boolean {
    return this.source === OWN_SOURCE;
  }

  get hidden(): Result[] {
    return this.concealed ?? this.presentation.hidden;
  }

  get parcel(): Parcel {
    return { snapshot: this.present, presentation: this.presentation };
  }

  get changed(): boolean {
    return this.differsFrom(this.opening);
  }

  private differsFrom({ snapshot, presentation }: Parcel): boolean {
    const { state, file } = this.present;
    return state !== snapshot.state || file !== snapshot.file || presentation !== this.presentation;
  }

  /** Write the work to storage, if it has changed. Rejects if the storage is full. */
  async keep(route: string, title: string): Promise<void> {
    if (this.unproven || !this.differsFrom(this.kept)) return;
    this.kept = this.parcel;
    const { page, source, writer } = this;
    await keep({ page, source, writer, route, title, time: Date.now() }, this.kept);
  }

  /** Start afresh, as Python would not or could not show the state. Its record is left alone. */
  abandon(): void {
    this.begin(BLANK);
    this.opening = BLANK;
    this.writer = newId();
  }

  private begin(parcel: Parcel): void {
    this.present = parcel.snapshot;
    this.presentation = parcel.presentation;
    this.unproven = parcel.snapshot.state !== null;
    this.kept = parcel;
  }

  private async load(open: () => Promise<Parcel>): Promise<void> {
    this.opening = await open();
    this.begin(this.opening);
    const recalled = recall(this.page, this.source).catch(() => []);
    const records = await Promise.race([recalled, nothingYet()]);
    const mine = records.find(({ writer }) => writer === this.writer);
    const record = mine ?? (this.isOwn ? records[0] : undefined);
    const parcel = record && (await parcelOf(record).catch(() => undefined));
    const isCopy = this.source.startsWith(COPY);
    if (parcel) this.begin(parcel);
    else if (isCopy && this.opening === BLANK) throw new Error(NOT_KEPT);
    this.resumed = !!parcel;
    this.earlier = parcel ? undefined : records[0];
    // Work from another tab or from a file could not be found again, so it is kept at once.
    if (!mine && (parcel || isCopy)) this.kept = BLANK;
  }
}
