import { signal, useSignal } from '@preact/signals';
import type { ControllerInfo, ControllerStatus } from 'blockrig';
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';

import { moveAmongButtons } from '../controls/arrow-keys.js';
import { LongList } from '../controls/long-list.js';
import { formatValue, shortControllerName } from '../format.js';
import { details, subject } from '../state/signals.js';
import { Diagram } from './diagram.js';

/** It outlives the panel, so the choice stays while another tab is looked at. */
const chosenName = signal<string>();

function statusOf({ name }: ControllerInfo): ControllerStatus | undefined {
  return details.value?.statuses.find((status) => status.name === name);
}

/** Those with the most states have the most to show. */
function inOrder(a: ControllerInfo, b: ControllerInfo): number {
  return b.states.length - a.states.length || a.name.localeCompare(b.name);
}

export function Controllers(): VNode {
  const all = (subject.value?.controllers ?? []).toSorted(inOrder);
  const chosen = all.find(({ name }) => name === chosenName.value) ?? all.find(statusOf) ?? all[0];
  if (!subject.value) return <p class="empty">No entity is playing.</p>;
  if (!chosen) {
    return (
      <p class="empty">
        {subject.value?.clip === undefined
          ? 'No controller plays here. To play one clip, choose it beside the speed.'
          : 'One clip plays by itself, with no controller.'}
      </p>
    );
  }
  return (
    <div class="controllers">
      {all.length > 1 && (
        <div
          class="controller-list scroll"
          role="group"
          aria-label="Controllers"
          onKeyDown={moveAmongButtons}
        >
          <LongList items={all}>
            {(info) => (
              <button
                key={info.name}
                type="button"
                class="list-item"
                title={info.name}
                aria-current={info === chosen}
                tabIndex={info === chosen ? 0 : -1}
                onClick={() => (chosenName.value = info.name)}
              >
                <span class="name">{shortControllerName(info.name)}</span>
                <span class={statusOf(info) ? 'aside running' : 'aside'}>
                  {info.states[statusOf(info)?.state ?? -1]?.name ?? 'not running'}
                </span>
              </button>
            )}
          </LongList>
        </div>
      )}
      <Controller key={chosen.name} info={chosen} status={statusOf(chosen)} />
    </div>
  );
}

function Controller({ info, status }: { info: ControllerInfo; status: ControllerStatus | undefined }): VNode {
  const pinned = useSignal<string>();
  const conditions = useRef<HTMLElement>(null);
  const current = status?.state ?? info.initialState;
  const pinnedState = info.states.findIndex(({ name }) => name === pinned.value);
  const focus = pinnedState === -1 ? current : pinnedState;
  const state = info.states[focus];
  const pin = (other: number): void => {
    pinned.value = other === current || other === pinnedState ? undefined : info.states[other]?.name;
  };
  const unpin = (): void => {
    pin(current);
    // The button is about to go, and the focus would be lost with it.
    conditions.current?.focus();
  };
  return (
    <>
      <Diagram info={info} status={status} focus={focus} onFocus={pin} />
      <section ref={conditions} class="conditions scroll" aria-label="Conditions" tabIndex={0}>
        <div class="title-row">
          <h3>{state?.name}</h3>
          {focus === current ? (
            <span class="aside">{summaryOf(info, status)}</span>
          ) : (
            <button type="button" class="link" onClick={unpin}>
              Back to the current state
            </button>
          )}
        </div>
        <LongList items={state?.transitions ?? []}>
          {({ target, condition }, index) => {
            const now = status?.conditions[focus]?.[index];
            return (
              <div key={index} class={now?.holds ? 'condition holds' : 'condition'}>
                <span class="target">→ {info.states[target]?.name}</span>
                <span class="molang">{condition}</span>
                <span class="value molang">{now ? formatValue(now.value) : '–'}</span>
              </div>
            );
          }}
        </LongList>
        {state?.transitions.length === 0 && <p class="aside">It has no way out.</p>}
        <p class="aside">Plays {state?.animations.join(', ') || 'nothing'}</p>
      </section>
    </>
  );
}

function summaryOf({ states }: ControllerInfo, status: ControllerStatus | undefined): string {
  if (!status) return 'not running';
  if (status.weight === 0) return 'suspended, at weight 0';
  const { fadingOut, stateTime } = status;
  if (!fadingOut) return `for ${stateTime.toFixed(2)} s`;
  return `fading from ${states[fadingOut.state]?.name}, ${Math.round(100 * (1 - fadingOut.weight))}%`;
}
