/**
 * What crosses between Python and the page. `sitebuild/contract.py` generates the types of views,
 * actions and queries from their definitions in Python.
 */
import type { CourseEntry, Failure, Queries, Success } from "./contract";
import type { StoredWire } from "./wire";

export type * from "./contract";
export type Numbers = Float64Array;
export type Reply = Success | Failure;

export type QueryId = keyof Queries;
export type Query<Id extends QueryId = QueryId> = { id: Id } & Queries[Id]["details"];
export type Answer<Id extends QueryId> = Queries[Id]["answer"];

/** A step's prose, as HTML made at build time from our own Markdown. */
export interface StepProse {
  id: string;
  title: string;
  intro: string;
  question?: { prompt: string; options: Option[] };
  isCheck: boolean;
  task?: string;
  explanation?: string;
  derivation?: string;
  /** What the paper behind the step printed, for those who have it to hand. */
  paper?: string;
  /** Parts that replace these where a fact holds. `wordsFor` applies them. */
  variants?: Record<string, Partial<StepProse>>;
}

/** An option with a `fact` is right only for data of which that fact holds. */
export interface Option {
  label: string;
  feedback: string;
  right: boolean;
  fact?: string;
}

/** An entry of the glossary. `statistics` are the names of those that it defines. */
export interface Term {
  title: string;
  definition: string;
  statistics: string[];
}

/** The asset "glossary": each term by its id. */
export type Glossary = Record<string, Term>;

/** All that a page can show before Python runs. */
export interface PageContent {
  views: Record<string, StoredWire>;
  steps: StepProse[];
}

export interface LessonCard extends CourseEntry {
  name: string;
  title: string;
  summary: string;
  steps: string[];
}
