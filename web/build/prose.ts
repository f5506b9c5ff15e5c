/** Turn a lesson's Markdown into HTML and MathML. `docs/architecture.md` gives the format. */
import MarkdownIt from "markdown-it";
import attributes from "markdown-it-attrs";
import bracketedSpans from "markdown-it-bracketed-spans";
import math from "markdown-it-math/no-default-renderer";
import temml from "temml";
import type { Glossary, StepProse } from "../engine/view";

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

/** The id of the term that each phrase stands for, and the terms that have been marked so far. */
type Marking = {
  ids: Map<string, string>;
  glossary: Glossary;
  phrases: RegExp;
  marked: Set<string>;
};

function marked(phrase: string, shown: string, marking: Marking): string {
  const id = marking.ids?.get(phrase);
  if (!id || marking.marked.has(id)) return shown;
  marking.marked.add(id);
  // MathML gives a button no name, and an aria-label would have to repeat its characters.
  const name = phrase.startsWith("$")
    ? ` title="${markdown.utils.escapeHtml(marking.glossary[id].title)}"`
    : "";
  return `<span data-term="${id}"${name}>${shown}</span>`;
}

// The first use of a term of the glossary is marked, whether it is a word or a symbol in TeX.
markdown.renderer.rules.text = (tokens, i, _, env) => {
  const marking = env as Marking;
  const text = markdown.utils.escapeHtml(tokens[i].content);
  return marking.phrases ? text.replace(marking.phrases, (is) => marked(is, is, marking)) : text;
};
markdown.renderer.rules.math_inline = (tokens, i, _, env) =>
  marked(`$${tokens[i].content}$`, mathml(tokens[i].content, false), env as Marking);

const html = (text: string, marking?: Marking) =>
  markdown.render(text.trim().replace(/(?<=\w)\n(?=\w)/g, " "), marking);

/** The text before the first heading of a level, then each heading with its text. */
function sections(text: string, marker: string): [string, [string, string][]] {
  const [before, ...parts] = text.split(new RegExp(`^${marker} `, "m"));
  const split = (part: string): [string, string] => {
    const [heading, ...lines] = part.split("\n");
    return [heading.trim(), lines.join("\n")];
  };
  return [before, parts.map(split)];
}

/** A new marking for each group of words that is on screen at one time. */
type Marker = () => Marking;

function question(text: string, opening: Marking, marker: Marker): StepProse["question"] {
  const [prompt, items] = sections(text, "-");
  const options = items.map(([line, feedback]) => {
    const [, box, label] = line.match(/^\[([\w ]+)\] (.+)/) ?? [];
    return {
      right: box === "x",
      fact: box.length > 1 ? box : undefined,
      label: markdown.renderInline(label),
      feedback: html(feedback.replace(/^ +/gm, ""), marker()),
    };
  });
  if (!options.some(({ right, fact }) => right || fact) || options.some((one) => !one.feedback)) {
    throw new Error(`This question needs a right option, and a reply to each option: ${prompt}`);
  }
  return { prompt: html(prompt, opening), options };
}

/** The parts that a section gives. */
function parts(title: string, body: string, marker: Marker): Partial<StepProse> {
  const [intro, named] = sections(body, "###");
  const { Predict, Check, Try, Explain, Derive, Paper, ...unknown } = Object.fromEntries(named);
  if (Object.keys(unknown).length > 0) throw new Error(`“${title}” has an unknown part.`);
  const [opening, asked] = [marker(), Predict ?? Check];
  return {
    title,
    ...(intro.trim() && { intro: html(intro, opening) }),
    ...(asked && { question: question(asked, opening, marker), isCheck: !!Check }),
    ...(Try && { task: html(Try, opening) }),
    ...(Explain && { explanation: html(Explain, marker()) }),
    ...(Derive && { derivation: html(Derive) }),
    ...(Paper && { paper: html(Paper) }),
  };
}

function heading(text: string): { title: string; id: string; fact?: string } {
  const [, title, id, fact] = text.match(/^(.+) \{#([\w-]+)(?: if=(\w+))?\}$/) ?? [];
  if (!id) throw new Error(`The heading “${text}” lacks an {#id}.`);
  return { title, id, fact };
}

/** Each entry is a heading, a definition, and lists of the phrases and statistics that it is for. */
export function readGlossary(text: string): { glossary: Glossary; marker: Marker } {
  const glossary: Glossary = {};
  const ids = new Map<string, string>();
  for (const [line, body] of sections(text, "##")[1]) {
    const { title, id } = heading(line);
    const [definition, lists] = sections(body, "-");
    const list = (name: string) =>
      lists.flatMap(([items]) => items.split(`${name}: `)[1]?.split(", ") ?? []);
    glossary[id] = { title, definition: html(definition), statistics: list("Statistics") };
    for (const phrase of list("Phrases")) {
      ids.set(phrase, id);
      if (/^[a-z]{3}/.test(phrase)) ids.set(phrase[0].toUpperCase() + phrase.slice(1), id);
    }
  }
  const words = [...ids.keys()].filter((phrase) => !phrase.startsWith("$"));
  const longestFirst = words.sort((a, b) => b.length - a.length).join("|");
  const phrases = new RegExp(`(?<![\\p{L}\\p{N}’-])(${longestFirst})(?![\\p{L}\\p{N}-])`, "gu");
  return { glossary, marker: () => ({ ids, glossary, phrases, marked: new Set() }) };
}

export function readLesson(text: string, marker: Marker) {
  const [opening, written] = sections(text, "##");
  const [, [[title, summary]]] = sections(opening, "#");
  const steps: StepProse[] = [];
  for (const [line, body] of written) {
    const { title, id, fact } = heading(line);
    const given = parts(title, body, marker);
    const varied = steps.find((step) => step.id === id);
    if (!fact) steps.push({ id, title, intro: "", isCheck: false, ...given });
    else if (varied) varied.variants = { ...varied.variants, [fact]: given };
    else throw new Error(`“${line}” must follow the step that it varies.`);
  }
  return { title, summary: summary.trim().replaceAll("\n", " "), steps };
}
