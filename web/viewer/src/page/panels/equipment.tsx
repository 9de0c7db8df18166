import type { EquipmentSlot } from 'blockrig';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';

import { TextField } from '../controls/text-field.js';
import { supply } from '../state/playback.js';
import { pack, supplied } from '../state/signals.js';

/** Each slot with its label, and the words in the names of items that are made for it. */
const SLOTS: [EquipmentSlot, string, RegExp?][] = [
  ['main_hand', 'Main hand'],
  ['off_hand', 'Off hand'],
  ['head', 'Head', /helmet/],
  ['chest', 'Chest', /chestplate|elytra/],
  ['legs', 'Legs', /leggings/],
  ['feet', 'Feet', /boots/],
  ['body', 'Body', /_armor|harness/],
];

/** The items that might suit a slot. The player's own variants of armour are chosen by their items. */
function suggestionsFor(slot: EquipmentSlot, attachables: readonly string[]): string[] {
  const suits = (item: string): boolean =>
    (SLOTS.find(([, , words]) => words?.test(item))?.[0] ?? slot) === slot;
  return attachables.filter((item) => !item.endsWith('.player') && suits(item));
}

export function EquipmentControls(): VNode {
  const entities = pack.value?.entities;
  const suggestions = useMemo(() => {
    const attachables = (entities ?? [])
      .filter(({ kind }) => kind === 'attachable')
      .map(({ identifier }) => identifier);
    return SLOTS.map(([slot]) => suggestionsFor(slot, attachables.toSorted()));
  }, [entities]);
  return (
    <>
      {SLOTS.map(([slot, label], index) => (
        <div key={slot} class="field short">
          <label for={slot}>{label}</label>
          <TextField
            id={slot}
            value={supplied.value.equip?.[slot] ?? ''}
            placeholder="empty"
            suggestions={suggestions[index]}
            onCommit={(item) => supply({ equip: { [slot]: item.trim() || null } })}
          />
        </div>
      ))}
    </>
  );
}
