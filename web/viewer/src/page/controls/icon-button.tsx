import type { LucideIcon } from 'lucide-preact';
import type { VNode } from 'preact';

interface Props {
  icon: LucideIcon;
  label: string;
  /** The key that does the same. */
  shortcut?: string;
  class?: string;
  disabled?: boolean;
  onClick: () => void;
}

export function IconButton({ icon: Icon, label, shortcut, class: name = '', ...rest }: Props): VNode {
  return (
    <button
      type="button"
      class={`icon ${name}`}
      aria-label={label}
      title={shortcut ? `${label} (${shortcut})` : label}
      {...rest}
    >
      <Icon size={16} />
    </button>
  );
}
