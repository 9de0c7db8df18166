import type { VNode } from 'preact';

interface Props {
  id?: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}

export function Switch({ id, checked, onChange }: Props): VNode {
  return (
    <input
      id={id}
      type="checkbox"
      role="switch"
      checked={checked}
      onChange={(event) => onChange(event.currentTarget.checked)}
    />
  );
}
