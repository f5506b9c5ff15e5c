/** How an instructor wants a view shown. It travels beside the state, and Python never sees it. */

export const RESULTS = {
  fit: "Fitted line and residuals",
  equation: "Equation",
  statistics: "Statistics",
};
export type Result = keyof typeof RESULTS;
export const EVERY_RESULT = Object.keys(RESULTS) as Result[];

export interface Presentation {
  title: string;
  instructions: string;
  /** The results that stay hidden until the reader reveals them. */
  hidden: Result[];
  /** The parts that an embed leaves out, such as `stats`, `panel.data` or `control.width`. */
  omitted: string[];
}

export const PLAIN: Presentation = { title: "", instructions: "", hidden: [], omitted: [] };
export const LONGEST = { title: 200, instructions: 5000, omitted: 200 };

export const isAssignment = ({ title, instructions, hidden }: Presentation): boolean =>
  !!(title || instructions || hidden.length);

/** A presentation from outside, which may be a stranger's. */
export function checkedPresentation(value: unknown): Presentation {
  const { title, instructions, hidden, omitted } = { ...PLAIN, ...(value as Presentation) };
  const isText = (text: unknown, longest: number) =>
    typeof text === "string" && text.length <= longest;
  const isList = (list: unknown, longest: number, isItem: (item: Result) => boolean) =>
    Array.isArray(list) && list.length <= longest && list.every(isItem);
  const valid =
    isText(title, LONGEST.title) &&
    isText(instructions, LONGEST.instructions) &&
    isList(hidden, EVERY_RESULT.length, (result) => EVERY_RESULT.includes(result)) &&
    isList(omitted, LONGEST.omitted, (part) => isText(part, 100));
  if (!valid) throw new TypeError("Not a presentation.");
  return { title, instructions, hidden, omitted };
}
