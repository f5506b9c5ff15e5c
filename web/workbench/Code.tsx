/** A box of code. On a projector it is plain text, since a text area cannot break across pages. */
import { useLayoutEffect, useRef } from "preact/hooks";
import { useIsPaged } from "../controls/Pages";

const MOST_ROWS = 18;

// biome-ignore lint/performance/useDomNodeTextContent: Firefox writes a typed line break as <br>.
const typedIn = (box: HTMLElement) => box.innerText;

interface CodeProps {
  label: string;
  code: string;
  onEdit?: (code: string) => void;
  onRun?: () => void;
}

export function Code({ label, code, onEdit, onRun }: CodeProps) {
  const text = useRef<HTMLDivElement>(null);
  // Writing what has just been typed would move the caret.
  useLayoutEffect(() => {
    if (text.current && typedIn(text.current) !== code) text.current.textContent = code;
  });
  const shared = {
    "aria-label": label,
    spellcheck: false,
    autocapitalize: "off",
    autocorrect: "off",
    onKeyDown: ({ key, ctrlKey, metaKey }: KeyboardEvent) =>
      key === "Enter" && (ctrlKey || metaKey) && onRun?.(),
  } as const;
  return useIsPaged() ? (
    // biome-ignore lint/a11y/useSemanticElements: it is a text area in all but its layout.
    <div
      {...shared}
      class="code"
      role="textbox"
      tabIndex={0}
      aria-multiline
      aria-readonly={!onEdit}
      ref={text}
      contentEditable={!!onEdit && "plaintext-only"}
      onInput={({ currentTarget }) => onEdit?.(typedIn(currentTarget))}
    />
  ) : (
    <textarea
      {...shared}
      rows={Math.min(MOST_ROWS, code.split("\n").length + 1)}
      wrap="off"
      autocomplete="off"
      readOnly={!onEdit}
      value={code}
      onInput={({ currentTarget }) => onEdit?.(currentTarget.value)}
    />
  );
}
