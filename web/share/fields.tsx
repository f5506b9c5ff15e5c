/** The parts that the Share dialog's tabs have in common. */
import type { ComponentChildren } from "preact";
import { homeAddress, isLocal } from "../engine/assets";
import { DownloadButton } from "../export/deliver";
import { store } from "../work/store";
import { offlineCopy } from "./Save";

interface CheckProps {
  checked: boolean;
  onChange: (checked: boolean) => void;
  children: ComponentChildren;
}

export function Check({ checked, onChange, children }: CheckProps) {
  return (
    <label class="control toggle">
      <input
        type="checkbox"
        checked={checked}
        onChange={({ currentTarget }) => onChange(currentTarget.checked)}
      />
      {children}
    </label>
  );
}

/** A list with an item put in or taken out. */
export const withItem = <T,>(list: T[], item: T, wanted: boolean): T[] => [
  ...list.filter((other) => other !== item),
  ...(wanted ? [item] : []),
];

/** Text to take away, which selects itself. */
export function Selectable({ label, text, rows }: { label: string; text: string; rows: number }) {
  return (
    <textarea
      class="selectable"
      aria-label={label}
      readOnly
      rows={rows}
      value={text}
      onFocus={({ currentTarget }) => currentTarget.select()}
    />
  );
}

/** Says why a link will not do, and offers the saved page. */
export function FileInstead({ children }: { children: ComponentChildren }) {
  return (
    <div class="sentence warning group">
      <p role="status">{children}</p>
      <DownloadButton file={offlineCopy}>Download the saved page</DownloadButton>
    </div>
  );
}

/** Why there can be no link at all, if that is so. */
export function whyNoLink(link: string | null): string {
  if (link === null) {
    return "These data are too large for a link. Share the saved page: one file that holds it all.";
  }
  if (homeAddress) return "";
  return (
    "This copy of Fitlens is a file, with no address on the web for a link to lead to. Share " +
    "the saved page, or open that page with “Open data” in Fitlens on the web and make a link there."
  );
}

export function Cautions() {
  const cautions = [
    store.desk.present.file &&
      "It holds your whole file, with any columns, sheets and rows that are not shown.",
    isLocal(homeAddress) && "Fitlens is running on this computer, so the address works only here.",
  ].filter(Boolean);
  return cautions.length > 0 ? <p class="sentence note">{cautions.join(" ")}</p> : null;
}
