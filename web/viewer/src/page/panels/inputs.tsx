import { useSignal } from '@preact/signals';
import type { InputInfo } from 'blockrig';
import type { ComponentChildren, VNode } from 'preact';

import { LongList } from '../controls/long-list.js';
import { SearchField } from '../controls/search-field.js';
import { Switch } from '../controls/switch.js';
import { includesText } from '../format.js';
import { restart, setGameRules } from '../state/commands.js';
import { pack, subject } from '../state/signals.js';
import { EquipmentControls } from './equipment.js';
import { type InputGroup, InputRow, addressOf } from './input-row.js';
import { MotionControls } from './motion.js';

const HEADINGS: [InputGroup, string][] = [
  ['properties', 'Properties'],
  ['queries', 'Queries'],
  ['variables', 'Variables'],
];
/** Fewer inputs than this need no search. */
const MANY = 14;

/** Switches come first, since they are what most controllers turn on. */
function inOrder(a: InputInfo, b: InputInfo): number {
  return Number(b.type === 'flag') - Number(a.type === 'flag');
}

/** All that the entity can be told. */
export function Inputs(): VNode {
  const search = useSignal('');
  const all = subject.value?.inputs ?? [];
  const filter = all.length >= MANY ? search.value : '';
  const found = all.filter(({ name }) => includesText(name, filter)).toSorted(inOrder);
  return (
    <aside aria-label="Inputs">
      <div class="title-row">
        <h2>Inputs</h2>
        <button type="button" class="link" disabled={!subject.value} onClick={() => restart({}, {})}>
          Reset all
        </button>
      </div>
      {all.length >= MANY && <SearchField label="Search inputs" text={search} />}
      {subject.value && (
        <div class="scroll">
          <Section title="Motion" hidden={filter !== ''} open>
            <MotionControls />
          </Section>
          <Section title="Equipment" hidden={filter !== ''}>
            <EquipmentControls />
          </Section>
          <Section title="View and rules" hidden={filter !== ''}>
            <label class="field flag">
              <span>First person</span>
              <Switch
                checked={subject.value.firstPerson}
                onChange={(firstPerson) => restart({ firstPerson })}
              />
            </label>
            <label
              class="field flag"
              title="One transition an update, strings that compare with case, and an unset variable ends its expression"
            >
              <span>The game’s rules</span>
              <Switch checked={pack.value?.isGameRules ?? false} onChange={setGameRules} />
            </label>
          </Section>
          {HEADINGS.map(([group, title]) => {
            const members = found.filter((input) => addressOf(input)[0] === group);
            return (
              <Section key={group} title={title} count={members.length} hidden={members.length === 0} open>
                <LongList items={members}>{(input) => <InputRow key={input.name} input={input} />}</LongList>
              </Section>
            );
          })}
        </div>
      )}
    </aside>
  );
}

interface SectionProps {
  title: string;
  count?: number;
  open?: boolean;
  hidden: boolean;
  children: ComponentChildren;
}

function Section({ title, count, children, ...rest }: SectionProps): VNode {
  return (
    <details {...rest}>
      <summary>
        {title} <span class="count">{count}</span>
      </summary>
      {children}
    </details>
  );
}
