import type { Signal } from '@preact/signals';
import { Search } from 'lucide-preact';
import type { VNode } from 'preact';

export function SearchField({ label, text }: { label: string; text: Signal<string> }): VNode {
  return (
    <div class="search">
      <Search size={14} />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        spellcheck={false}
        value={text.value}
        onInput={(event) => (text.value = event.currentTarget.value)}
      />
    </div>
  );
}
