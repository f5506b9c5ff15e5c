/** Finds the glossary's entry for a statistic, or for a row or column of them. */
import { readAsset } from "../engine/assets";
import type { Glossary, Stat } from "../engine/view";

export const loadGlossary = (): Promise<Glossary> =>
  readAsset("glossary", (content) => content.json());

/** A name is a kind, then perhaps whose it is: `r2_model0` is an `r2`, and `b3` a `b`. */
function termNamed(glossary: Glossary, name: string): string | undefined {
  const found = Object.keys(glossary).find((id) => glossary[id].statistics.includes(name));
  const kind = name.replace(/(\d+|_[^_]*)$/, "");
  return found ?? (kind === name ? undefined : termNamed(glossary, kind));
}

/** The id of the entry that defines a statistic. */
export const termOf = (glossary: Glossary, { name, term }: Stat): string | undefined =>
  term ?? termNamed(glossary, name);

/** The entry for a table's heading: the one that all the statistics under or beside it share. */
export function sharedTerm(glossary: Glossary, cells: (string | Stat)[]): string | undefined {
  const stats = cells.filter((cell) => typeof cell !== "string");
  const [first, ...others] = new Set(stats.map((stat) => termOf(glossary, stat)));
  return others.length === 0 ? first : undefined;
}
