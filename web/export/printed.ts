/** The size of the figure for a report, and the results under it that are not hidden. */
import type { DrawnCurve, Printed } from "../engine/view";
import { store } from "../work/store";
import { useAnswer, useAnswered, useLatest } from "../work/useAnswer";

export type Printing = Printed & { caption: string };

function withCaption(printed: Printed, curves: DrawnCurve[]): Printing {
  const shows = (result: string) => !store.hidden.some((hidden) => hidden === result);
  const equations = (printed.with_equation ? curves : []).flatMap(({ name, equation, r2 }) => {
    const score = shows("statistics") && r2.value !== null && `R² = ${r2.text}`;
    const results = [shows("equation") && equation, score].filter(Boolean).join(", ");
    return results ? (name && `${name}: `) + results : [];
  });
  const results = printed.results.filter(({ reveals }) => reveals.every(shows));
  return { ...printed, caption: [...equations, ...results.map(({ text }) => text)].join("\n") };
}

export async function askPrinted(): Promise<Printing> {
  return withCaption(await store.ask({ id: "printed" }), await store.ask({ id: "curves" }));
}

export function usePrinted(): Printing | null {
  const { answer: printed, view } = useAnswered({ id: "printed" });
  const curves = useAnswer({ id: "curves" });
  const with_equation = useLatest("figure.equation", !!printed?.with_equation, view);
  return printed && curves && withCaption({ ...printed, with_equation }, curves);
}
