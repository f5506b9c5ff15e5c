/**
 * What crosses between Python and the page. `sitebuild/contract.py` generates the types of views,
 * actions and queries from their definitions in Python.
 */
import type { Failure, Queries, Success } from "./contract";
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
