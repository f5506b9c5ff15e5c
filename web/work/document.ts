/** A document is one piece of work: data with their edits and model, or a lesson's progress. */
import { manifest } from "../engine/assets";
import type { Snapshot } from "../engine/engine";
import { pageOf } from "../engine/routes";
import type { Action } from "../engine/view";
import { announce } from "./changes";
import { BLANK, type Contents, type Source } from "./contents";
import { History } from "./history";
import { newId } from "./identity";
import { FRAME, mode } from "./mode";
import { isAssignment, PLAIN, type Presentation, type Result } from "./presentation";
import type { DocumentRecord } from "./record";

/** The members that a `DocumentRecord` also has are defined there. */
export class WorkDocument extends History {
  id = newId();
  readonly page: string;
  title: string;
  name = "";
  origin = "";
  frame = FRAME;
  assigned = false;
  presentation: Presentation = PLAIN;
  unrevealed?: Result[];
  code: string | null = null;

  /** The `edited` time of the version in storage that this one follows. Null if there is none. */
  stored: number | null = null;
  /** That of an edit which has been given to storage, and is not known to be there. */
  storing: number | null = null;
  /** What storage has yet to hear of. A "look", such as opening a panel, makes no new version. */
  unsaved: "look" | "edit" | null = null;
  /** Where it was opened from on this visit, and what that held. */
  source?: Source;
  opening?: Contents;
  /** Whether this visit began with changes from an earlier one. */
  resumed = false;
  /** The state came from outside, and Python has yet to accept it. */
  unproven = false;
  /** Why what was asked for could not be opened. */
  problem = "";
  /** The documents on either side of opening new data, which Undo and Redo lead to. */
  readonly neighbours: { undo?: WorkDocument; redo?: WorkDocument } = {};
  /** What a lecturer, or an instructor trying an assignment, hides for now. It is not kept. */
  private concealed: Result[] | null = null;

  /** `route` is the step at which it was last changed. */
  constructor(public route: string) {
    super();
    this.page = pageOf(route);
    this.title = manifest.lessons.find(({ name }) => this.page === `lessons/${name}`)?.title ?? "";
  }

  get contents(): Contents {
    return { snapshot: this.present, presentation: this.presentation };
  }

  /** Whether it is a class's marking, or a student's work that was opened from one. */
  get isOfClass(): boolean {
    return this.page === "marking" || this.origin.startsWith("marking ");
  }

  get hidden(): Result[] {
    return this.concealed ?? this.unrevealed ?? this.presentation.hidden;
  }

  /** The action that fixes an assignment's base in its state, unless the state has one. */
  get assignment(): Action | undefined {
    const { opening } = this;
    return opening && this.assigned ? { id: "assign", value: opening.snapshot.state } : undefined;
  }

  /** Begin with what a source holds. */
  begin(contents: Contents): void {
    this.present = contents.snapshot;
    this.presentation = contents.presentation;
    this.assigned = isAssignment(contents.presentation);
    this.unproven = contents.snapshot.state !== null || this.assigned;
  }

  /** Take up a version from storage. */
  resume(record: DocumentRecord, file: Uint8Array | null): void {
    const { id, route, title, name, origin, assigned, presentation, code, state } = record;
    Object.assign(this, { id, route, title, name, origin, assigned, presentation, code });
    this.frame = record.frame ?? FRAME;
    this.unrevealed = record.unrevealed;
    this.present = { state, file };
    this.stored = record.edited;
    this.unproven = state !== null;
  }

  /** Show the page as it first opens, since this cannot be shown. Its record is left alone. */
  abandon(problem: string): void {
    this.begin(BLANK);
    Object.assign(this, { id: newId(), name: "", code: null, problem });
    Object.assign(this, { stored: null, storing: null, unsaved: null });
    Object.assign(this, { opening: undefined, unrevealed: undefined, resumed: false });
    this.origin &&= "example";
  }

  /** A change that Undo takes back. */
  edit(snapshot: Snapshot, gesture?: symbol): void {
    this.record(snapshot, gesture);
    this.neighbours.redo = undefined;
    this.unsaved = "edit";
  }

  /** A change that Undo passes over. In a lesson that includes answers, which are work. */
  adjust(snapshot: Snapshot): void {
    if (snapshot.state === this.present.state) return;
    this.present = snapshot;
    if (this.page === "workbench") this.look();
    else this.unsaved = "edit";
  }

  /** Looking stores no document that was not stored already. */
  private look(): void {
    if (this.stored !== null) this.unsaved ??= "look";
  }

  override travel(direction: "undo" | "redo"): void {
    if (this.peek(direction)) this.unsaved = "edit";
    super.travel(direction);
  }

  setPresentation(changes: Partial<Presentation>): void {
    this.presentation = { ...this.presentation, ...changes };
    this.unsaved = "edit";
    this.setHidden(null);
  }

  setTitle(title: string): void {
    if (title !== this.title) this.look();
    this.title = title;
  }

  setCode(code: string | null): void {
    this.code = code;
    this.unsaved = "edit";
    announce();
  }

  /** Hide these results for this reader. Null goes back to the presentation's choice. */
  setHidden(results: Result[] | null): void {
    if (!this.assigned || mode() === "projector") this.concealed = results;
    else {
      if (results || this.unrevealed) this.unsaved = "edit";
      this.unrevealed = results ?? undefined;
    }
    announce();
  }
}

/** A stay with a page's document, which may take a moment to find and is blank until then. */
export class Visit {
  document: WorkDocument;
  isFound = false;
  found: Promise<unknown>;

  constructor(route: string, finding: WorkDocument | Promise<WorkDocument>) {
    this.document = finding instanceof WorkDocument ? finding : new WorkDocument(route);
    this.found = Promise.resolve(finding)
      .catch((error: Error) => Object.assign(this.document, { problem: error.message }))
      .then((document) => Object.assign(this, { document, isFound: true }));
  }
}
