/** Turn a lesson's Markdown into HTML and MathML. `docs/architecture.md` gives the format. */
import MarkdownIt from "markdown-it";
import attributes from "markdown-it-attrs";
import bracketedSpans from "markdown-it-bracketed-spans";
import math from "markdown-it-math/no-default-renderer";
import temml from "temml";
import type { StepProse } from "../engine/view";

const SLOT = /\{\{(\w+)\}\}/;

/** Temml would read a slot's name as mathematics, so the name passes through as marked text. */
function mathml(tex: string, displayMode: boolean): string {
  const asText = (_: string, name: string) => `{\\text{@${name.replaceAll("_", "\\_")}@}}`;
  return temml
    .renderToString(tex.replace(RegExp(SLOT, "g"), asText), { displayMode, throwOnError: true })
    .replace(/<mtext>@(\w+)@<\/mtext>/g, '<mn data-slot="$1"></mn>');
}

const markdown = new MarkdownIt({ typographer: true })
  .disable("replacements")
  .use(math, {
    inlineRenderer: (tex: string) => mathml(tex, false),
    blockRenderer: (tex: string) => `<p>${mathml(tex, true)}</p>`,
  })
  .use(bracketedSpans)
  .use(attributes);

// {{name}} is a slot.
markdown.inline.ruler.push("slot", (state, silent) => {
  const slot = SLOT.exec(state.src.slice(state.pos));
  if (slot?.index !== 0) return false;
  if (!silent) state.push("slot", "span", 0).content = slot[1];
  state.pos += slot[0].length;
  return true;
});
markdown.renderer.rules.slot = (tokens, i) => `<span data-slot="${tokens[i].content}"></span>`;

// [Words]{.residual} take a concept's colour.
markdown.renderer.rules.span_open = (tokens, i) =>
  `<b style="color:var(--${tokens[i].attrGet("class")})">`;
markdown.renderer.rules.span_close = () => "</b>";

const html = (text: string) => markdown.render(text.trim());

/** The text before the first heading of a level, then each heading with its text. */
function sections(text: string, marker: string): [string, [string, string][]] {
  const [before, ...parts] = text.split(new RegExp(`^${marker} `, "m"));
  const split = (part: string): [string, string] => {
    const [heading, ...lines] = part.split("\n");
    return [heading.trim(), lines.join("\n")];
  };
  return [before, parts.map(split)];
}

function question(text: string): StepProse["question"] {
  const [prompt, items] = sections(text, "-");
  const options = items.map(([line, feedback]) => ({
    right: line.startsWith("[x]"),
    label: markdown.renderInline(line.slice("[ ]".length).trim()),
    feedback: html(feedback.replace(/^ +/gm, "")),
  }));
  if (!options.some(({ right }) => right) || options.some(({ feedback }) => !feedback)) {
    throw new Error(`This question needs a right option, and a reply to each option: ${prompt}`);
  }
  return { prompt: html(prompt), options };
}

function step([heading, body]: [string, string]): StepProse {
  const [, title, id] = heading.match(/^(.+) \{#([\w-]+)\}$/) ?? [];
  const [intro, parts] = sections(body, "###");
  const { Predict, Check, Try, Explain, Derive, ...unknown } = Object.fromEntries(parts);
  if (!id || Object.keys(unknown).length > 0) {
    throw new Error(`The step “${heading}” lacks an {#id}, or has an unknown part.`);
  }
  return {
    id,
    title,
    intro: html(intro),
    question: Predict || Check ? question(Predict ?? Check) : undefined,
    isCheck: !!Check,
    task: Try && html(Try),
    explanation: Explain && html(Explain),
    derivation: Derive && html(Derive),
  };
}

export function readLesson(text: string): { title: string; summary: string; steps: StepProse[] } {
  const [opening, steps] = sections(text.replaceAll("\r\n", "\n"), "##");
  const [, [[title, summary]]] = sections(opening, "#");
  return { title, summary: summary.trim().replaceAll("\n", " "), steps: steps.map(step) };
}
