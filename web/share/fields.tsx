/** Small parts of the dialogs that share. */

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
