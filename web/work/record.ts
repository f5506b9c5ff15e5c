import type { Presentation, Result } from "./presentation";

/** A document as the browser stores it. */
export interface DocumentRecord {
  id: string;
  page: string;
  route: string;
  /** The name of its data or its lesson, and the one that the user gave it, if any. */
  title: string;
  name: string;
  /** Names the link, saved page or lesson that it began from. Empty for the user's own. */
  origin: string;
  /** The route that its frame opened at; empty in a tab. Format 1 did not tell them apart. */
  frame?: string;
  /** Whether it is a student's work on an assignment, and not the one that sets it. */
  assigned: boolean;
  /** When it was last edited. Two tabs hold the same version if this is the same. */
  edited: number;
  state: string | null;
  presentation: Presentation;
  /** The results that a student has yet to reveal, once they have revealed any. Never shared. */
  unrevealed?: Result[];
  /** Edited Python, which never leaves the device. */
  code: string | null;
  /** Files are stored apart, so that an edit does not write a large one again. */
  fileIds: string[];
}

type Named = Pick<DocumentRecord, "name" | "presentation" | "title">;

/** What the user knows a document by. */
export const nameOf = ({ name, presentation, title }: Named): string =>
  name || presentation.title.trim() || title || "Fitlens";
