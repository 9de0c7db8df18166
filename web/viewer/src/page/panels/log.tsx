import { useComputed, useSignal } from '@preact/signals';
import type { VNode } from 'preact';

import type { LogEntry } from '../../engine/log.js';
import { SearchField } from '../controls/search-field.js';
import { formatTime, includesText, shortControllerName } from '../format.js';
import { seek } from '../state/playback.js';
import { details, frame } from '../state/signals.js';

interface Row {
  frame: number;
  kind: string;
  what: string;
  source: string;
  detail: string;
}

function rowOf(entry: LogEntry): Row {
  if (entry.kind === 'transition') {
    const { controller, from, to, condition } = entry;
    return {
      frame: entry.frame,
      kind: 'state',
      what: `${from} → ${to}`,
      source: shortControllerName(controller),
      detail: condition,
    };
  }
  const { kind, name, id = '', locator, slot } = entry.effect;
  return {
    frame: entry.frame,
    kind,
    what: name,
    source: [slot, locator].filter(Boolean).join(', '),
    detail: id,
  };
}

/** Transitions and effects, newest first. */
export function Log(): VNode {
  const search = useSignal('');
  const all = (details.value?.log ?? []).map(rowOf);
  const rows = all.filter(({ kind, what, source, detail }) =>
    includesText([kind, what, source, detail].join(' '), search.value),
  );
  // This changes less often than the frame does.
  const firstAhead = useComputed(
    () => details.value?.log.find((entry) => entry.frame > frame.value)?.frame ?? Infinity,
  ).value;
  const lines = rows.map((row, index) => (
    <tr key={index} class={row.frame >= firstAhead ? 'ahead' : undefined}>
      <td class="number">
        <button type="button" class="link" title="Go to this frame" onClick={() => seek(row.frame)}>
          {formatTime(row.frame)}
        </button>
      </td>
      <td class="narrow">
        <span class={`tag ${row.kind}`}>{row.kind}</span>
      </td>
      <td>{row.what}</td>
      <td class="aside">{row.source}</td>
      <td class="molang">{row.detail}</td>
    </tr>
  ));
  return (
    <div class="column">
      <div class="toolbar">
        <SearchField label="Filter the log" text={search} />
      </div>
      <div class="scroll">
        <table aria-label="Log">
          <tbody>{lines.toReversed()}</tbody>
        </table>
        {all.length === 0 && <p class="empty">Transitions, sounds, particles and commands will show here.</p>}
      </div>
    </div>
  );
}
