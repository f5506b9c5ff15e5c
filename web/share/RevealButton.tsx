import { Icon } from "../controls/Icon";
import type { Result } from "../work/presentation";
import { store } from "../work/store";

export const isHidden = (results: Result[]): boolean =>
  results.some((result) => store.hidden.includes(result));

export function toggleResults(results: Result[]): void {
  const others = store.hidden.filter((result) => !results.includes(result));
  store.document.setHidden(isHidden(results) ? others : [...others, ...results]);
}

interface RevealProps {
  results: Result[];
  label: string;
  shortcut?: string;
}

export function RevealButton({ results, label, shortcut }: RevealProps) {
  const hidden = isHidden(results);
  return (
    <button type="button" aria-keyshortcuts={shortcut} onClick={() => toggleResults(results)}>
      <Icon name={hidden ? "shown" : "hidden"} />
      {hidden ? "Reveal" : "Hide"} {label}
      {shortcut && (
        <span class="key" aria-hidden="true">
          {shortcut}
        </span>
      )}
    </button>
  );
}
