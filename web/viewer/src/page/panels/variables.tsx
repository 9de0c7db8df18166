import type { VNode } from 'preact';

import { LongList } from '../controls/long-list.js';
import { formatValue } from '../format.js';
import { details, watch } from '../state/signals.js';
import { WithCode } from './finding.js';

/** The entity's variables, and a box that evaluates Molang on it. */
export function Variables(): VNode {
  const result = details.value?.watch;
  const variables = Object.entries(details.value?.variables ?? {});
  return (
    <div class="column">
      <div class="toolbar watch">
        <input
          class="molang"
          aria-label="Molang to evaluate"
          placeholder="Evaluate Molang, such as math.sin(q.life_time * 90)"
          spellcheck={false}
          value={watch.value}
          onInput={(event) => (watch.value = event.currentTarget.value)}
        />
        <output aria-label="Result" aria-live="off" class={result && 'error' in result ? 'error' : 'molang'}>
          {result &&
            ('error' in result ? (
              <WithCode text={[result.error.message, result.error.hint].filter(Boolean).join(': ')} />
            ) : (
              `= ${formatValue(result.value)}`
            ))}
        </output>
      </div>
      <div class="scroll" tabIndex={0}>
        <dl class="variables molang" aria-label="Variables">
          <LongList items={variables}>
            {([name, value]) => (
              <div key={name}>
                <dt>v.{name}</dt>
                <dd>{formatValue(value)}</dd>
              </div>
            )}
          </LongList>
        </dl>
        {variables.length === 0 && <p class="empty">This entity has set no variable.</p>}
      </div>
    </div>
  );
}
