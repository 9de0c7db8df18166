import { useComputed } from '@preact/signals';
import type { InputInfo, Value } from 'blockrig';
import { Undo2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useId } from 'preact/hooks';

import type { Supplied } from '../../engine/supplied.js';
import { IconButton } from '../controls/icon-button.js';
import { Slider } from '../controls/slider.js';
import { Switch } from '../controls/switch.js';
import { TextField } from '../controls/text-field.js';
import { supply } from '../state/playback.js';
import { details, supplied } from '../state/signals.js';
import { rangeOf } from './input-range.js';

type Literal = number | boolean | string;
export type InputGroup = 'queries' | 'variables' | 'properties';

/** Where a scenario has an input, and under which key. */
export function addressOf({ name, property }: InputInfo): [InputGroup, string] {
  if (property !== undefined) return ['properties', property];
  if (name.startsWith('variable.')) return ['variables', name.slice('variable.'.length)];
  return ['queries', name.replace(/^query\./, '')];
}

/** A control for one name that the entity reads. It follows the live value until it is set. */
export function InputRow({ input }: { input: InputInfo }): VNode {
  const id = useId();
  const [group, key] = addressOf(input);
  const givenIn = (inputs: Supplied | undefined): Literal | undefined =>
    new Map(Object.entries(inputs?.[group] ?? {})).get(key) ?? undefined;
  const given = useComputed(() => givenIn(supplied.value)).value;
  const error = useComputed(() => {
    const evaluation = details.value?.inputs.get(input.name);
    return evaluation && 'error' in evaluation ? evaluation.error.message : undefined;
  }).value;
  const live = useComputed(() => {
    const evaluation = details.value?.inputs.get(input.name);
    return evaluation && 'value' in evaluation ? evaluation.value : undefined;
  }).value;
  // A property may clamp or refuse what it is given, so that is shown only until the entity has answered.
  const showsLive = useComputed(
    () => group === 'properties' && givenIn(supplied.value) === givenIn(details.value?.supplied),
  ).value;
  const set = (value: Literal | null): void => supply({ [group]: { [key]: value } });
  const unset = (): void => {
    set(null);
    // The button is about to go, and the focus would be lost with it.
    document.getElementById(id)?.focus();
  };

  return (
    <div class={`field ${input.type} ${given === undefined ? '' : 'is-set'}`}>
      <label for={id} class="molang" title={[input.name, input.description].filter(Boolean).join('\n')}>
        {key}
      </label>
      {given !== undefined && <IconButton icon={Undo2} label={`Unset ${key}`} onClick={unset} />}
      <Control
        id={id}
        input={input}
        label={key}
        value={showsLive ? (live ?? given) : (given ?? live)}
        onChange={set}
      />
      {error !== undefined && (
        <p class="fault" title={error}>
          Its value cannot be read.
        </p>
      )}
    </div>
  );
}

interface ControlProps {
  id: string;
  input: InputInfo;
  label: string;
  value: Value | boolean | undefined;
  onChange: (value: Literal) => void;
}

function Control({ id, input, label, value, onChange }: ControlProps): VNode {
  if (input.type === 'flag') return <Switch id={id} checked={Boolean(value)} onChange={onChange} />;
  if (input.type !== 'string') {
    return (
      <Slider
        id={id}
        label={label}
        value={typeof value === 'number' ? value : undefined}
        onChange={onChange}
        {...rangeOf(input)}
      />
    );
  }
  const text = typeof value === 'string' ? value : '';
  if (input.strings.length === 0) return <TextField id={id} value={text} onCommit={onChange} />;
  // A value that equals none of the strings is worth trying too, unless the property would refuse it.
  const options = new Set([...(input.property === undefined ? [''] : []), ...input.strings, text]);
  return (
    <select id={id} value={text} onChange={(event) => onChange(event.currentTarget.value)}>
      {[...options].map((option) => (
        <option key={option} value={option}>
          {option || '(empty)'}
        </option>
      ))}
    </select>
  );
}
