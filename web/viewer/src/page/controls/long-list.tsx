import { useSignal } from '@preact/signals';
import type { ComponentChild, VNode } from 'preact';

const PAGE = 300;

/** Shows a list a page at a time, so that a huge pack cannot freeze the page. */
export function LongList<T>({
  items,
  children,
}: {
  items: readonly T[];
  children: (item: T, index: number) => ComponentChild;
}): VNode {
  const shown = useSignal(PAGE);
  return (
    <>
      {items.slice(0, shown.value).map(children)}
      {items.length > shown.value && (
        <button type="button" class="more" onClick={() => (shown.value += PAGE)}>
          Show more ({items.length - shown.value} left)
        </button>
      )}
    </>
  );
}
