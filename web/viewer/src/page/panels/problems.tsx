import { computed, useSignal } from '@preact/signals';
import type { Diagnostic } from 'blockrig';
import type { VNode } from 'preact';

import { LongList } from '../controls/long-list.js';
import { SearchField } from '../controls/search-field.js';
import { includesText, plural } from '../format.js';
import { checkerFindings, subjectFindings } from '../state/signals.js';
import { Finding } from './finding.js';

const SEVERITIES = ['error', 'warning', 'note'] as const;

/** Those of the checker, and those that only playing the entity has found. The worst come first. */
export const findings = computed(() => {
  const key = ({ message, place }: Diagnostic): string =>
    JSON.stringify([message, place?.file, place?.start]);
  const distinct = new Map(
    [...subjectFindings.value, ...checkerFindings.value].map((each) => [key(each), each]),
  );
  return SEVERITIES.flatMap((severity) =>
    [...distinct.values()].filter((each) => each.severity === severity),
  );
});

export function Problems(): VNode {
  const [search, showsNotes] = [useSignal(''), useSignal(false)];
  const count = (severity: Diagnostic['severity']): string =>
    plural(findings.value.filter((each) => each.severity === severity).length, severity);
  const shown = findings.value.filter(
    ({ severity, message, code, place, definition }) =>
      (showsNotes.value || severity !== 'note') &&
      includesText([message, code, place?.file, definition].join(' '), search.value),
  );
  return (
    <div class="column">
      <div class="toolbar">
        <SearchField label="Filter problems" text={search} />
        <span class="aside">
          {count('error')}, {count('warning')}
        </span>
        <label>
          <input
            type="checkbox"
            checked={showsNotes.value}
            onChange={() => (showsNotes.value = !showsNotes.value)}
          />{' '}
          Show {count('note')}
        </label>
      </div>
      <div class="scroll" tabIndex={0}>
        <LongList items={shown}>
          {(diagnostic, index) => <Finding key={index} diagnostic={diagnostic} />}
        </LongList>
        {shown.length === 0 && (
          <p class="empty">
            {search.value ? 'No problem has that text.' : 'The checker finds nothing wrong.'}
          </p>
        )}
      </div>
    </div>
  );
}
