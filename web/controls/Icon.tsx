const OUTLINES = {
  lens: "M12 2a10 10 0 1 0 0 20 10 10 0 0 0 0-20ZM4 17 20 7M9 9h.01M15 15.5h.01",
  open: "M12 15V4M7 9l5-5 5 5M4 15v5h16v-5",
  swap: "M4 8h15M15 4l4 4-4 4M20 16H5M9 12l-4 4 4 4",
  undo: "M9 5 4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  redo: "m15 5 5 5-5 5M20 10H10a5 5 0 0 0 0 10h3",
  share: "M10 14a4 4 0 0 0 6 0l4-4a4 4 0 0 0-6-6l-1 1M14 10a4 4 0 0 0-6 0l-4 4a4 4 0 0 0 6 6l1-1",
  save: "M12 4v11M7 10l5 5 5-5M4 20h16",
  projector: "M3 4h18M5 4v11h14V4M12 15v3M8 21l4-3 4 3",
  outside: "M14 4h6v6M20 4l-9 9M18 14v6H4V6h6",
  shown: "M2 12s4-7 10-7 10 7 10 7-4 7-10 7-10-7-10-7ZM12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6Z",
  hidden: "M3 9s3 6 9 6 9-6 9-6M12 15v4M6 13l-3 3M18 13l3 3",
  fill: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  table: "M4 5h16v14H4ZM4 10h16M10 5v14",
  menu: "M4 7h16M4 12h16M4 17h16",
  close: "M6 6l12 12M18 6 6 18",
  next: "m9 5 7 7-7 7",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  whole: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  back: "m15 5-7 7 7 7",
  down: "m5 9 7 7 7-7",
  filter: "M4 5h16l-6 8v6l-4-2v-4Z",
  search: "M4 10a6 6 0 1 0 12 0 6 6 0 1 0-12 0M15 15l6 6",
  recent: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18ZM12 7v5l3 3",
  rename: "M4 20h4L20 8l-4-4L4 16ZM13 7l4 4",
  delete: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
};

type IconName = keyof typeof OUTLINES;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={OUTLINES[name]} />
    </svg>
  );
}

interface IconButtonProps {
  icon: IconName;
  label: string;
  onClick: () => void;
  disabled?: boolean;
}

/** A disabled one can still hold the focus, so the keyboard keeps its place. */
export function IconButton({ icon, label, onClick, disabled }: IconButtonProps) {
  return (
    <button
      type="button"
      class="icon-button"
      aria-label={label}
      aria-disabled={disabled}
      title={label}
      onClick={disabled ? undefined : onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
