import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { useId } from 'preact/hooks';

interface Props {
  id?: string;
  label?: string;
  type?: 'text' | 'number';
  value: string;
  placeholder?: string;
  suggestions?: readonly string[];
  onCommit: (text: string) => void;
}

/** A field for a live value. While it has the focus it keeps what is typed, and hands that over on Enter or on leaving. */
export function TextField({
  id,
  label,
  type = 'text',
  value,
  placeholder,
  suggestions,
  onCommit,
}: Props): VNode {
  const [draft, listId] = [useSignal<string>(), useId()];
  return (
    <>
      <input
        {...{ id, placeholder }}
        {...(type === 'number'
          ? { type, step: 'any' }
          : { list: suggestions && listId, spellcheck: false, autocomplete: 'off' })}
        aria-label={label}
        value={draft.value ?? value}
        onFocus={() => (draft.value = value)}
        onInput={(event) => (draft.value = event.currentTarget.value)}
        onChange={(event) => {
          onCommit(event.currentTarget.value);
          // What was taken may differ from what was typed.
          draft.value = undefined;
        }}
        onBlur={() => (draft.value = undefined)}
      />
      {suggestions && (
        <datalist id={listId}>
          {suggestions.map((text) => (
            <option key={text} value={text} />
          ))}
        </datalist>
      )}
    </>
  );
}
