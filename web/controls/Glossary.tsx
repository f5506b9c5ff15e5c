/** Terms and symbols that give their definition on a tap, or on Enter. */
import { type ComponentChildren, createContext } from "preact";
import { useContext, useEffect, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Glossary, Stat, Term } from "../engine/view";
import { loadGlossary, sharedTerm } from "./terms";
import { useWindowEvent } from "./useKeys";

const Entries = createContext<Glossary>({});

/** A term is not a real button, because it must wrap with the words around it. */
export const TERM_ATTRIBUTES = { role: "button", tabindex: 0, "aria-haspopup": "dialog" } as const;

interface LabelProps {
  text: string;
  of: (string | Stat)[];
  among?: (string | Stat)[];
}

/** The label `of` some statistics: a term, if one entry defines them and not all they are `among`. */
export function Label({ text, of, among = [] }: LabelProps) {
  const glossary = useContext(Entries);
  const term = sharedTerm(glossary, of);
  if (!term || !text || sharedTerm(glossary, among)) return <>{text}</>;
  return (
    <span data-term={term} {...TERM_ATTRIBUTES}>
      {text}
    </span>
  );
}

interface DefinitionProps {
  term: Term;
  beside: HTMLElement;
  onClose: () => void;
}

/** A card under the term, or above it where there is more room. Any tap outside, or key, closes it. */
function Definition({ term, beside, onClose }: DefinitionProps) {
  const card = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const dialog = card.current as HTMLDialogElement;
    // A statistic stays in sight above its definition.
    const { left, top, bottom } = (
      beside.closest(".stats > div") ?? beside
    ).getBoundingClientRect();
    dialog.showModal();
    const fitsBelow = bottom + dialog.offsetHeight + 16 < innerHeight;
    dialog.style.setProperty("--left", `${left}px`);
    dialog.style.top = `${fitsBelow ? bottom + 6 : Math.max(6, top - dialog.offsetHeight - 6)}px`;
  }, [beside]);
  const close = () => card.current?.close();
  useWindowEvent("resize", close);
  return (
    <dialog
      ref={card}
      class="definition"
      aria-labelledby={`${id}-title`}
      aria-describedby={id}
      onClose={onClose}
      // The second half of a double click must not close what the first has opened.
      onClick={({ target, detail }) => target === card.current && detail < 2 && close()}
      onKeyDown={(event) => {
        if (event.repeat || event.ctrlKey || event.metaKey) return;
        event.preventDefault();
        event.stopPropagation();
        close();
      }}
    >
      <div>
        <h2 id={`${id}-title`}>{term.title}</h2>
        <div id={id} dangerouslySetInnerHTML={{ __html: term.definition }} />
      </div>
    </dialog>
  );
}

/** Every element with `data-term` inside this answers with its definition. */
export function WithGlossary({ children }: { children: ComponentChildren }) {
  const [glossary, setGlossary] = useState<Glossary>({});
  const [asked, setAsked] = useState<HTMLElement>();
  // Should it not arrive, the page works without it, and a tap on a term asks for it again.
  const load = () => loadGlossary().then(setGlossary, () => {});
  useEffect(() => void load(), []);
  const ask = (event: Event) => {
    const element = (event.target as Element).closest?.<HTMLElement>("[data-term]");
    if (!element) return;
    event.preventDefault();
    setAsked(element);
    if (Object.keys(glossary).length === 0) load();
  };
  useWindowEvent("click", ask);
  useWindowEvent("keydown", (event) => ["Enter", " "].includes(event.key) && ask(event));
  const term = asked && glossary[asked.dataset.term as string];
  return (
    <Entries.Provider value={glossary}>
      {children}
      {term && <Definition term={term} beside={asked} onClose={() => setAsked(undefined)} />}
    </Entries.Provider>
  );
}
