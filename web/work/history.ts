import type { Snapshot } from "../engine/engine";

const DEPTH = 200;

/** A document's snapshots, for undo and redo. */
export class History {
  present: Snapshot = { state: null, file: null };
  /** Counts the edits, undoings and redoings, so that a result can tell that it is out of date. */
  changes = 0;
  private readonly stacks = { undo: [] as Snapshot[], redo: [] as Snapshot[] };
  private gesture?: symbol;

  peek(direction: "undo" | "redo"): Snapshot | undefined {
    return this.stacks[direction].at(-1);
  }

  record(snapshot: Snapshot, gesture?: symbol): void {
    if (!gesture || gesture !== this.gesture) this.stacks.undo.push(this.present);
    if (this.stacks.undo.length > DEPTH) this.stacks.undo.shift();
    this.stacks.redo = [];
    this.gesture = gesture;
    this.present = snapshot;
    this.changes++;
  }

  travel(direction: "undo" | "redo"): void {
    const snapshot = this.stacks[direction].pop();
    if (!snapshot) return;
    this.stacks[direction === "undo" ? "redo" : "undo"].push(this.present);
    this.gesture = undefined;
    this.present = snapshot;
    this.changes++;
  }
}
