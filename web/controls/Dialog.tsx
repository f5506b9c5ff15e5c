import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./Icon";

interface DialogProps {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}

/** If a double click's first half closed a dialog, its second is not for what lay beneath. */
function ignoreRestOfClick(): void {
  const ending = new AbortController();
  const hear = (event: MouseEvent) => {
    if (event.detail <= 1) return ending.abort();
    event.preventDefault();
    event.stopPropagation();
  };
  for (const name of ["mousedown", "click", "dblclick"] as const) {
    addEventListener(name, hear, { capture: true, signal: ending.signal });
  }
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({ title, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    return () => {
      ignoreRestOfClick();
      queueMicrotask(() => opener?.focus());
    };
  }, []);
  return (
    <dialog
      ref={dialog}
      aria-labelledby={titleId}
      onClose={onClose}
      // Enter and Escape are not for a form that the dialog was opened from.
      onKeyDown={(event) => /^E(nter|scape)$/.test(event.key) && event.stopPropagation()}
    >
      <div class="dialog-heading">
        <h2 id={titleId}>{title}</h2>
        <IconButton icon="close" label="Close" onClick={onClose} />
      </div>
      {children}
    </dialog>
  );
}
