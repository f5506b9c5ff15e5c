import type { ComponentChildren } from "preact";

interface CheckProps {
  checked: boolean;
  disabled?: boolean;
  onChange: (checked: boolean) => void;
  children: ComponentChildren;
}

/** A tick box for a choice that is not part of any state. */
export function Check({ checked, disabled, onChange, children }: CheckProps) {
  return (
    <label class="control toggle">
      <input
        type="checkbox"
        checked={checked}
        disabled={disabled}
        onChange={({ currentTarget }) => onChange(currentTarget.checked)}
      />
      {children}
    </label>
  );
}
