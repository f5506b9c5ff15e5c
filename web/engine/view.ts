/**
 * What crosses between Python and the page. `sitebuild/contract.py` generates the types of views,
 * actions and queries from their definitions in Python.
 */
import type { Action, Control, Failure, Queries, Result, Scene, Success, View } from "./contract";
import type { StoredWire } from "./wire";

export type * from "./contract";
export type Numbers = Float64Array;
export type Reply = Success | Failure;

export type QueryId = keyof Queries;
export type Query<Id extends QueryId = QueryId> = { id: Id } & Queries[Id]["details"];
export type Answer<Id extends QueryId> = Queries[Id]["answer"];

export interface Panel {
  id: string;
  title: string;
  /** Only an open panel is computed. */
  scene: Scene | null;
  reveals: Result[];
}

export interface Finding {
  kind: string;
  title: string;
  text: string;
  /** The actions that bring its evidence into sight, and the panel that then holds it. */
  actions: Action[];
  panel: string;
  lesson: string;
}

export interface WorkbenchView extends View {
  findings: Finding[];
  title: string;
  credit: string;
  /** X and Y; neither, while the file has no two columns to plot. */
  variables: Control[];
  /** The line under the plots, about the selected point. */
  caption: Scene;
  /** Whether slow results have been put off until the drag ends. */
  provisional?: boolean;
  /** How the user's file was read, and each question that it left open. */
  reading?: { summary: string; doubts: Scene[] };
  panels: Panel[];
}

/** A step's prose, as HTML made at build time from our own Markdown. */
export interface StepProse {
  id: string;
  title: string;
  intro: string;
  question?: { prompt: string; options: { label: string; feedback: string; right: boolean }[] };
  isCheck: boolean;
  task?: string;
  explanation?: string;
  derivation?: string;
}

/** All that a page can show before Python runs. */
export interface PageContent {
  views: Record<string, StoredWire>;
  steps: StepProse[];
}

export interface LessonCard {
  name: string;
  title: string;
  summary: string;
  steps: string[];
}
