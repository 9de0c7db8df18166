import { useSignal } from '@preact/signals';
import type { EntityInfo, EntityKind } from 'blockrig';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

import { moveAmongButtons } from '../controls/arrow-keys.js';
import { LongList } from '../controls/long-list.js';
import { SearchField } from '../controls/search-field.js';
import { includesText } from '../format.js';
import { chooseEntity } from '../state/commands.js';
import { pack, subject } from '../state/signals.js';

const HEADINGS: [EntityKind, string][] = [
  ['entity', 'Entities'],
  ['project', 'Projects'],
  ['attachable', 'Attachables'],
];

/** A pack's own come before those of its bases. */
function inOrder(a: EntityInfo, b: EntityInfo): number {
  return Number(b.isOwn) - Number(a.isOwn) || a.identifier.localeCompare(b.identifier);
}

/** `onPicked` is called for a click or Enter, and not while the arrow keys walk the list. */
export function EntityList({ onPicked }: { onPicked: () => void }): VNode {
  const search = useSignal('');
  const list = useRef<HTMLDivElement>(null);
  const current = subject.value?.entity;
  useEffect(() => {
    list.current?.querySelector('[aria-current=true]')?.scrollIntoView({ block: 'nearest' });
  }, [current]);

  const found = (pack.value?.entities ?? [])
    .filter(({ identifier }) => includesText(identifier, search.value))
    .toSorted(inOrder);
  const groups = HEADINGS.map(([kind, heading]) => ({
    heading,
    members: found.filter((each) => each.kind === kind),
  })).filter(({ members }) => members.length > 0);
  const chosen = found.find(({ identifier }) => identifier === current);
  const tabStop = chosen ?? groups[0]?.members[0];
  return (
    <nav aria-label="Entities">
      <SearchField label="Search entities" text={search} />
      <div ref={list} class="scroll" onKeyDown={moveAmongButtons}>
        {groups.map(({ heading, members }) => (
          <section key={heading}>
            <h2>
              {heading} <span class="count">{members.length}</span>
            </h2>
            <LongList items={members}>
              {(entity) => {
                const nameStart = entity.identifier.indexOf(':') + 1;
                return (
                  <button
                    key={entity.identifier}
                    type="button"
                    class="list-item"
                    aria-label={entity.identifier}
                    title={entity.identifier}
                    aria-current={entity === chosen}
                    tabIndex={entity === tabStop ? 0 : -1}
                    onClick={(event) => {
                      chooseEntity(entity.identifier);
                      if (event.isTrusted) onPicked();
                    }}
                  >
                    <span class="name">{entity.identifier.slice(nameStart)}</span>
                    <span class="aside">
                      {entity.identifier.slice(0, Math.max(0, nameStart - 1)).replace(/^minecraft$/, '')}
                    </span>
                  </button>
                );
              }}
            </LongList>
          </section>
        ))}
        {pack.value && found.length === 0 && (
          <p class="empty">{search.value ? 'Nothing has that name.' : 'This pack has no entities.'}</p>
        )}
      </div>
      <p class="tip">Drop a folder, an archive or a .bbmodel anywhere to open it.</p>
    </nav>
  );
}
